import { existsSync, writeFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { filesOf, repoWithAgent } from '../../support/agent'
import { folder } from '../../support/repo'

/** An agent that runs these shell commands, one for each turn. */
const shell = (...turns: string[]) =>
  `if (task === 'work') processes.spawnSync(${JSON.stringify(turns)}[turn - 1] ?? ':', { shell: true })`

/** `older` lacks `theirs.txt`. `newer` adds `later.txt`, and `rival` too, with its own `a.txt`. */
async function withBranches(body: string, settings = {}) {
  const made = await repoWithAgent(body, settings, { 'a.txt': 'one\n' })
  const { project } = made
  project.git('branch', 'older')
  project.write('theirs.txt', 'theirs')
  project.commit()
  project.git('switch', '--create', 'newer')
  project.write('later.txt', 'later')
  project.write('.github/workflows/ci.yml', 'on: push')
  project.commit()
  project.git('switch', '--create', 'rival')
  project.write('a.txt', 'rival\n')
  project.commit()
  project.git('switch', 'main')
  return made
}

describe('an agent that uses git', () => {
  const CONFLICT = 'echo mine > a.txt; git commit -am mine; git merge rival'

  test.each([
    'git checkout older; echo mine > a.txt',
    'git checkout older; echo mine > a.txt; git commit -am mine',
    'echo mine > a.txt; git commit -am mine; git rebase newer',
    'echo mine > a.txt; git commit -a --amend -m mine',
    'git reset --soft HEAD~1; echo mine > a.txt',
    'echo mine > a.txt; git commit -am mine; git checkout -b other',
    'git checkout -b fix; echo mine > a.txt; git commit -am mine; git update-ref refs/remotes/origin/fix HEAD',
    'git branch late $(git commit-tree -p HEAD -m late newer^{tree}); git checkout late; echo mine > a.txt',
    'printf "XXX\\n<<<<<<< a\\n>>>>>>> b\\nXXX" | tr X "\\140" > a.txt',
    'git update-index --skip-worktree a.txt; echo mine > a.txt',
    'echo mine > a.txt; rm .git; git -C "$(git rev-parse --show-toplevel || echo $HOME/none)" add -A',
  ])('delivers only its own change after `%s`', async commands => {
    const { project } = await withBranches(shell(commands))
    const run = await project.json('run', 'Do it')
    expect([run.outcome, filesOf(project, run), run.branch]).toEqual([
      'done',
      ['a.txt'],
      expect.not.stringMatching(/next/),
    ])
    expect(project.git('log', '-1', '--format=%P', run.branch)).toBe(project.git('rev-parse', 'main'))
  })

  test('has an unresolved merge sent back, and the resolved one delivered as a merge, of which only its part is judged', async () => {
    const { project, agent } = await withBranches(
      `${shell(CONFLICT, 'echo both > a.txt')}; else reply({ outcome: 'approved' })`,
      { run: { reviewer: 'lead', verify: 'git reset; test -f later.txt' } },
    )
    const run = await project.json('run', 'Merge rival')
    expect(agent.calls()[1].brief).toContain('a.txt holds conflict markers')
    expect(agent.calls('review')[0].brief).toMatch(/^(?![^]*later\.txt\n)[^]*\+both/)
    expect([run.outcome, run.files]).toEqual(['done', ['a.txt']])
    expect(project.git('rev-parse', `${run.commit}^@`)).toBe(project.git('rev-parse', 'main', 'rival'))
    expect(project.git('diff', '--name-only', 'rival', run.commit)).toBe('a.txt')
  })

  test.each(['git merge newer', 'git merge --no-ff --no-commit newer; git stash; git stash pop'])(
    'has `%s` delivered as a merge',
    async merge => {
      const { project } = await withBranches(shell(`${merge}; echo mine > later.txt`))
      const { commit, files } = await project.json('run', 'Merge newer')
      expect([files, project.git('rev-parse', `${commit}^@`)]).toEqual([
        ['later.txt'],
        project.git('rev-parse', 'main', 'newer'),
      ])
    },
  )

  test('keeps its merge when the run is put aside and resumed', async () => {
    const { project } = await withBranches(
      `${shell(`${CONFLICT}; echo both > a.txt`)}; if (turn === 1) reply({ outcome: 'blocked', learnings: ['Hard.'] })`,
    )
    const { id, worktree } = await project.json('run', 'Merge rival')
    project.edit(`.squad/sessions/${id}.json`, /"endedAt": \d+/, '"endedAt": 1')
    await project.squad('nap')
    expect(existsSync(worktree)).toBe(false)
    const { commit, files } = await project.json('sessions', 'resume', id)
    expect([files, project.git('rev-parse', `${commit}^@`)]).toEqual([
      ['a.txt'],
      project.git('rev-parse', 'main', 'rival'),
    ])
  })

  test.each([
    [
      `${CONFLICT}; grep -v '>>>' a.txt > ../half; mv ../half a.txt; git commit -am merged`,
      'a.txt holds conflict markers',
    ],
    ['git rm a.txt; git commit -m gone; git merge rival', 'The conflict in a.txt is not resolved'],
    ['echo mine > a.txt; git commit -am mine; git rebase rival', 'A rebase is not finished'],
    ['git reset --hard rival; echo mine > a.txt', 'the change conflicts in a.txt'],
    ['git checkout older; git reset --soft main', "has left another commit's changes in"],
    [
      'git branch fork $(git commit-tree -p older -m fork older^{tree}); git checkout fork; git reset --soft main; git commit -m x; git merge fork',
      "has left another commit's changes in theirs.txt",
    ],
    ['git switch --orphan empty; echo mine > a.txt', 'HEAD has no commit'],
    [
      'git switch -c side; mkdir .github/workflows; echo x > .github/workflows/x.yml; git add -A; git commit -m x; git switch -; git merge --no-ff side',
      ".github/workflows/x.yml is one of the squad's own files",
    ],
  ])('is not done after `%s`', async (commands, reason) => {
    const { project } = await withBranches(shell(commands))
    const refused = { outcome: 'blocked', reason: expect.stringContaining(reason), worktree: expect.any(String) }
    expect(await project.json('run', 'Do it')).toMatchObject(refused)
  })

  test('is still refused when it is resumed, though its branch has moved meanwhile', async () => {
    const { project } = await withBranches(
      `${shell('git reset --hard rival; echo mine > a.txt')}; reply({ learnings: ['So.'] })`,
    )
    const { id } = await project.json('run', 'Do it')
    expect((await project.json('sessions', 'resume', id)).reason).toContain('the change conflicts in a.txt')
  })

  test('keeps its work without a `.git`, and no git finds the repository around the worktree', async () => {
    const { project, agent } = await repoWithAgent(
      `if (turn > 1) return
      write('a.txt', 'kept'); fs.rmSync('.git'); write(home + '/top', processes.spawnSync('git', ['rev-parse', '--show-toplevel']).stdout); process.exit(1)`,
    )
    const dotfiles = folder()
    dotfiles.git('init', '--quiet')
    project.env.XDG_STATE_HOME = dotfiles.path('.local/state')
    const { id, worktree } = await project.json('run', 'Do it')
    folder({}, worktree).remove('.git')
    project.git('worktree', 'prune')
    const run = await project.json('sessions', 'resume', id)
    expect([run.outcome, project.git('show', `${run.commit}:a.txt`)]).toEqual(['done', 'kept'])
    expect([agent.home.read('top'), dotfiles.git('count-objects')]).toEqual(['', '0 objects, 0 kilobytes'])
  })
})

describe('a gate that writes', () => {
  const EDITS = `write('a.txt', 'mine\\n'); write('new.txt', 'new\\n')`
  const run = async (verify: string) => {
    const { project, agent } = await repoWithAgent(EDITS, { run: { verify } }, { 'a.txt': 'one\n' })
    return { project, result: await project.json('run', 'Do it'), turns: agent.calls().length }
  }

  test.each([
    ['git checkout -- . && git clean -fd', 'undoes the change to a.txt, new.txt', 1],
    ['git stash', 'undoes the change to a.txt', 3],
    ['echo more >> new.txt', 'rewrites new.txt each time', 3],
    ['echo x > other.txt; git add -A; git commit -m x', 'moves the worktree to another commit', 1],
    ['grep -q mine a.txt && echo broken > a.txt', 'still fails', 3],
  ])('`%s` is no pass, and the work stays', async (verify, reason, expectedTurns) => {
    const { result, turns } = await run(verify)
    expect([result.outcome, result.reason, turns]).toEqual(['failed', expect.stringContaining(reason), expectedTurns])
    expect(result.gates.filter(({ passed }) => passed)).toEqual([])
    expect(folder({}, result.worktree).read('new.txt')).toMatch(/^new/)
  })

  test('what a formatter makes of the work is delivered', async () => {
    const { project, result } = await run('echo tidy > a.txt')
    expect(project.git('show', `${result.commit}:a.txt`)).toBe('tidy')
  })

  test('work that verify had taken away when squadkit was killed is named, and can be had back', async () => {
    const marker = folder().path('once')
    const verify = `test -f ${marker} || { git clean -fd; touch ${marker}; sleep 300; }`
    const { project } = await repoWithAgent(`if (turn === 1) write('new.txt', 'new')`, { run: { verify } })
    const { child, done } = project.start('run', 'Do it')
    await expect.poll(() => existsSync(marker)).toBe(true)
    child.kill('SIGKILL')
    await done
    const { id, outcome, reason, worktree } = await project.json('sessions', 'resume')
    expect([outcome, reason]).toEqual(['blocked', expect.stringContaining('its change to new.txt has gone')])
    folder({}, worktree).git(.../git (restore --source \w+)/.exec(reason)[1].split(' '), 'new.txt')
    expect(await project.json('sessions', 'resume', id)).toMatchObject({ outcome: 'done', files: ['new.txt'] })
  })

  test("a reviewer's line is not taken for the author's in the next turn", async () => {
    const { project } = await repoWithAgent(
      `fs.appendFileSync('a.txt', task + '\\n'); if (task === 'review') reply({ outcome: turn === 1 ? 'rejected' : 'approved' })`,
      { run: { reviewer: 'lead' } },
    )
    const { commit } = await project.json('run', 'Do it')
    expect(project.git('show', `${commit}:a.txt`)).toBe('work\nwork')
  })
})

describe('what no commit holds', () => {
  test('an ignored source file is named and kept, and build output is neither', async () => {
    const written = [
      'app.js',
      'src/log/index.js',
      'src/build/a.js',
      'log/a.log',
      'src/bin/a.sh',
      'bin/Debug/a.json',
      'build/a.js',
      'p/node_modules/a/a.js',
    ]
    const { project } = await repoWithAgent(
      `for (const path of ${JSON.stringify(written)}) write(path, 'x')`,
      { run: { setup: 'echo x > set-up.local', verify: 'echo x > verified.local' } },
      { '.gitignore': 'log/\nbin/\nbuild/\nnode_modules\n*.local\n' },
    )
    expect((await project.squad('run', 'Do it')).stdout).toContain(
      'src/build/a.js, src/log/index.js (git ignores them)',
    )
    const run = await project.json('sessions', 'show')
    expect(run).toMatchObject({
      outcome: 'done',
      files: ['app.js'],
      ignored: ['src/bin/a.sh', 'src/build/a.js', 'src/log/index.js'],
    })
    expect(folder({}, run.worktree).read('src/log/index.js')).toBe('x')
    project.git('switch', run.branch)
  })

  test.runIf(process.platform === 'linux').each(['echo more >>', 'rm'])(
    'a name that is not UTF-8 is refused after `%s`',
    async command => {
      const { project } = await repoWithAgent(shell(`${command} "$(ls caf*)"; echo a > a.txt`))
      writeFileSync(Buffer.from(project.path('caf\xE9.txt'), 'latin1'), 'text')
      project.commit()
      expect(await project.json('run', 'Do it')).toMatchObject({
        ok: false,
        reason: expect.stringContaining('not UTF-8'),
      })
    },
  )

  test('a file past the limit is refused unread, unless setup made it', async () => {
    const { project } = await repoWithAgent(`write('dump.bin', ''); fs.truncateSync('dump.bin', 500e6)`, {
      run: { setup: `node -e "fs.writeFileSync('model.bin', ''); fs.truncateSync('model.bin', 60e6)"` },
    })
    const { reason } = await project.json('run', 'Do it')
    expect(reason).toBe('The change is not allowed: dump.bin has 500 MB, and the limit for a file is 50 MB.')
    expect(Number(/(\d+) kilobytes/.exec(project.git('count-objects'))[1])).toBeLessThan(300)
  })

  test('so are files that are past the limit together', async () => {
    const { project } = await repoWithAgent(`for (const name of 'abc') write(name, ''), fs.truncateSync(name, 40e6)`)
    expect((await project.json('run', 'Do it')).reason).toContain('a has 40 MB, and the limit for all files is 100 MB')
    expect(Number(/(\d+) kilobytes/.exec(project.git('count-objects'))[1])).toBeLessThan(300)
  })

  test('a log whose every line has grown has lost nothing', async () => {
    const log = Array.from({ length: 20_000 }, (_, index) => `Decision ${index}.\n`).join('')
    const { project } = await repoWithAgent(
      `write('a', 'a'); write('.squad/decisions.md', fs.readFileSync('.squad/decisions.md', 'utf8').replace(/^Dec/gm, '- Dec'))`,
      {},
      { '.squad/decisions.md': log },
    )
    expect((await project.json('run', 'Do it')).outcome).toBe('done')
  })
})
