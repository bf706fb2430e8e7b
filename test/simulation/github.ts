import { Refused, type Comment, type Issue, type Pull } from '../../src/runtime/forge'
import type { Git } from './git'

export type GitHub = ReturnType<typeof createGitHub>

/** The issues and pull requests of one repository, and what people do with them. */
export function createGitHub(git: Git, now: () => number) {
  const issues: (Issue & { comments: Comment[] })[] = []
  const pulls: Pull[] = []
  let edition = 0
  const nextNumber = () => issues.length + pulls.length + 1
  const find = (number: number) => issues.find(issue => issue.number === number)
  const pullFrom = (branch: string) => pulls.findLast(pull => pull.branch === branch)
  const touch = (item: { updatedAt: number }, change = {}) => {
    edition++
    Object.assign(item, change, { updatedAt: now() })
  }

  return {
    issues,
    pulls,
    file(title: string) {
      issues.push({
        number: nextNumber(),
        title,
        body: '',
        open: true,
        author: 'maintainer',
        labels: ['squad'],
        assignees: [],
        comments: [],
        createdAt: now(),
        updatedAt: 0,
      })
      touch(issues.at(-1))
    },
    merge(pull: Pull) {
      const merged = git.merge(git.branches.get('main'), pull.head, false)
      if (!merged) return
      git.branches.set('main', merged)
      touch(pull, { state: 'merged' })
      const closed = find(Number(pull.branch.split('-').at(-1)))
      if (closed) touch(closed, { open: false })
    },
    onPush(branch: string) {
      if (pullFrom(branch)?.state === 'open') touch(pullFrom(branch), { head: git.branches.get(branch) })
    },
    tracker: {
      signIn() {},
      poll: (cursor?: number) => ({
        issues: cursor === undefined ? issues.filter(({ open }) => open) : cursor === edition ? [] : issues,
        changed: cursor !== edition,
        cursor: edition,
      }),
      issue: find,
      events: () => [],
      editedAt: () => undefined,
      canWrite: () => true,
      reviews: () => [],
      failedChecks: () => [],
      comments: (number: number) => find(number).comments,
      comment: (number: number, body: string) =>
        touch(find(number), { comments: [...find(number).comments, { author: 'ralph', body, at: now() }] }),
      addLabel: (number: number, label: string) =>
        touch(find(number), { labels: [...new Set([...find(number).labels, label])] }),
      pullFrom,
      // GitHub refuses a second open one from a branch, and the adapter then returns the first.
      openPull({ branch, title }) {
        if (pullFrom(branch)?.state === 'open') return pullFrom(branch)
        const head = git.branches.get(branch)
        if (!head || git.merge(git.branches.get('main'), head, false) === git.branches.get('main'))
          throw new Refused(`No commits between main and ${branch}.`)
        pulls.push({
          number: nextNumber(),
          url: `pull/${nextNumber()}`,
          title,
          author: 'ralph',
          state: 'open',
          branch,
          head,
          updatedAt: 0,
        })
        touch(pulls.at(-1))
        return pulls.at(-1)
      },
    },
  }
}
