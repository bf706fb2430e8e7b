import { createLedger } from '../../adapters/git/ledger'
import { openOrigin, originUrlOf } from '../../adapters/git/origin'
import { createRemote } from '../../adapters/git/remote'
import { MAIN_FORGE } from '../../forges/list'
import type { LoadedTeam } from '../../project/team'
import type { ConnectedRuntime } from '../../runtime/connected'
import { SquadError } from '../../text'
import type { Listener } from './request'
import { createRuntime, portsFor } from './runtime'

export interface Connected {
  runtime: ConnectedRuntime
  /** The same connection, for a changed config. */
  withTeam(team: LoadedTeam, needsAgent: boolean): Promise<ConnectedRuntime>
}

/** Signs in to the forge. Whatever is missing is found here, before the first round. */
export async function connect(
  team: LoadedTeam,
  emit: Listener,
  needsAgent: boolean,
  env: NodeJS.ProcessEnv = process.env,
  stop?: AbortSignal,
): Promise<Connected> {
  const { root } = team
  const local = await createRuntime(team, emit, false)
  const { forge, apiUrl, git, agentEnv } = await MAIN_FORGE.connect({
    watch: team.squad.watch,
    originUrl: originUrlOf(root),
    env,
    stop,
    warn: message => emit({ type: 'forge-warned', message }),
  })
  const origin = openOrigin(root, { ...git, stop })
  const ports = { ...local, forge, remote: createRemote(root, origin), ledger: createLedger(root, origin) }
  const withTeam: Connected['withTeam'] = async (next, needed) => ({
    ...ports,
    ...(await portsFor(next, local.owner, needed, agentEnv)),
  })

  const runtime = await withTeam(team, needsAgent)
  await forge.account.signIn()
  emit({ type: 'signed-in', apiUrl, login: forge.account.login })
  return { runtime, withTeam }
}

/** For use cases that do without the forge if they must. A project with no remote is not asked about. */
export async function connectIfPossible(
  team: LoadedTeam,
  emit: Listener,
  needsAgent: boolean,
  stop?: AbortSignal,
): Promise<ConnectedRuntime | undefined> {
  if (!originUrlOf(team.root)) return undefined
  try {
    return (await connect(team, emit, needsAgent, process.env, stop)).runtime
  } catch (error) {
    if (!(error instanceof SquadError)) throw error
    emit({ type: 'forge-skipped', forge: MAIN_FORGE.name, error: error.message })
    return undefined
  }
}
