import {
  Refused,
  type Account,
  type Comment,
  type Discussions,
  type FailedCheck,
  type Forge,
  type Issue,
  type IssueEvent,
  type Issues,
  type Pull,
  type Pulls,
  type Review,
} from '../../src/runtime/forge'
import { hasLabel } from '../../src/runtime/issue/labels'
import { unique } from '../../src/text/strings'
import type { Git } from './git'
import { atOnce, type Carrier, type Effects } from './port'

type Stored<Item> = Item & { comments: Comment[] }

/** Whom the watchers sign in as. Everyone but `outsider` can write. */
const LOGIN = 'owner'

/** The issues and pull requests of one repository, and what people do with them. Each kind is numbered from 1. */
export function fakeForge(git: Git, now: () => number) {
  const issues: Stored<Issue & { events: IssueEvent[]; editedAt?: number; linked?: number[] }>[] = []
  const pulls: Stored<Pull & { body: string; closes: number[]; reviews: (Review & { remark?: string })[] }>[] = []
  const checks = new Map<string, FailedCheck[]>()
  let edition = 0

  function touch<Item extends { updatedAt: number }>(item: Item, change: Partial<Item> = {}) {
    edition++
    return Object.assign(item, change, { updatedAt: now() })
  }
  function find<Item>(items: Item[], number: number) {
    const item = items[number - 1]
    if (!item) throw new Refused(`There is no number ${number}.`)
    return item
  }
  const pullFrom = (branch: string) => pulls.findLast(pull => pull.branch === branch)
  const discussions = (items: Stored<{ updatedAt: number }>[]): Effects<Discussions> => ({
    comments: number => find(items, number).comments,
    comment: (number, body) => void touch(find(items, number)).comments.push({ author: LOGIN, body, at: now() }),
  })
  function addLabel(number: number, label: string, actor: string = LOGIN) {
    const issue = find(issues, number)
    touch(issue, { labels: unique([...issue.labels, label]) }).events.push({ kind: 'labeled', actor, label, at: now() })
  }
  function file(title: string, { body = '', author = 'mate', labels = ['squad'] } = {}) {
    const number = issues.length + 1
    const times = { createdAt: now(), updatedAt: 0 }
    issues.push(
      touch({ number, title, body, author, labels, open: true, assignees: [], comments: [], events: [], ...times }),
    )
    return number
  }

  const issueEffects: Effects<Issues> = {
    ...discussions(issues),
    poll: cursor => ({
      issues: cursor === undefined ? issues.filter(({ open }) => open) : cursor === edition ? [] : issues,
      changed: cursor !== edition,
      cursor: edition,
    }),
    get: number => issues[number - 1],
    labelled: labels => issues.filter(issue => issue.open && hasLabel(issue, labels)),
    recent: (since, most) =>
      issues
        .filter(({ updatedAt }) => updatedAt >= since)
        .sort((a, b) => b.updatedAt - a.updatedAt)
        .slice(0, most),
    create: (title, body) => file(title, { body, author: LOGIN, labels: [] }),
    events: number => find(issues, number).events,
    editedAt: number => find(issues, number).editedAt,
    blockers: ({ number, body }) =>
      [...(find(issues, number).linked ?? []), ...[...body.matchAll(/Depends on #(\d+)/g)].map(([, id]) => Number(id))]
        .filter(id => issues[id - 1]?.open)
        .map(id => ({ mention: `#${id}`, number: id })),
    addLabel: (number, label) => addLabel(number, label),
    assignCloudAgent: number => void touch(find(issues, number)).assignees.push('cloud'),
  }
  const pullEffects: Effects<Pulls> = {
    ...discussions(pulls),
    from: pullFrom,
    recent: () => pulls,
    current: () =>
      pulls
        .filter(({ state }) => state !== 'closed')
        .map(({ number, closes, state, updatedAt }) => ({
          number,
          closes,
          mergedAt: state === 'merged' ? updatedAt : undefined,
        })),
    needsBase: ({ into, head }) => git.mergeTrees(git.branches.get(into)!, head, false).conflicts.length > 0,
    open({ branch, into = 'main', title, body }) {
      const [earlier, head, main] = [pullFrom(branch), git.branches.get(branch), git.branches.get(into)!]
      if (earlier?.state === 'open') return earlier
      if (!head || git.merge(main, head, false) === main) throw new Refused(`No commits between main and ${branch}.`)
      const number = pulls.length + 1
      const fields = { number, title, body, branch, into, head, url: `pull/${number}`, author: LOGIN, updatedAt: 0 }
      const closes = [...body.matchAll(/Finishes #(\d+)/g)].map(([, issue]) => Number(issue))
      pulls.push(touch({ ...fields, closes, state: 'open' as const, comments: [], reviews: [] }))
      return find(pulls, number)
    },
    reviews: ({ number }) => find(pulls, number).reviews,
    reviewComments: number =>
      find(pulls, number).reviews.flatMap(({ id, remark }) =>
        remark ? { review: id, place: 'a.txt:1', body: remark } : [],
      ),
    failedChecks: ({ head }) => checks.get(head) ?? [],
    checkLog: () => '',
  }

  return {
    issues,
    pulls,
    file,
    label: addLabel,
    close: (number: number) => void touch(find(issues, number), { open: false }),
    /** Makes one issue blocked by another, or its parent. */
    link: (number: number, to: number) => void (touch(find(issues, number)).linked ??= []).push(to),
    closePull: (number: number) => void touch(find(pulls, number), { state: 'closed' }),
    edit: (number: number, body: string) => void touch(find(issues, number), { body, editedAt: now() }),
    fail: (commit: string, name: string) => void checks.set(commit, [{ name, output: '' }]),
    review(number: number, verdict: Review['verdict'], body: string, remark?: string) {
      const { reviews } = touch(find(pulls, number))
      reviews.push({ id: reviews.length + 1, author: 'mate', verdict, body, remark })
    },
    merge(number: number) {
      const pull = find(pulls, number)
      const merged = git.merge(git.branches.get(pull.into)!, pull.head, false)
      if (!merged) return
      git.branches.set(pull.into, merged)
      touch(pull, { state: 'merged' })
      const closed = issues[Number(pull.branch.split('-').at(-1)) - 1]
      if (closed && pull.into === 'main') touch(closed, { open: false })
    },
    onPush(branch: string) {
      const pull = pullFrom(branch)
      if (pull?.state === 'open') touch(pull, { head: git.branches.get(branch) })
    },
    /** The port, for one process. `afterLooking` is called each time that it asks for a branch's pull request. */
    connect: (carry: Carrier = atOnce, afterLooking = () => {}): Forge => ({
      repo: 'owner/repo',
      account: {
        login: LOGIN,
        defaultBranch: 'main',
        mayBeUs: login => login === LOGIN,
        ...carry<Account>({ signIn() {}, refresh() {}, canWrite: login => login !== 'outsider' }),
      },
      issues: { ...carry<Issues>(issueEffects), closingLine: number => `Finishes #${number}` },
      pulls: {
        ...carry<Pulls>({ ...pullEffects, from: branch => (afterLooking(), pullFrom(branch)) }),
        mention: number => `!${number}`,
      },
    }),
  }
}
