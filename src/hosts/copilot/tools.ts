import { homedir } from 'node:os'
import { join } from 'node:path'
import { homeOf } from '../../adapters/sandbox/homes'
import { ancestors, listFolder, readText } from '../../io/files'
import { allowsTool, type Squad } from '../../model'
import type { AgentCall } from '../../runtime/ports'
import { orUndefined } from '../../text'
import { FLEET_TOOLS, HOME, PROJECT_SKILL_FOLDERS, READ_TOOLS, SETTINGS_FILES, SPARE_TOOLS, SPAWN_TOOLS } from './facts'

// Which tools a call gets. Each one's definition is sent, and paid for, with every request.

/** The tools that the team's config and the user's skills ask for, as a `tools` list names them. */
export function toolsAskedFor({ agents, skills }: Squad, call: AgentCall, env: NodeJS.ProcessEnv): string[] {
  const own = [...(call.agent.tools ?? []), ...skills.flatMap(({ tools }) => tools.map(({ name }) => name))]
  // What a call is denied, the agents that it starts are denied too.
  const started = call.delegates || allowsTool(own, 'agent') ? agents.flatMap(({ tools = [] }) => tools) : []
  // A folder that we cannot read may hold some.
  const mayHaveSkills = orUndefined(() => hasSkills(call.cwd, env)) ?? true
  return [...own, ...started, ...(mayHaveSkills ? ['skill'] : [])].map(tool => tool.toLowerCase())
}

/**
 * Work goes by a deny list, so that it keeps what we cannot name: MCP servers, each platform's shell, each model's way
 * to edit, and whatever a later Copilot adds or renames.
 */
export function toolsDenied({ delegates, fleet }: AgentCall, asked: readonly string[]): string[] {
  const needed = [...asked, ...(delegates ? SPAWN_TOOLS : []), ...(fleet ? FLEET_TOOLS : [])]
  return Object.entries(SPARE_TOOLS)
    .filter(([tool, alias]) => !needed.includes(tool) && !(alias ? allowsTool(asked, alias) : asked.includes('*')))
    .map(([tool]) => tool)
}

/** A read-only call goes by an allow list, so that no new tool lets it write. */
export function toolsAllowed(call: AgentCall, asked: readonly string[]): string[] {
  const denied = toolsDenied(call, asked)
  // A selection chooses among what its prompt lists.
  const reading = call.purpose === 'select' ? [] : READ_TOOLS.filter(tool => !denied.includes(tool))
  // `task_complete` exists only with --autopilot, which cannot end without it.
  return [...reading, 'task_complete', ...(call.fleet ? FLEET_TOOLS : [])]
}

/** Whether Copilot could find a skill besides its built-in ones, which are about GitHub's own services. */
function hasSkills(cwd: string, env: NodeJS.ProcessEnv): boolean {
  const user = env.HOME ?? homedir()
  const home = homeOf(HOME, env)
  const projects = ancestors(cwd)
  const folders = [
    ...projects.flatMap(project => PROJECT_SKILL_FOLDERS.map(folder => join(project, folder))),
    join(user, '.agents/skills'),
    join(home, 'skills'),
    join(home, 'installed-plugins'),
  ]
  const settings = [
    ...projects.flatMap(project => SETTINGS_FILES.map(file => join(project, file))),
    join(home, 'settings.json'),
    join(home, 'config.json'),
  ]
  return (
    Boolean(env.COPILOT_SKILLS_DIRS) ||
    folders.some(folder => listFolder(folder).length > 0) ||
    settings.some(file => /skill_?directories|enabled_?plugins/i.test(readText(file) ?? ''))
  )
}
