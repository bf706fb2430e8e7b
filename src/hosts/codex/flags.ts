import { realpathSync } from 'node:fs'
import { join } from 'node:path'
import { allowsTool, canChangeFiles } from '../../model'
import type { AgentCall } from '../../runtime/ports'
import type { Data } from '../../text'
import { effortOf } from '../dialect'
import { hasGuard } from '../guard'
import { GIVEN, hookGroups } from '../hook-groups'
import { servedTools, startsOthers, worktreeAbove, type Start } from '../launch'
import { flagsIn, withoutFlags } from '../words'
import { FOLDER } from './facts'
import { serversOf } from './files'
import { HOOKS } from './hooks'
import { inline } from './toml'

const SETS_SANDBOX = /^(?:-s|--(?:sandbox|yolo|full-auto|approve-for-me|dangerously-bypass-approvals-and-sandbox))$/

/** The flags that let a call write more. */
const WIDENS = new RegExp(`${SETS_SANDBOX.source}|^--add-dir$`)

/** A quote inside quotes, for PowerShell or for sh. */
const QUOTE = process.platform === 'win32' ? "''" : `'"'"'`

export function commandLine({ command, squad, sandbox }: Start, call: AgentCall): string[] {
  const { agent, cwd, thread, model, fleet } = call
  const readOnly = call.readOnly || !canChangeFiles(agent)
  const hasHooks = !call.readOnly && (hasGuard(squad) || (startsOthers(call) && squad.hooks.memory))
  // In a worktree it takes the hooks of the user's checkout, which may have none of ours.
  const hooks = hookGroups(
    squad,
    HOOKS,
    script => `'${join(cwd, FOLDER, script).replaceAll("'", QUOTE)}' ${GIVEN.word}`,
  )
  const served = servedTools(squad, call).map(([name]) => name)
  const servers = serversOf(squad).map(([name, entry]) => [
    `mcp_servers.${name}`,
    { ...entry, enabled: !call.readOnly && served.includes(name), default_tools_approval_mode: 'approve' },
  ])
  const above = worktreeAbove(cwd)
  const settings: Data = {
    // For this call only: `--trust` would write to the user's config.
    projects: call.readOnly && !fleet ? undefined : { [realpathSync(above ?? cwd)]: { trust_level: 'trusted' } },
    approval_policy: 'never',
    model_reasoning_effort: effortOf(agent),
    web_search: call.readOnly || !allowsTool(agent.tools, 'web') ? 'disabled' : undefined,
    'agents.enabled': startsOthers(call),
    // The user's own settings must not switch the guard off.
    'features.hooks': (hasHooks && hasGuard(squad)) || undefined,
    // A login shell would lose the user's PATH, with no profile to set it again.
    allow_login_shell: sandbox?.isBubblewrap ? false : undefined,
    // Or it would try for ever to reach a service that is down.
    'features.unbounded_connection_retries': false,
    ...Object.fromEntries([
      ...servers,
      ...(hasHooks ? Object.entries(hooks) : []).map(([event, groups]) => [`hooks.${event}`, groups]),
    ]),
  }
  // Its own sandbox does not start inside another. bubblewrap keeps a read-only call so.
  const isConfined = sandbox && (!readOnly || sandbox.isBubblewrap)
  const mode = isConfined ? 'danger-full-access' : readOnly ? 'read-only' : 'workspace-write'
  return [
    ...(readOnly ? withoutFlags(command, 'codex', WIDENS) : command),
    'exec',
    '--json',
    ...(readOnly || flagsIn(command, 'codex', SETS_SANDBOX).length === 0 ? ['--sandbox', mode] : []),
    ...(above && !readOnly ? ['--add-dir', above] : []),
    ...(model ? ['--model', model] : []),
    // It skips in silence a hook that no person has reviewed.
    ...(hasHooks ? ['--dangerously-bypass-hook-trust'] : []),
    ...Object.entries(settings).flatMap(([key, value]) =>
      value === undefined ? [] : ['-c', `${key}=${inline(value)}`],
    ),
    ...(thread ? ['resume', thread] : []),
    '-',
  ]
}
