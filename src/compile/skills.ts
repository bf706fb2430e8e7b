import type { CompiledFile } from '../model/files'
import { PATHS, skillPath } from '../model/paths'
import type { Squad } from '../model/squad'
import { writeFrontmatter } from '../text/frontmatter'
import { notice } from './notice'

/** Each skill twice: beside the learned ones, and where Copilot looks. */
export function compileSkills(squad: Squad): CompiledFile[] {
  const listed = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined)
  return squad.skills.flatMap(({ id, description, domain, confidence, source, triggers, roles, tools, content }) => {
    const fields = {
      name: id,
      description,
      domain,
      confidence,
      source,
      triggers: listed(triggers),
      roles: listed(roles),
      tools: listed(tools),
    }
    const text = `${writeFrontmatter(fields, notice(squad))}\n${content}\n`
    return [PATHS.skills, PATHS.copilotSkills].map((folder): CompiledFile => ({
      path: skillPath(id, folder),
      kind: 'generated',
      keys: `skills.${id}`,
      content: text,
    }))
  })
}
