import { systemClock } from '../../adapters/clock'
import { openRepository } from '../../adapters/git/repository'
import { createShell } from '../../adapters/process/process'
import type { RunSettings } from '../../config/sections/run'
import { MAIN_FORGE } from '../../forges/list'
import { hostOf } from '../../hosts/list'
import { newOwner } from '../../io/owner'
import { loadTeam, type LoadedTeam, type TeamResult } from '../../project/team'
import type { Runner, Runtime } from '../../runtime/ports'
import { keepLocks } from './locks'
import { runOverrides, type RunFlags } from './overrides'
import type { AppRequest, Listener } from './request'

/** The team as its config has it right now, under the flags of this call and those of an `earlier` one. */
export async function useTeam(request: AppRequest & RunFlags, earlier: Partial<RunSettings> = {}): Promise<LoadedTeam> {
  const overrides = { ...earlier, ...runOverrides(request) }
  const { team } = await loadValidTeam(request)
  return keepLocks(team, { ...team.squad, run: { ...team.squad.run, ...overrides } })
}

/** Throws if the config is broken, and passes on its warnings. */
export async function loadValidTeam(request: AppRequest): Promise<TeamResult & { team: LoadedTeam }> {
  const result = await loadTeam(request)
  if ('error' in result) throw result.error
  request.onEvent?.({ type: 'config-warned', problems: result.team.warnings })
  return result
}

/** The real ports. What starts no agent needs none installed. */
export async function createRuntime(team: LoadedTeam, emit: Listener, needsAgent: boolean): Promise<Runtime> {
  const { root, squad } = team
  const owner = newOwner()
  return {
    root,
    team,
    owner,
    emit,
    forgeName: MAIN_FORGE.name,
    clock: systemClock,
    repository: await openRepository(root),
    shell: createShell(owner),
    runner: needsAgent ? await hostOf(squad).openRunner({ root, squad, owner, extraEnv: () => ({}) }) : NO_RUNNER,
  }
}

const NO_RUNNER: Runner = {
  can: { loadAgent: false, resume: false, beReadOnly: false, pickModels: false, reportUsage: false },
  invoke: () => Promise.reject(new Error('No agent is started without --execute.')),
}
