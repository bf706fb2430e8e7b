import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { hostedName, type ToolAlias } from '../../model'
import type { AgentCall } from '../../runtime/ports'
import { formatJson, type Data } from '../../text'
import { effortOf } from '../dialect'
import { hasGuard } from '../guard'
import { GIVEN } from '../hook-groups'
import { servedTools, startsOthers, worktreeAbove, type Start } from '../launch'
import { flagsIn, withoutFlags } from '../words'
import { mcpTool, PROGRAM_WORD, TOOLS } from './facts'
import { hooksOf, serversOf } from './files'

/** The flags that give a call more tools, folders or servers. */
const WIDENS =
  /^--(?:tools|add-dir|mcp-config|plugin-\w+|chrome|allowed-?tools|(?:allow-)?dangerously-skip-permissions)$/i

export function commandLine({ command, squad, scratch, files }: Start, call: AgentCall): string[] {
  const { agent, readOnly, thread } = call
  const asFile = (name: string, data: Data): string => {
    writeFileSync(join(scratch, name), formatJson(data))
    return join(scratch, name)
  }
  const served = servedTools(squad, call)
  const servers = Object.entries(serversOf(squad).mcpServers).filter(([name]) => served.some(([own]) => own === name))
  const agentFile = files.find(({ path }) => path === `.claude/agents/${hostedName(agent)}.md`)
  const userSets = (flags: RegExp): boolean => flagsIn(command, PROGRAM_WORD, flags).length > 0
  const values = {
    '--agent': hostedName(agent),
    // With no flag it would be the model in the agent's file, which has been tried.
    '--model': call.model ?? (/^model: /m.test(agentFile?.content ?? '') ? 'default' : undefined),
    '--effort': effortOf(agent),
    '--resume': thread,
    '--permission-mode': readOnly
      ? 'dontAsk'
      : userSets(/^--(?:permission-mode|dangerously-skip-permissions)$/)
        ? undefined
        : 'acceptEdits',
    '--tools': !readOnly && userSets(/^--tools$/) ? undefined : toolsFor(call).join(','),
    '--add-dir': worktreeAbove(call.cwd),
    // `--dangerously-skip-permissions` is refused as root.
    '--allowedTools': readOnly
      ? undefined
      : [...TOOLS.execute, ...TOOLS.web, 'Skill', ...served.map(mcpTool)].join(','),
    // Every worktree shares one stash with the user's checkout.
    '--disallowedTools': 'Bash(git stash:*),Bash(git push:*)',
    '--settings': asFile('settings.json', {
      hooks: hooksOf(squad, GIVEN.word),
      // The user's own settings must not switch the guard off.
      disableAllHooks: hasGuard(squad) ? false : undefined,
    }),
    '--mcp-config':
      readOnly || servers.length === 0 ? undefined : asFile('mcp.json', { mcpServers: Object.fromEntries(servers) }),
  }
  return [
    ...(readOnly ? withoutFlags(command, PROGRAM_WORD, WIDENS) : command),
    ...'-p --verbose --input-format stream-json --output-format stream-json'.split(' '),
    ...(readOnly ? ['--strict-mcp-config'] : []),
    ...Object.entries(values).flatMap(([flag, value]) => (value === undefined ? [] : [flag, value])),
  ]
}

/** Its other tools, such as those for schedules and worktrees, have no place in a run, and are paid for with each request. */
function toolsFor(call: AgentCall): string[] {
  const { purpose, readOnly, fleet } = call
  // A selection chooses among what its prompt lists.
  if (purpose === 'select') return []
  const aliases: ToolAlias[] = readOnly ? ['read', 'search'] : ['read', 'search', 'edit', 'execute', 'web']
  return [
    ...aliases.flatMap(alias => TOOLS[alias]),
    ...((readOnly ? fleet : startsOthers(call)) ? TOOLS.agent : []),
    // With it, the definitions of rare tools and of MCP tools are sent only when they are looked for.
    ...(readOnly ? [] : ['ToolSearch']),
  ]
}
