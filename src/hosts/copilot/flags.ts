import type { AgentCall } from '../../runtime/ports'
import { readFlags, splitCommand, type Flag } from '../words'
import { toolsAllowed, toolsDenied } from './tools'

/** The flags that give a call more tools, paths, addresses or servers, or have it write a file. */
const WIDENS =
  /^--(?:allow-[\w-]+|yolo|add-dir|add-github-mcp-[\w-]+|enable-[\w-]*mcp[\w-]*|additional-mcp-config|mcp-github-auth|plugin-dir|enable-memory|share(?:-gist)?)$/

const BRINGS_SKILLS = /^--(?:add|plugin|config)-dir$/

/** Copilot's command line for a call: the user's command, our flags, then the user's flags. `asked` is from `toolsAskedFor`. */
export function commandLine(
  call: AgentCall,
  user: { command: readonly string[]; flags: readonly string[] },
  usageFile: string,
  secrets: readonly string[],
  asked: readonly string[] = [],
): string[] {
  const own = splitCommand(user.command, 'copilot')
  const written = [own.flags, readFlags(user.flags)]
  const [command = [], flags = []] = written.map(list =>
    list.filter(({ name }) => !call.readOnly || !(WIDENS.test(name) || /^--(?:available|excluded)-tools$/.test(name))),
  )
  // `--agent` is needed on every call: a resumed conversation would drop the agent and its tool limits.
  const settings = {
    '--agent': call.agent.copilotName,
    '--model': call.model,
    '--reasoning-effort': call.agent.reasoningEffort,
  }
  const switches = {
    '--allow-all-tools': true,
    '--no-ask-user': true,
    '--fleet': call.fleet,
    // AGENTS.md and its kin say how to do the work, and a selection does none.
    '--no-custom-instructions': call.purpose === 'select',
  }
  const userSets = (flag: string): boolean => flags.some(({ name }) => name === flag)
  return [
    ...own.start,
    ...command.flatMap(({ words }) => words),
    ...Object.entries(settings).flatMap(([flag, value]) => (value && !userSets(flag) ? [flag, value] : [])),
    ...Object.entries(switches).flatMap(([flag, isOn]) => (isOn && !userSets(flag) ? flag : [])),
    '--output-format',
    'json',
    '--session-id',
    call.conversation,
    '--usage-output-file',
    usageFile,
    // Every worktree shares one stash with the user's checkout.
    '--deny-tool=shell(git stash)',
    '--deny-tool=shell(git push)',
    // GitHub's server could fetch the outsiders' comments that the brief leaves out.
    ...(call.issue !== undefined || call.readOnly ? ['--disable-builtin-mcps'] : []),
    ...(secrets.length > 0 ? [`--secret-env-vars=${secrets.join(',')}`] : []),
    ...(call.readOnly ? readingTools(call, asked, written.flat()) : workingTools(call, asked, written.flat())),
    ...flags.flatMap(({ words }) => words),
  ]
}

/** Copilot adds ours to the user's `--excluded-tools`. Their `--available-tools` stands alone. */
function workingTools(call: AgentCall, asked: readonly string[], flags: readonly Flag[]): string[] {
  const has = (flag: RegExp): boolean => flags.some(({ name }) => flag.test(name))
  const denied = toolsDenied({ ...call, fleet: call.fleet || has(/^--fleet$/) }, [
    ...asked,
    ...(has(BRINGS_SKILLS) ? ['skill'] : []),
  ])
  return denied.length === 0 || has(/^--available-tools$/) ? [] : [`--excluded-tools=${denied.join(',')}`]
}

/** Copilot unites repeated `--available-tools`, ignores `--excluded-tools` beside it, and takes an empty list for all. */
function readingTools(call: AgentCall, asked: readonly string[], flags: readonly Flag[]): string[] {
  const listed = (flag: string): string[] =>
    flags
      .flatMap(({ name, values }) => (name === flag ? values : []))
      .flatMap(value => value.split(','))
      .map(tool => tool.trim())
      .filter(Boolean)
  const names = (list: string[], tool: string): boolean =>
    [tool, `builtin:${tool}`, 'builtin:*'].some(name => list.includes(name))
  const [available, excluded] = [listed('--available-tools'), listed('--excluded-tools')]
  const tools = toolsAllowed(call, asked).filter(
    tool => (available.length === 0 || names(available, tool)) && !names(excluded, tool),
  )
  return [`--available-tools=${tools.join(',') || 'none'}`]
}
