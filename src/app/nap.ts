import { systemClock } from '../adapters/clock'
import { openRepository } from '../adapters/git/repository'
import { findGitRoot } from '../io/git'
import { nap, type NapReport } from '../memory/nap'
import { tallyRules, type RuleTally } from '../memory/rules'
import { pruneSessions, type Pruned } from '../runtime/session/prune'
import { useProject, type AppRequest } from './wiring/request'

export interface Napped extends NapReport {
  ok: boolean
  dryRun: boolean
  sessions: Pruned[]
  detail: { rules: RuleTally }
}

/** Folds the inbox, archives old memory, and removes old sessions and worktrees. */
export async function takeNap(request: AppRequest & { dryRun?: boolean; deep?: boolean }): Promise<Napped> {
  const { root, squad } = await useProject(request)
  const { dryRun = false, deep } = request
  const report = await nap(root, squad, { now: Date.now(), deep, dryRun })
  const repository = findGitRoot(root) && (await openRepository(root))
  const sessions = repository ? await pruneSessions({ root, repository, clock: systemClock }, dryRun) : []
  return { ok: report.refused.length === 0, dryRun, ...report, sessions, detail: { rules: tallyRules(root, squad) } }
}
