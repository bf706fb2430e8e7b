import { describe, expect, test } from 'vitest'
import { restrict } from '../../playground/stand-ins/azure/git.mjs'
import { createBranchLedger } from '../../src/adapters/git/branch-ledger'
import { createLedger } from '../../src/adapters/git/ledger'
import { openOrigin } from '../../src/adapters/git/origin'
import { createRemote } from '../../src/adapters/git/remote'
import { openRepository } from '../../src/adapters/git/repository'
import { createGit, createMachine, gitPorts } from '../fakes/git'
import { folder, repo } from '../support/repo'

/** Each makes a remote whose main has a README, and returns what makes a clone of it. */
const GITS = {
  fake() {
    const git = createGit()
    return async () => gitPorts(git, createMachine(git, folder().root))
  },

  git: () => realGit(createLedger),
}

const LEDGERS = { ...GITS, 'a branch, with no force': () => realGit(createBranchLedger, restrict) }

function realGit(ledgerOf, prepare = (_origin: string) => {}) {
  const start = repo({ 'README.md': 'A project.\n' })
  start.commit('Begin')
  const bare = start.clone('--bare')
  prepare(bare.root)
  return async () => {
    const { root } = bare.clone()
    const origin = openOrigin(root, { credentials: () => ({}) })
    return {
      repository: await openRepository(root),
      remote: createRemote(root, origin),
      ledger: ledgerOf(root, origin),
    }
  }
}

async function machineOf(clone) {
  const ports = await clone()
  const base = await ports.repository.head()
  const commit = (files: Record<string, string>, parent = base) =>
    ports.repository.commit(
      parent,
      [],
      Object.entries(files).map(([path, content]) => ({ path, content })),
      'Change',
    )
  return { ...ports, base, commit, another: () => machineOf(clone) }
}

describe.each(Object.entries(GITS))('%s', (_, createRemoteRepository) => {
  const machine = () => machineOf(createRemoteRepository())

  test('commits are compared, and a merge in a worktree names its conflicts and can be made again', async () => {
    const { repository, base, commit } = await machine()
    const [ours, theirs] = [await commit({ 'a.txt': 'ours\n' }), await commit({ 'a.txt': 'theirs\n', 'b.txt': 'b\n' })]
    await repository.setBranch('theirs', theirs)
    expect(await repository.head('theirs')).toBe(theirs)
    const pairs = [
      [ours, base],
      [ours, ours],
      [ours, theirs],
      ['f'.repeat(40), base],
    ]
    expect(await Promise.all(pairs.map(([one, other]) => repository.descends(one, other)))).toEqual([
      true,
      true,
      false,
      false,
    ])
    expect((await repository.changes(base, theirs)).map(({ path }) => path)).toEqual(['a.txt', 'b.txt'])

    const worktree = repository.worktree('merging')
    await worktree.create(base, 'work')
    for (let turn = 0; turn < 2; turn++) expect(await worktree.merge(ours, theirs)).toEqual(['a.txt'])
    const { start, merged } = await worktree.footing(base, 'work', [])
    expect([merged, (await worktree.changes(start)).map(({ path }) => path)]).toEqual([[theirs], ['a.txt']])
  })

  describe('repository', () => {
    test("a worktree's changes become a commit, and no branch moves", async () => {
      const { repository, base } = await machine()
      const worktree = repository.worktree('run')
      await worktree.create(base)
      expect(await worktree.changes(base)).toEqual([])
      folder({ 'src/new.txt': 'New\n' }, worktree.root).remove('README.md')
      const changes = await worktree.changes(base)
      expect(changes).toMatchObject([
        { path: 'README.md', blob: '0'.repeat(40) },
        { path: 'src/new.txt', mode: '100644' },
      ])

      const commit = await repository.commit(base, changes, [{ path: 'note.md', content: 'Note\n' }], 'Work')
      expect((await repository.diff(base, changes)).match(/^[+-]\w.*/gm).sort()).toEqual(['+New', '-A project.'])
      expect((await worktree.changes(commit)).map(({ path }) => path)).toEqual(['note.md'])
      expect(await repository.log(commit, 0)).toEqual([
        expect.stringMatching(/^\w+ Work$/),
        expect.stringMatching(/ Begin$/),
      ])
      expect(await repository.head()).toBe(base)
    })

    test('a worktree goes back to its mark once, but for what is kept', async () => {
      const { repository, base } = await machine()
      const worktree = repository.worktree('run')
      await worktree.create(base, 'squad/run')
      const files = folder({ 'a.txt': 'a', 'b.txt': 'b' }, worktree.root)
      await worktree.mark()
      folder({ 'a.txt': 'kept', 'b.txt': 'undone', 'c.txt': 'gone' }, worktree.root).remove('README.md')
      const keep = (await worktree.changes(base)).filter(({ path }) => path === 'a.txt')
      await worktree.putBack(keep)
      await worktree.putBack()
      expect(files.snapshot()).toEqual({ 'README.md': 'A project.\n', 'a.txt': 'kept', 'b.txt': 'b' })
    })

    test('a branch shows its commit and where it is checked out, until the worktree and the branch go', async () => {
      const { repository, base, commit } = await machine()
      const worktree = repository.worktree('run')
      expect(worktree.exists()).toBe(false)
      await worktree.create(base, 'squad/run')
      expect([worktree.exists(), await repository.branch('squad/run')]).toEqual([
        true,
        { tip: base, checkouts: [worktree.root] },
      ])
      await worktree.remove()
      await worktree.remove()
      const next = await commit({ 'a.txt': 'a' })
      await repository.setBranch('squad/run', next)
      expect([worktree.exists(), await repository.branch('squad/run')]).toEqual([false, { tip: next, checkouts: [] }])
      await repository.setBranch('squad/run', undefined)
      expect((await repository.branch('squad/run')).tip).toBeUndefined()
    })
  })

  describe('remote', () => {
    test('a push lands only on the commit that it expects, and can be repeated', async () => {
      const { remote, base, commit } = await machine()
      const [first, rival] = [await commit({ 'a.txt': 'a' }), await commit({ 'b.txt': 'b' })]
      expect(await remote.fetch('work')).toBeUndefined()
      expect([await remote.push('work', first, undefined), await remote.push('work', first, undefined)]).toEqual([
        true,
        true,
      ])
      expect([await remote.push('work', rival, undefined), await remote.push('work', rival, base)]).toEqual([
        false,
        false,
      ])
      expect([await remote.holds('work', base), await remote.holds('work', rival)]).toEqual([true, false])
      expect(await remote.push('work', rival, first)).toBe(true)
    })

    test('another machine fetches what was pushed, and pulls the default branch', async () => {
      const one = await machine()
      const two = await one.another()
      const pushed = await one.commit({ 'docs/a.md': 'a' })
      await one.remote.push('main', pushed, one.base)
      expect(await two.remote.fetch('main')).toBe(pushed)
      expect([await two.remote.listFiles(pushed, 'docs'), await two.repository.head()]).toEqual([
        ['docs/a.md'],
        one.base,
      ])
      await two.remote.pull()
      expect(await two.repository.head()).toBe(pushed)
    })

    test('a merge unites the decision log, and fails on any other conflict', async () => {
      const { repository, remote, commit } = await machine()
      const log = '.squad/decisions.md'
      const start = await commit({ [log]: 'Old\n' })
      const worktree = repository.worktree('merge')
      await worktree.create(await commit({ [log]: 'Old\nOurs\n', 'a.txt': 'ours' }, start))
      await remote.merge(worktree, await commit({ [log]: 'Old\nTheirs\n' }, start))
      expect(folder({}, worktree.root).read(log)).toBe('Old\nOurs\nTheirs\n')
      await expect(remote.merge(worktree, await commit({ 'a.txt': 'theirs' }, start))).rejects.toThrow(
        'could not be merged',
      )
    })
  })
})

describe.each(Object.entries(LEDGERS))('the ledger of %s', (_, createRemoteRepository) => {
  const machine = () => machineOf(createRemoteRepository())

  test('of writers at once, each gets its own key, and one gets the key that all want', async () => {
    const one = await machine()
    const all = [one, await one.another(), await one.another()]
    const write = ({ ledger }, index: number) =>
      Promise.all([ledger.swap(`issues/${index}`, undefined, { text: 'Ünï\n' }), ledger.swap('outbox', undefined, {})])
    const versions = await Promise.all(all.map(write))
    expect([0, 1].map(column => versions.filter(row => row[column]).length)).toEqual([3, 1])
    expect([...(await one.ledger.read('issues')).values()]).toEqual(
      versions.map(([version]) => ({ version, value: { text: 'Ünï\n' } })),
    )
  })

  test('of two writers of one version, one wins, and only the current version can be removed', async () => {
    const one = await machine()
    const two = await one.another()
    const first = await one.ledger.swap('issues/1', undefined, { by: 'one' })
    expect(await two.ledger.swap('issues/1', undefined, { by: 'two' })).toBeUndefined()
    expect([...(await two.ledger.read('issues/1'))]).toEqual([['issues/1', { version: first, value: { by: 'one' } }]])
    const second = await two.ledger.swap('issues/1', first, { by: 'two' })
    await one.ledger.remove('issues/1', first)
    expect((await one.ledger.read('issues/1')).get('issues/1').version).toBe(second)
    await one.ledger.remove('issues/1', second)
    expect((await two.ledger.read('issues')).size).toBe(0)
  })

  test('a key finds itself and what is below it, in the order of their keys, and no other', async () => {
    const { ledger } = await machine()
    for (const key of ['outbox', 'issues/10', 'issues/1']) await ledger.swap(key, undefined, {})
    expect([...(await ledger.read('issues')).keys()]).toEqual(['issues/1', 'issues/10'])
    expect([...(await ledger.read('issues/1')).keys()]).toEqual(['issues/1'])
  })

  test('an entry carries a commit to whoever reads it', async () => {
    const one = await machine()
    const two = await one.another()
    const work = await one.commit({ 'a.txt': 'a' })
    await one.ledger.swap('issues/1', undefined, {}, work)
    await expect(two.remote.push('work', work, undefined)).rejects.toThrow(work)
    await two.ledger.read('issues/1')
    expect(await two.remote.push('work', work, undefined)).toBe(true)
  })
})
