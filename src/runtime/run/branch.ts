import type { Runtime } from '../ports'
import type { Work } from '../session/session'

type Ports = Pick<Runtime, 'repository'>

/** Once a person has checked out a branch of ours or committed on it, it is theirs, and the work moves to a new one. */
export async function ensureOwnBranch({ repository }: Ports, work: Work): Promise<void> {
  // git keeps branches as files, so `squad` and `squad/x` cannot both exist.
  if ((await repository.branch('squad')).tip) work.branch = work.branch.replace('squad/', 'squad-')
  const ours = [undefined, work.base, work.tip, work.commit, ...(work.commits ?? [])]
  for (;;) {
    const { tip, checkouts } = await repository.branch(work.branch)
    const isInWorktree = checkouts.some(folder => folder.endsWith(work.id))
    if (checkouts.length === Number(isInWorktree) && (isInWorktree || ours.includes(tip))) return
    work.branch = `${work.branch}-next`
  }
}

/** Points the work's branch at a commit, or with none, deletes it. Call `ensureOwnBranch` while its worktree is still there. */
export async function moveBranch({ repository }: Ports, work: Work, commit: string | undefined): Promise<void> {
  await repository.setBranch(work.branch, commit)
  work.tip = commit
}

/** Removes the work's worktree and its branch, unless a person has taken that over. */
export async function clearAway(ports: Ports, work: Work): Promise<void> {
  await ensureOwnBranch(ports, work)
  await moveBranch(ports, work, undefined)
  await ports.repository.worktree(work.id).remove()
}
