import { recall, type Recollection } from '../memory/recall'
import { UsageError } from '../text'
import { useProject, type AppRequest } from './wiring/request'

/** Searches decisions, histories, minutes and logs. */
export async function recallMemory(
  request: AppRequest & { query: string; limit?: string | number },
): Promise<{ ok: true; total: number; results: Recollection[] }> {
  const { query, limit = '10' } = request
  if (!/[\p{L}\p{N}]/u.test(query)) throw new UsageError('The query has no words.', 'Give a word or two to look for.')
  if (!/^[1-9]\d*$/.test(String(limit)))
    throw new UsageError(`--limit cannot be "${limit}".`, 'Give a whole number from 1 up.')
  const { root, squad } = await useProject(request)
  return { ok: true, ...recall(root, squad, query, Number(limit)) }
}
