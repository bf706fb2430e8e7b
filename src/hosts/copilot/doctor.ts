import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import spawn from 'cross-spawn'
import type { Diagnosis } from '../../compile/target'
import { isFile, readText } from '../../io/files'
import { findGitRoot } from '../../io/git'
import { findProgram } from '../../io/programs'
import { COORDINATOR_NAME, type Squad } from '../../model'
import { clip } from '../../text'
import type { OtherAgent } from '../host'
import { agentFilePath, AGENTS_FOLDER, INSTALL_COMMAND, SETTINGS_FILES } from './facts'
import { hasGuard } from './hooks'
import { agentsIn, findOtherAgents } from './other-agents'

/** What lies around the team, in the repository or the user's home, and changes what Copilot makes of it. */
export function checkSurroundings(root: string, squad: Squad): Diagnosis[] {
  const home = resolve(process.env.COPILOT_HOME || join(homedir(), '.copilot'))
  return [...checkAgents(root, home, squad), ...checkHooksRun(root, home, squad)]
}

/** Copilot drops a broken or doubled agent with only a log line. */
function checkAgents(root: string, home: string, { agents }: Squad): Diagnosis[] {
  const ours = [COORDINATOR_NAME, ...agents.filter(({ status }) => status === 'active').map(agent => agent.copilotName)]
  const twinOf = ({ names }: OtherAgent): string | undefined => ours.find(name => names.includes(name.toLowerCase()))
  const clash = (twin: string, message: string): Diagnosis => {
    const fix = twin === COORDINATOR_NAME ? 'Rename it.' : 'Rename it, or give the member another `copilotName`.'
    return { name: 'agents', status: 'fault', message, fix }
  }
  // A file in the very place of one of ours is drift, and is reported as that.
  const others = findOtherAgents(root).filter(({ path }) => !ours.map(agentFilePath).includes(path))
  const ofRepository = others.flatMap((agent): Diagnosis[] => {
    const twin = twinOf(agent)
    if (twin)
      return [clash(twin, `${agent.path} has the same name as the team's "${twin}", so Copilot loads only one.`)]
    if (agent.loads || !agent.path.startsWith(AGENTS_FOLDER)) return []
    const fix = 'Begin it with frontmatter that has a description, or move it out of that folder.'
    return [{ name: 'agents', status: 'warning', message: `${agent.path} is not a valid agent.`, fix }]
  })
  const personal = agentsIn(home, 'agents').flatMap(agent => {
    const twin = agent.loads && twinOf(agent)
    return twin
      ? [clash(twin, `Copilot runs your own ${join(home, agent.path)} in place of the team's "${twin}".`)]
      : []
  })
  return [...ofRepository, ...personal]
}

function checkHooksRun(root: string, home: string, squad: Squad): Diagnosis[] {
  const isGuarded = hasGuard(squad)
  if (!isGuarded && !squad.hooks.memory) return []
  // Without the memory hook, a team still works as its config says.
  const [status, lost] = isGuarded ? (['fault', 'the guard'] as const) : (['warning', 'the memory hook'] as const)
  const finding = (message: string, fix: string): Diagnosis => ({ name: 'hooks', status, message, fix })
  if ((findGitRoot(root) ?? root) !== root) {
    const message = `Copilot CLI runs hooks only from the top of a repository, so it does not run ${lost}.`
    const fix = isGuarded
      ? "Move the config there. A run's diff is still checked."
      : 'Move the config there, or set `hooks.memory: false`.'
    return [finding(message, fix)]
  }
  // Read as text, since these files may have comments.
  const disables = (file: string): boolean =>
    isFile(file) && /^(?!\s*\/\/).*"disableAllHooks"\s*:\s*true/m.test(readText(file) ?? '')
  return [...SETTINGS_FILES, join(home, 'settings.json')]
    .filter(path => disables(resolve(root, path)))
    .map(path => finding(`${path} has disableAllHooks, which switches ${lost} off.`, 'Remove that setting.'))
}

export function checkCopilot(): Diagnosis {
  const program = findProgram('copilot')
  if (!program) {
    const message = 'Copilot CLI is not on PATH. Editors can use the team without it.'
    return { name: 'copilot', status: 'warning', message, fix: `Install it with \`${INSTALL_COMMAND}\`.` }
  }
  const { status, stdout, stderr } = spawn.sync(program, ['--no-auto-update', '--version'], {
    encoding: 'utf8',
    timeout: 60_000,
  })
  const version = status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined
  if (version)
    return { name: 'copilot', status: 'ok', message: `Copilot CLI ${version} starts. Its sign-in was not checked.` }
  const message = `${program} does not start. ${clip(stderr?.trim() ?? '', 200)}`
  return { name: 'copilot', status: 'fault', message, fix: `Install it again with \`${INSTALL_COMMAND}\`.` }
}
