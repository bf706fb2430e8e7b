import { some, SquadError } from '../../text'
import type { FileChange, Runtime } from '../ports'
import { worktreesOf } from '../session/prune'
import { unlanded, worksOf, type Run, type Work } from '../session/session'
import { saveSession, statusOf, takeOver } from '../session/store'
import { clearAway } from './branch'
import { storable } from './limits'
import { commitAsItIs, fingerprint, isOwn, startOf } from './work-in-progress'

// What a person does with the result of a run.

type Ports = Pick<Runtime, 'root' | 'repository'>

/** The run's change, and after it those of its unfinished steps. It writes nothing. */
export async function diffOf(ports: Ports, run: Run): Promise<{ files: string[]; diff: string }> {
  const files: string[] = []
  let diff = ''
  for (const work of unlanded(run)) {
    const changes = run.ending?.outcome === 'done' ? work.changes : await changesNow(ports, work)
    const shown = storable(changes)
    files.push(...changes.map(({ path }) => path))
    if (shown.length > 0) diff += `${await ports.repository.diff(startOf(work), shown)}\n`
  }
  return { files, diff }
}

/** `files` are those that it has changed in the checkout. With `since`, it brought only the revision of that commit. */
export async function applyRun(ports: Ports, run: Run): Promise<{ files: string[]; since?: string }> {
  const { repository } = ports
  const status = statusOf(run)
  const commit = status === 'done' ? run.commit : run.passed
  if (!commit || status === 'running')
    throw new SquadError(
      `Session ${run.id} is ${status}, so it has no work that passed its gates.`,
      status === 'discarded' ? undefined : `\`squad sessions diff ${run.id.slice(-6)}\` shows what there is.`,
    )
  const [merged] = run.merge?.commits ?? []
  const base = merged && (await repository.descends(await repository.head(), merged)) ? merged : run.base
  const since =
    run.applied && run.applied !== commit && !(await isAbsent(ports, base, run.applied)) ? run.applied : undefined
  const { files, conflicts, unsaved } = await repository.apply(since ?? base, commit)
  if (unsaved.length > 0)
    throw new SquadError(
      `Nothing was applied, since it would overwrite your changes to ${some(unsaved)}.`,
      'Commit or stash them first.',
    )
  if (conflicts.length > 0)
    throw new SquadError(
      `Nothing was applied, since it conflicts with your changes to ${some(conflicts)}.`,
      `To resolve that by hand, run \`git merge ${run.branch}\`.`,
    )
  run.applied = commit
  saveSession(ports, run)
  return { files, since }
}

/** Whether the user has taken all of a change out of the checkout again. */
async function isAbsent({ repository }: Ports, from: string, to: string): Promise<boolean> {
  const { files } = await repository.apply(from, to, true)
  return (await repository.changes(from, to)).every(({ path }) => files.includes(path))
}

/** A commit with all that a branch and its worktree held. */
export interface Saved {
  branch: string
  commit: string
}

/** Removes the run's worktrees and branches. `kept` are the branches that a person has taken over. */
export async function discardRun(runtime: Runtime, run: Run): Promise<{ saved: Saved[]; kept: string[] }> {
  const { owner, endedAt } = run
  const saved: Saved[] = []
  const kept: string[] = []
  takeOver(runtime, run)
  if (endedAt === undefined) await runtime.shell.endOrphans(owner)
  for (const work of worksOf(run)) {
    const now = { ...work, changes: await changesNow(runtime, work) }
    const isAsDone = run.ending?.outcome === 'done' && fingerprint(now) === fingerprint(work)
    const hasNoMore = isAsDone || now.changes.length === 0
    const commit = hasNoMore ? (work.commit ?? work.passed) : await commitAsItIs(runtime.repository, now, run.title)
    if (commit) saved.push({ branch: work.branch, commit })
  }
  for (const work of worksOf(run)) {
    const { branch } = work
    await clearAway(runtime, work)
    if (work.branch !== branch) kept.push(branch)
    Object.assign(work, { changes: [], commit: undefined, commits: undefined, passed: undefined, ignored: undefined })
  }
  for (const worktree of worktreesOf(runtime, run)) await worktree.remove()
  const reason =
    saved.length > 0
      ? `Until git prunes it, its work is in ${saved.map(({ commit }) => commit).join(', ')}.`
      : undefined
  Object.assign(run, {
    ending: { outcome: 'discarded', reason },
    endedAt: endedAt ?? runtime.clock.now(),
    settled: true,
  })
  saveSession(runtime, run)
  return { saved, kept }
}

/** The record lacks a turn that is under way or was killed, and a person's edits since. */
async function changesNow({ repository }: Ports, work: Work): Promise<FileChange[]> {
  const worktree = repository.worktree(work.id)
  if (work.stage === 'setup' || !worktree.exists()) return work.changes
  return (await worktree.changes(startOf(work))).filter(({ path, blob }) => isOwn(work, path, blob))
}
