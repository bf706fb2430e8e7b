import { skillPath, type CompiledFile, type Squad } from '../model'
import { writeFrontmatter } from '../text'
import { notice } from './notice'

/** The config's skills, in a folder: beside the learned ones, or where a host looks. */
export function compileSkills(squad: Squad, folder: string): CompiledFile[] {
  const listed = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined)
  return squad.skills.map(({ id, description, domain, confidence, source, triggers, roles, tools, content }) => {
    const lists = { triggers: listed(triggers), roles: listed(roles), tools: listed(tools) }
    const fields = { name: id, description, domain, confidence, source, ...lists }
    const text = `${writeFrontmatter(fields, notice(squad))}\n${content}\n`
    return { path: skillPath(id, folder), kind: 'generated', keys: `skills.${id}`, content: text }
  })
}
