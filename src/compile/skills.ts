import { comparableText, skillPath, type CompiledFile, type Squad } from '../model'
import { definition } from './notice'

/** The config's skills, in a folder: beside the learned ones, or where a host looks. */
export function compileSkills(squad: Squad, folder: string): CompiledFile[] {
  const listed = <T>(items: T[]): T[] | undefined => (items.length > 0 ? items : undefined)
  return squad.skills.flatMap(
    ({ id, description, domain, confidence, source, triggers, roles, tools, content, files = [] }) => {
      const lists = { triggers: listed(triggers), roles: listed(roles), tools: listed(tools) }
      const fields = { name: id, description, domain, confidence, source, ...lists }
      const text = definition(squad, fields, content)
      const common = { kind: 'generated', keys: `skills.${id}` } as const
      return [
        { path: skillPath(id, folder), ...common, content: text },
        ...files.map(({ path, ...copy }) => ({
          path: `${folder}/${id}/${path}`,
          ...common,
          content: comparableText(copy.bytes),
          copy,
        })),
      ]
    },
  )
}
