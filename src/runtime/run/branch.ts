import type { Runtime } from '../ports'
import type { Run } from '../session/session'

type Ports = Pick<Runtime, 'repository'>

/** Once a person has checked out a run's branch or committed on it, it is theirs, and the run moves to a new one. */
export async function ensureOwnBranch({ repository }: Ports, run: Run): Promise<void> {
  // git keeps branches as files, so `squad` and `squad/x` cannot both exist.
  if ((await repository.branch('squad')).tip) run.branch = run.branch.replace('squad/', 'squad-')
  for (;;) {
    const { tip, checkouts } = await repository.branch(run.branch)
    const isInWorktree = checkouts.some(folder => folder.endsWith(run.id))
    if (
      checkouts.length === Number(isInWorktree) &&
      (isInWorktree || [undefined, run.base, run.tip, run.commit].includes(tip))
    )
      return
    run.branch = `${run.branch}-next`
  }
}

/** Points the run's branch at a commit, or with none, deletes it. Call `ensureOwnBranch` while its worktree is still there. */
export async function moveBranch({ repository }: Ports, run: Run, commit: string | undefined): Promise<void> {
  run.tip = commit
  await repository.setBranch(run.branch, commit)
}
