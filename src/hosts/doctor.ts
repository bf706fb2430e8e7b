import { resolve } from 'node:path'
import spawn from 'cross-spawn'
import type { Diagnosis } from '../compile/target'
import { isFile, readText } from '../io/files'
import { findGitRoot } from '../io/git'
import { findProgram } from '../io/programs'
import { activeAgents, COORDINATOR_NAME, hostedName, type Squad } from '../model'
import { clip } from '../text'
import { hasGuard } from './guard'
import type { Host, OtherAgent } from './host'

// The checks of `squad doctor` that several hosts need.

/** Whether a host's program is there and starts. This needs no config. */
export function checkProgram({ id: name, program: { title, command, install, hasEditors } }: Host): Diagnosis {
  const [word, ...flags] = command
  const program = findProgram(word)
  const how = install ? ` with \`${install}\`` : ''
  if (!program) {
    const message = `${title} is not on PATH.${hasEditors ? ' Editors can use the team without it.' : ''}`
    return { name, status: 'warning', message, fix: `Install it${how}.` }
  }
  const { status, stdout, stderr } = spawn.sync(program, flags, { encoding: 'utf8', timeout: 60_000 })
  const version = status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined
  if (version) return { name, status: 'ok', message: `${title} ${version} starts. Its sign-in was not checked.` }
  const message = `${program} does not start. ${clip(stderr?.trim() ?? '', 200)}`
  return { name, status: 'fault', message, fix: `Install it again${how}.` }
}

/** The team's agent that has the same name. */
export function twinOf(squad: Squad, { names }: OtherAgent): string | undefined {
  return [COORDINATOR_NAME, ...activeAgents(squad).map(hostedName)].find(name => names.includes(name.toLowerCase()))
}

export function checkTwins(
  squad: Squad,
  others: readonly OtherAgent[],
  say: (path: string, twin: string) => string,
): Diagnosis[] {
  return others.flatMap((agent): Diagnosis[] => {
    const twin = twinOf(squad, agent)
    const fix = twin === COORDINATOR_NAME ? 'Rename it.' : 'Rename it, or give the member another `copilotName`.'
    return twin ? [{ name: 'agents', status: 'fault', message: say(agent.path, twin), fix }] : []
  })
}

/** The agents in the repository that a host could load in place of the team's. */
export function checkDoubles(
  squad: Squad,
  others: readonly OtherAgent[],
  { name, agentFile }: Pick<Host, 'name' | 'agentFile'>,
): Diagnosis[] {
  return checkTwins(
    squad,
    // A file in the very place of one of ours is drift, and is reported as that.
    others.filter(agent => agent.path !== agentFile(twinOf(squad, agent) ?? '')),
    (path, twin) => `${path} has the same name as the team's "${twin}", so ${name} loads only one.`,
  )
}

/** Undefined if the team is at the top of its repository. */
export function checkNestedHooks(root: string, squad: Squad, host: string): Diagnosis[] | undefined {
  if ((findGitRoot(root) ?? root) === root) return undefined
  const fix = hasGuard(squad)
    ? "Move the config there. A run's diff is still checked."
    : 'Move the config there, or set `hooks.memory: false`.'
  return lostHooks(
    squad,
    lost => `${host} runs hooks only from the top of a repository, so it does not run ${lost}.`,
    fix,
  )
}

export function checkHookSwitches(root: string, squad: Squad, settings: readonly string[]): Diagnosis[] {
  // Read as text, since these files may have comments.
  const disables = (file: string): boolean =>
    isFile(file) && /^(?!\s*\/\/).*"disableAllHooks"\s*:\s*true/m.test(readText(file) ?? '')
  return settings
    .filter(path => disables(resolve(root, path)))
    .flatMap(path =>
      lostHooks(squad, lost => `${path} has disableAllHooks, which switches ${lost} off.`, 'Remove that setting.'),
    )
}

/** Without the memory hook, a team still works as its config says. */
function lostHooks(squad: Squad, say: (lost: string) => string, fix: string): Diagnosis[] {
  if (hasGuard(squad)) return [{ name: 'hooks', status: 'fault', message: say('the guard'), fix }]
  return squad.hooks.memory ? [{ name: 'hooks', status: 'warning', message: say('the memory hook'), fix }] : []
}
