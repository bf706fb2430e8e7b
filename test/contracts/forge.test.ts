import { describe, expect, onTestFinished, test } from 'vitest'
import { startGitHub } from '../../playground/stand-ins/github.mjs'
import { githubForge } from '../../src/forges/github/forge'
import { Refused } from '../../src/runtime/forge'
import { fakeForge } from '../fakes/forge'
import { createGit } from '../fakes/git'
import { repo } from '../support/repo'

/** Each gives the port, signed in as `owner`, and what people do beside it. `mate` can write, and `outsider` cannot. */
const FORGES = {
  async fake() {
    const git = createGit()
    const fake = fakeForge(git, Date.now)
    return {
      ...fake,
      forge: fake.connect(),
      file: (title: string, author = 'owner', labels = ['squad']) => fake.file(title, { author, labels }),
      push(branch: string) {
        git.branches.set(branch, git.commit({ 'a.txt': branch }, [git.main()]))
        return git.branches.get(branch)
      },
    }
  },

  async GitHub() {
    const origin = repo()
    origin.commit()
    const { url, api, checks, close } = await startGitHub(origin.path('.git'))
    onTestFinished(close)
    const env = { GH_TOKEN: 'owner-token', GITHUB_API_URL: url }
    const { forge } = await githubForge.connect({ watch: { repo: 'owner/repo' }, originUrl: origin.root, env })
    await forge.account.signIn()
    const events = { approves: 'APPROVE', 'asks for changes': 'REQUEST_CHANGES', none: 'COMMENT' }
    return {
      forge,
      file: async (title: string, author = 'owner', labels = ['squad']) =>
        (await api('POST', '/issues', { title, labels }, author)).number,
      label: (number: number, label: string, actor: string) =>
        api('POST', `/issues/${number}/labels`, { labels: [label] }, actor),
      close: (number: number) => api('PATCH', `/issues/${number}`, { state: 'closed' }),
      edit: (number: number, body: string) => api('PATCH', `/issues/${number}`, { body }),
      link: async (number: number, to: number) =>
        api('POST', `/issues/${number}/sub_issues`, { sub_issue_id: (await api('GET', `/issues/${to}`)).id }),
      closePull: (number: number) => api('PATCH', `/pulls/${number}`, { state: 'closed' }),
      async merge(number: number) {
        await api('PATCH', `/pulls/${number}`, { draft: false })
        await api('PUT', `/pulls/${number}/merge`, {})
      },
      fail: (commit: string, name: string) => checks.set(commit, [{ id: 1, name, conclusion: 'failure', output: {} }]),
      review: (number: number, verdict: string, body: string, remark?: string) =>
        api(
          'POST',
          `/pulls/${number}/reviews`,
          { event: events[verdict], body, comments: remark && [{ path: 'a.txt', line: 1, body: remark }] },
          'mate',
        ),
      push(branch: string) {
        origin.commit(branch)
        origin.git('branch', branch)
        return origin.git('rev-parse', branch)
      },
    }
  },
}

const numbers = items => items.map(({ number }) => number).sort()

describe.each(Object.entries(FORGES))('%s', (_, open) => {
  async function withPull() {
    const hub = await open()
    const issue = await hub.file('Broken')
    const head = hub.push('squad/fix')
    return { ...hub, issue, head, pull: await hub.forge.pulls.open({ branch: 'squad/fix', title: 'Fix', body: '' }) }
  }

  test('the account knows who it is, and who can write', async () => {
    const { account } = (await open()).forge
    expect(account).toMatchObject({ login: 'owner', defaultBranch: 'main' })
    expect([await account.canWrite('mate'), await account.canWrite('outsider')]).toEqual([true, false])
    expect([account.mayBeUs('owner'), account.mayBeUs('mate')]).toEqual([true, false])
  })

  test("an issue's blockers are those of its text and its links that are still open", async () => {
    const { forge, file, edit, link, close } = await open()
    const [parent, part, needed] = [await file('Whole'), await file('Part'), await file('Needed')]
    await link(parent, part)
    await edit(parent, `Depends on #${needed}. Depends on #99.`)
    const blockers = async () => numbers(await forge.issues.blockers(await forge.issues.get(parent)))
    expect(await blockers()).toEqual([part, needed])
    await close(part)
    expect(await blockers()).toEqual([needed])
    await close(needed)
    expect(await blockers()).toEqual([])
  })

  test('a poll gives every open issue, then nothing, then what has changed', async () => {
    const { forge, file, close } = await open()
    const [first, second, closed] = [await file('One'), await file('Two', 'mate', []), await file('Closed')]
    await close(closed)
    const all = await forge.issues.poll(undefined)
    expect(numbers(all.issues)).toEqual([first, second])
    expect(await forge.issues.poll(all.cursor)).toMatchObject({ issues: [], changed: false })
    await close(first)
    const next = await forge.issues.poll(all.cursor)
    expect([next.changed, next.issues.find(({ number }) => number === first).open]).toEqual([true, false])
  })

  test('issues are found by number, by any of several labels, and by when they changed', async () => {
    const { forge, file, close } = await open()
    const { issues } = forge
    const [bug, docs, closed] = [
      await file('Bug', 'mate', ['bug']),
      await file('Docs', 'mate', ['docs']),
      await file('Old', 'mate', ['bug']),
    ]
    await close(closed)
    const created = await issues.create('Minutes', 'Text')
    expect(await issues.get(created)).toMatchObject({
      title: 'Minutes',
      body: 'Text',
      open: true,
      author: 'owner',
      labels: [],
      assignees: [],
    })
    expect(await issues.get(99)).toBeUndefined()
    expect(numbers(await issues.labelled(['bug', 'docs']))).toEqual([bug, docs])
    expect(numbers(await issues.recent(0))).toEqual([bug, docs, closed, created])
    expect(await issues.recent(0, 2)).toHaveLength(2)
  })

  test('an issue shows who labelled it, and whether its text was edited', async () => {
    const { forge, file, label, edit } = await open()
    const number = await file('One', 'outsider', [])
    await label(number, 'squad', 'mate')
    await forge.issues.addLabel(number, 'squad:dev')
    expect((await forge.issues.get(number)).labels).toEqual(['squad', 'squad:dev'])
    expect((await forge.issues.events(number)).filter(({ kind }) => kind === 'labeled')).toMatchObject([
      { actor: 'mate', label: 'squad' },
      { actor: 'owner', label: 'squad:dev' },
    ])
    expect(await forge.issues.editedAt(number)).toBeUndefined()
    await edit(number, 'Other')
    expect(await forge.issues.editedAt(number)).toBeGreaterThan(0)
  })

  test('the cloud agent shows as an assignee, and an issue that is not there is refused', async () => {
    const { forge, file } = await open()
    const number = await file('One')
    await forge.issues.assignCloudAgent(number)
    expect((await forge.issues.get(number)).assignees).toHaveLength(1)
    await expect(forge.issues.addLabel(99, 'squad')).rejects.toBeInstanceOf(Refused)
  })

  test('a branch gets one pull request, however often it is opened, and a missing branch gets none', async () => {
    const { forge, pull, head, issue } = await withPull()
    const { pulls } = forge
    expect(pull).toMatchObject({ state: 'open', branch: 'squad/fix', title: 'Fix', author: 'owner', head })
    expect((await pulls.open({ branch: 'squad/fix', title: 'Again', body: '' })).number).toBe(pull.number)
    expect([(await pulls.from('squad/fix')).number, await pulls.from('other')]).toEqual([pull.number, undefined])
    expect(numbers(await pulls.recent())).toEqual([pull.number])
    await expect(pulls.open({ branch: 'other', title: 'No', body: '' })).rejects.toBeInstanceOf(Refused)
    expect([pulls.mention(pull.number), forge.issues.closingLine(issue)]).toEqual([
      expect.stringContaining(String(pull.number)),
      expect.stringContaining(String(issue)),
    ])
  })

  test('open and merged pull requests say what they close, and one that was turned down is gone', async () => {
    const { forge, pull, issue, push, closePull, merge } = await withPull()
    push('theirs')
    const { number } = await forge.pulls.open({
      branch: 'theirs',
      title: 'Mine',
      body: forge.issues.closingLine(issue),
    })
    expect((await forge.pulls.current()).toSorted((a, b) => a.number - b.number)).toEqual([
      { number: pull.number, closes: [] },
      { number, closes: [issue] },
    ])
    await closePull(pull.number)
    await merge(number)
    expect(await forge.pulls.current()).toEqual([{ number, closes: [issue], mergedAt: expect.any(Number) }])
  })

  test('an issue and a pull request each have their own comments, and a pull request is no issue', async () => {
    const { forge, pull, issue } = await withPull()
    await forge.issues.comment(issue, 'On the issue')
    await forge.pulls.comment(pull.number, 'On the pull request')
    expect(await forge.issues.comments(issue)).toMatchObject([{ author: 'owner', body: 'On the issue' }])
    expect(await forge.pulls.comments(pull.number)).toMatchObject([{ author: 'owner', body: 'On the pull request' }])
    expect((await forge.issues.poll(undefined)).issues).toMatchObject([{ title: 'Broken' }])
  })

  test('reviews come in order, with their verdicts and their remarks on lines', async () => {
    const { forge, pull, review } = await withPull()
    await review(pull.number, 'asks for changes', 'Rename it.', 'This line.')
    await review(pull.number, 'none', 'Hm.')
    await review(pull.number, 'approves', 'Good.')
    const reviews = await forge.pulls.reviews(pull)
    expect(reviews.toSorted((a, b) => a.id - b.id)).toMatchObject([
      { author: 'mate', verdict: 'asks for changes', body: 'Rename it.' },
      { verdict: 'none' },
      { verdict: 'approves' },
    ])
    expect(await forge.pulls.reviewComments(pull.number)).toEqual([
      { review: reviews[0].id, place: 'a.txt:1', body: 'This line.' },
    ])
  })

  test('a failed check belongs to its commit', async () => {
    const { forge, head, fail } = await withPull()
    expect(await forge.pulls.failedChecks(head)).toEqual([])
    await fail(head, 'test')
    const failed = await forge.pulls.failedChecks(head)
    expect([failed, await forge.pulls.checkLog(failed[0])]).toMatchObject([[{ name: 'test' }], ''])
    expect(await forge.pulls.failedChecks('0'.repeat(40))).toEqual([])
  })
})
