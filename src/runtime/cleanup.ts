import { explain } from '../text'
import type { Runtime } from './ports'

/** A cleanup that fails is a warning, and never fails the work before it. Windows removes no folder that a program has open. */
export async function cleanUp({ emit }: Pick<Runtime, 'emit'>, chore: () => Promise<unknown>): Promise<void> {
  await chore().catch((error: unknown) => emit({ type: 'cleanup-failed', error: explain(error) }))
}
