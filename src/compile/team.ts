import { charterPath, describeProject, hostedName, PATHS, type CompiledFile, type Squad } from '../model'
import { code, plain, section, table, titleCase } from '../text'
import { document } from './notice'
import type { Names } from './target'

/** The headings and first four columns are the ones that the original Squad's tools read. */
export function compileTeam(squad: Squad, { opening }: Names): CompiledFile {
  const members = squad.agents.map(agent => [
    plain(agent.name),
    plain(agent.role),
    code(charterPath(agent.id)),
    titleCase(agent.status),
    code(hostedName(agent)),
  ])
  const humans = squad.humans.map(({ name, role, github }) => [
    plain(name),
    plain(role),
    github ? code(`@${github}`) : '',
  ])
  const content = document(
    squad,
    `# ${plain(squad.team.name)}`,
    section('Coordinator', `${opening} It hands your task to the members below.`),
    section('Members', table(['Name', 'Role', 'Charter', 'Status', 'Agent'], members)),
    humans.length > 0 && section('Human Members', table(['Name', 'Role', 'GitHub'], humans)),
    section('Project Context', describeProject(squad)),
  )
  return { path: PATHS.team, kind: 'generated', keys: 'agents, humans or team.projectContext', content }
}
