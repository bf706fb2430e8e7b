import { slug } from '../text'
import { RECORDS } from './keys'
import { LIMITS } from './limits'
import type { Finding } from './problems'
import type { LayerConfig } from './schema'

/** Windows refuses these as file names; the merge would drop the last two. */
const UNUSABLE = /^(?:con|prn|aux|nul|com\d|lpt\d|constructor|__proto__)$/i

/** Ids name folders, files and labels, so each has to be safe as all three. */
export function checkIds(config: LayerConfig): Finding[] {
  const findings: Finding[] = []
  const check = (id: string, path: Finding['path'], longest: number, key: boolean): void => {
    const fault = idFault(id, longest)
    if (fault) findings.push({ ...fault, path, key })
  }
  for (const section of RECORDS) {
    const longest = section === 'agents' || section === 'humans' ? LIMITS.idChars : LIMITS.skillIdChars
    for (const id of Object.keys(config[section] ?? {})) check(id, [section, id], longest, true)
  }
  for (const [id, agent] of Object.entries(config.agents ?? {})) {
    if (!agent) continue
    if (agent.copilotName) check(agent.copilotName, ['agents', id, 'copilotName'], LIMITS.skillIdChars, false)
    for (const old of [agent.renamedFrom ?? []].flat())
      check(old, ['agents', id, 'renamedFrom'], LIMITS.skillIdChars, false)
    for (const server of Object.keys(agent.mcpServers ?? {}))
      check(server, ['agents', id, 'mcpServers', server], LIMITS.skillIdChars, true)
  }
  return findings
}

export function idFault(id: string, longest: number = LIMITS.idChars): Pick<Finding, 'message' | 'hint'> | undefined {
  if (UNUSABLE.test(id))
    return { message: `"${id}" is reserved by Windows or JavaScript, and cannot be an id.`, hint: 'Choose another.' }
  if (id.length > longest)
    return { message: `"${id}" is longer than the ${longest} characters that an id can have.`, hint: 'Shorten it.' }
  if (/^[a-z\d][\w-]*$/i.test(id)) return undefined
  const meant = slug(id).replace(/^_+/, '')
  return {
    message: `${JSON.stringify(id)} is not safe as a folder or label. An id has only letters, digits, "-" and "_".`,
    hint: meant ? `Did you mean "${meant}"?` : undefined,
  }
}
