import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { repoWithAgent } from '../../support/agent'

const LINES = 'one\n2\n3\n4\n5\n6\nseven\n'

/** A run that is done: it has changed the first line of a file, and added another. */
async function done(revision = '', settings = {}) {
  const { project, agent } = await repoWithAgent(
    `if (task === 'review') return reply({ outcome: 'approved' })
    if (brief.includes('The user has read')) { ${revision}; return }
    write('a.txt', ${JSON.stringify(LINES.replace('one', 'ONE'))}); write('new/b.txt', 'b\\n')`,
    settings,
    { 'a.txt': LINES },
  )
  const { stdout } = await project.squad('run', 'Do it')
  const run = await project.json('sessions', 'show')
  return {
    project,
    agent,
    run,
    stdout,
    on: (action: string, ...flags) => project.squad('sessions', action, run.id, ...flags),
  }
}

test('a run ends with the next commands; its diff is a patch, and apply stages it beside what the user has done since', async () => {
  const { project, run, stdout, on } = await done()
  for (const action of ['diff', 'apply', 'resume', 'discard'])
    expect(stdout).toContain(`squad sessions ${action} ${run.id}`)
  project.write('.git/run.patch', (await on('diff')).stdout)
  expect(project.git('apply', '--check', '--numstat', '.git/run.patch')).toBe('1\t1\ta.txt\n1\t0\tnew/b.txt')

  project.edit('a.txt', 'seven', 'SEVEN')
  project.commit()
  project.write('mine.txt', 'mine')
  expect((await on('apply')).code).toBe(0)
  expect(project.git('status', '--short')).toBe('M  a.txt\nA  new/b.txt\n?? mine.txt')
  expect(project.read('a.txt')).toMatch(/^ONE[^]*SEVEN/)
  expect((await on('apply')).stdout).toContain('has this change already')
})

test("apply refuses, and changes nothing, wherever it would overwrite the user's work", async () => {
  const { project, on } = await done()
  const obstacles = {
    edited: () => project.edit('a.txt', 'seven', 'mine'),
    untracked: () => project.write('new/b.txt', 'mine'),
    ignored: () => (project.write('.git/info/exclude', 'new'), project.write('new/b.txt', 'mine')),
    'in place of a folder': () => project.write('new', 'mine'),
    staged: () => (project.edit('a.txt', 'one', 'mine'), project.git('add', 'a.txt')),
    committed: () => (project.edit('a.txt', 'one', 'mine'), project.commit()),
  }
  for (const [name, make] of Object.entries(obstacles)) {
    project.git('reset', '--quiet', '--hard')
    project.git('clean', '-fdxq', 'new')
    make()
    const before = [project.snapshot(), project.git('write-tree')]
    const { code, output } = await on('apply')
    expect([code, output], name).toEqual([1, expect.stringContaining('Nothing was applied')])
    expect([project.snapshot(), project.git('write-tree')], name).toEqual(before)
  }
})

test('a message has a finished run revised in one more commit, through every gate, and apply brings only the difference', async () => {
  const { project, agent, run, on } = await done(`fs.rmSync('new/b.txt')`, { run: { reviewer: 'lead' } })
  await on('apply')
  expect((await on('resume')).output).toContain('add --message')
  const revised = await project.json('sessions', 'resume', run.id, '--message', 'Drop b.')
  expect(revised).toMatchObject({ ok: true, id: run.id, branch: run.branch, files: ['a.txt'] })
  expect(project.git('rev-parse', `${run.branch}^`)).toBe(run.commit)
  expect(
    agent
      .calls()
      .slice(2)
      .map(({ task, brief }) => [task, brief.includes('Drop b.')]),
  ).toEqual([
    ['work', true],
    ['review', true],
  ])
  await on('apply')
  expect(project.git('status', '--short')).toBe('M  a.txt')
})

test('the apply of a revision keeps what the user has made of the earlier version', async () => {
  const { project, on } = await done(`write('c.txt', 'c')`)
  await on('apply')
  project.remove('new')
  project.commit()
  await on('resume', '--message', 'Add c.')
  expect((await on('apply')).stdout).toContain('only what has been revised')
  expect(project.git('status', '--short')).toBe('A  c.txt')
})

test('apply does not take a version that the user has since replaced for one that is there', async () => {
  const { project, on } = await done()
  await on('apply')
  project.git('reset', '--quiet', '--hard')
  project.edit('a.txt', 'one', 'mine')
  project.commit()
  expect((await on('apply')).output).toContain('conflicts with your changes to a.txt')
})

test('discard also saves what the user wrote in the worktree of a finished run', async () => {
  const { project } = await repoWithAgent(
    `write('a.txt', ''); write('notes.secret', '')`,
    {},
    { '.gitignore': '*.secret' },
  )
  const { id, worktree } = await project.json('run', 'Do it')
  writeFileSync(join(worktree, 'mine.txt'), 'mine')
  const { saved } = await project.json('sessions', 'discard', id)
  expect(project.git('show', `${saved[0].commit}:mine.txt`)).toBe('mine')
})

test('a message that changes nothing is no success, and leaves the result as it was', async () => {
  const { project, run, on } = await done()
  expect(await project.json('sessions', 'resume', '--message', 'More.')).toMatchObject({
    ok: false,
    outcome: 'no-change',
  })
  expect(project.git('rev-parse', run.branch)).toBe(run.commit)
  expect((await on('apply')).code).toBe(0)
})

test('unfinished work can be read but not applied, and discard removes it and says how to get it back', async () => {
  const { project, run, on } = await done('', { run: { verify: 'test ! -f new/b.txt' } })
  expect((await on('diff')).stdout).toContain('+ONE')
  expect((await on('apply')).output).toContain('no work that passed its gates')
  expect((await project.squad('sessions', 'discard')).code).toBe(2)
  const { saved } = await project.json('sessions', 'discard', run.id)
  expect(project.git('show', `${saved[0].commit}:new/b.txt`)).toBe('b')
  expect([project.git('branch', '--list', 'squad/*'), project.git('worktree', 'list').includes(run.id)]).toEqual([
    '',
    false,
  ])
  expect((await on('resume')).output).toContain('is discarded')
})

test('discard leaves a branch that the user has committed on', async () => {
  const { project, run } = await done()
  project.git('checkout', '--quiet', run.branch)
  project.commit('Mine')
  project.git('checkout', '--quiet', 'main')
  expect((await project.json('sessions', 'discard', run.id)).kept).toEqual([run.branch])
  expect(project.git('log', '-1', '--format=%s', run.branch)).toBe('Mine')
})
