import { systemClock } from '../../adapters/clock'
import { openRepository } from '../../adapters/git/repository'
import { createShell } from '../../adapters/process/shell'
import type { RunSettings } from '../../config/sections/run'
import { openSandbox } from '../../adapters/sandbox/sandbox'
import type { ForgeKind } from '../../forges/forge'
import { forgeOf } from '../../forges/list'
import { HOSTS } from '../../hosts/list'
import { noRunner, openRunners } from '../../hosts/runners'
import { originUrlOf } from '../../io/git'
import { newOwner, type Owner } from '../../io/owner'
import { loadTeam, type LoadedTeam, type TeamResult } from '../../project/team'
import type { Runtime } from '../../runtime/ports'
import { compileForRuns, layoutOf } from '../../targets'
import { runOverrides, withRunFlags, type RunFlags } from './overrides'
import type { AppRequest, Listener } from './request'

/** The team as its config has it right now, under the flags of this call and those of an `earlier` one. */
export async function useTeam(request: AppRequest & RunFlags, earlier: Partial<RunSettings> = {}): Promise<LoadedTeam> {
  const overrides = runOverrides(request)
  const { team } = await loadValidTeam(request)
  return withRunFlags(team, earlier, overrides)
}

/** Throws if the config is broken, and passes on its warnings. */
export async function loadValidTeam(request: AppRequest): Promise<TeamResult & { team: LoadedTeam }> {
  const result = await loadTeam(request)
  if ('error' in result) throw result.error
  request.onEvent?.({ type: 'config-warned', problems: result.team.warnings })
  return result
}

/** The real ports. What starts no agent needs none installed. */
export async function createRuntime(
  team: LoadedTeam,
  emit: Listener,
  needsAgent: boolean,
  forge: ForgeKind = forgeOf(team.squad.watch, originUrlOf(team.root)),
): Promise<Runtime> {
  const { root } = team
  const owner = newOwner()
  return {
    root,
    owner,
    emit,
    terms: forge,
    clock: systemClock,
    repository: await openRepository(root),
    ...(await portsFor(team, forge, owner, needsAgent)),
  }
}

/** The ports that follow the config. `extraEnv` is for the agents. */
export async function portsFor(
  loaded: LoadedTeam,
  forge: ForgeKind,
  owner: Owner,
  needsAgent: boolean,
  extraEnv: () => NodeJS.ProcessEnv = () => ({}),
): Promise<Pick<Runtime, 'team' | 'shell' | 'runnerFor'>> {
  const { root, squad } = loaded
  const lacking = compileForRuns(squad).filter(({ path }) => !loaded.files.some(file => file.path === path))
  const team = { ...loaded, files: [...loaded.files, ...lacking], layout: layoutOf(squad, forge) }
  if (!needsAgent) {
    const idle = new Error('Nothing is started without --execute.')
    const shell = { ...createShell(owner), run: () => Promise.reject(idle) }
    return { team, shell, runnerFor: () => noRunner(idle) }
  }
  const homes = Object.values(HOSTS).flatMap(({ unattended }) => unattended?.home ?? [])
  const sandbox = squad.run.sandbox && openSandbox(root, squad.run.sandbox, homes)
  const runnerFor = await openRunners({ root, squad, files: team.files, owner, sandbox, extraEnv })
  return { team, shell: createShell(owner, sandbox), runnerFor }
}
