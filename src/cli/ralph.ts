import { createLedger } from '../adapters/git/ledger'
import { createRemote, openOrigin } from '../adapters/git/remote'
import { createTracker } from '../forges/github/account'
import { findAddress } from '../forges/github/address'
import { copilotCredentials, findToken, gitCredentials } from '../forges/github/token'
import { createAgentHost } from '../hosts/launch'
import { askGit } from '../io/git'
import type { LoadedTeam } from '../project/team'
import type { Ralph } from '../runtime/forge'
import type { AgentHost, Report } from '../runtime/ports'
import { SquadError } from '../text/errors'
import { createRuntime } from './runtime'

export interface Connection {
  ralph: Ralph
  /** The same connection, for a changed config. */
  withTeam(team: LoadedTeam): Ralph
}

/** Triage alone starts no agent, and so needs none installed. */
export const NO_HOST: AgentHost = {
  isCopilot: false,
  invoke: () => Promise.reject(new Error('No agent is started without --execute.')),
}

/** Signs in to GitHub. Whatever is missing is found here, before the first round. */
export async function connect(
  team: LoadedTeam,
  report: Report,
  needsAgent: (team: LoadedTeam) => boolean,
  env: NodeJS.ProcessEnv = process.env,
): Promise<Connection> {
  const {
    root,
    squad: { watch },
  } = team
  const runtime = await createRuntime(team, report, NO_HOST)
  // Not `git remote get-url`, which applies `insteadOf` and so may name a mirror.
  const address = findAddress(watch, askGit(root, ['config', '--get', 'remote.origin.url'])?.trim(), env)
  const tracker = createTracker(
    address,
    () => findToken(address, watch.authUser, env),
    message => report('warning', message),
  )
  const origin = openOrigin(root, () => gitCredentials(address.host, tracker.token(), env))
  const ports = { ...runtime, tracker, remote: createRemote(root, origin), ledger: createLedger(root, origin) }
  const agentEnv = (): NodeJS.ProcessEnv => (watch.authUser ? copilotCredentials(address.host, tracker.token()) : {})
  const withTeam = (next: LoadedTeam): Ralph => ({
    ...ports,
    team: next,
    host: needsAgent(next) ? createAgentHost(root, next.squad, runtime.owner, agentEnv) : NO_HOST,
  })

  const ralph = withTeam(team)
  await tracker.signIn()
  report('detail', `Signed in to ${address.apiUrl}${tracker.account.login ? ` as ${tracker.account.login}` : ''}.`)
  return { ralph, withTeam }
}

/** For commands that do without GitHub if they must. A project with no remote is not asked about. */
export async function connectIfPossible(
  team: LoadedTeam,
  report: Report,
  needsAgent: boolean,
): Promise<Ralph | undefined> {
  if (!askGit(team.root, ['config', '--get', 'remote.origin.url'])) return undefined
  try {
    return (await connect(team, report, () => needsAgent)).ralph
  } catch (error) {
    if (!(error instanceof SquadError)) throw error
    report('warning', `Going on without GitHub. ${error.message}`)
    return undefined
  }
}
