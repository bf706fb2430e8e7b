import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { isRunning, repoWithAgent, scriptAgent, teamFor } from '../support/agent'
import { builtRepo, config, folder, repo } from '../support/repo'

const TOKEN = `ghp_${'a1'.repeat(18)}`
const filesOf = (project, { commit }) =>
  project.git('diff-tree', '--no-commit-id', '--name-only', '-r', commit).split('\n')

test('a task becomes one commit on its own branch, and a dirty checkout is untouched', async () => {
  const { project, agent } = await repoWithAgent(
    `
    write('a.txt', 'new'); fs.rmSync('old.txt'); processes.execSync('git add -A && git commit -qm mine'); write('b.txt', 'more')
    reply({ outcome: 'done', summary: 'Wrote a.' })`,
    {},
    { 'old.txt': 'old', 'mine.txt': 'saved' },
  )
  project.write('mine.txt', 'unsaved')
  const title = 'Add "a" & $(touch x) `b`'
  const [run, other] = await Promise.all([
    project.spawn('run', `${title}\nMore detail`, '--json').then(({ stdout }) => JSON.parse(stdout)),
    project.json('run', 'Another task', '--agent', 'Quinn'),
  ])

  expect(run).toMatchObject({ ok: true, outcome: 'done', agent: 'dev', summary: 'Wrote a.', tokens: null })
  expect(other).toMatchObject({ ok: true, agent: 'qa' })
  expect(filesOf(project, run)).toEqual(['a.txt', 'b.txt', 'old.txt'])
  expect(project.git('log', '--format=%s', `main..${run.branch}`)).toBe(title)
  expect(agent.calls().find(call => call.agent === 'dev').brief).toMatch(
    /Small diffs\.[^]*\$\(touch x\) `b`\n\nMore detail/,
  )
  expect([project.git('status', '--short'), project.git('stash', 'list'), project.read('mine.txt')]).toEqual([
    'M mine.txt',
    '',
    'unsaved',
  ])
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1)
})

test('it works before the team is built or committed, and keeps the team and what setup and verify leave out of the commit', async () => {
  const agent = scriptAgent(
    `write('saw.txt', fs.readdirSync('.github/agents').join() + fs.readFileSync('installed.txt'))`,
  )
  const project = repo({ 'a.txt': '' })
  project.commit()
  project.write(
    'squad.config.ts',
    config(teamFor(agent, { run: { setup: 'echo ready > installed.txt', verify: 'echo 100 > coverage.txt' } })),
  )
  const run = await project.json('run', 'Look around')
  expect(filesOf(project, run)).toEqual(['saw.txt'])
  expect(project.git('show', `${run.commit}:saw.txt`)).toMatch(/dev\.agent\.md.*ready/)
  expect(project.git('status', '--short')).toBe('?? squad.config.ts')
})

test('a team in a subfolder works there', async () => {
  const agent = scriptAgent(`write('a.txt', 'a'); reply({ learnings: ['Nested.'] })`)
  const top = repo({ 'apps/a/squad.config.ts': config(teamFor(agent)) })
  top.commit()
  const run = await folder({}, top.path('apps/a')).json('run', 'Do it')
  expect(filesOf(top, run)).toEqual([expect.stringMatching(/^apps\/a\/\.squad\/decisions\/inbox\//), 'apps/a/a.txt'])
})

test.each([
  ['no-change', `reply({ outcome: 'done', summary: 'All done!' })`, 'changed nothing'],
  ['no-change', `write('.squad/agents/dev/history.md', '# History\\nNote')`, 'changed nothing'],
  ['declined', `reply({ outcome: 'declined', summary: 'It is by design.' })`, 'It is by design.'],
  ['blocked', `write('a', 'a'); reply({ outcome: 'blocked', summary: 'Needs a key.' })`, 'Needs a key.'],
  ['failed', `write('a', 'a'); console.error('Out of cheese'); process.exit(3)`, 'exit code 3. Out of cheese'],
  ['failed', `write('a', 'a'); reply({ outcome: 'failed', summary: 'Could not.' })`, 'Could not.'],
  ['failed', `write('a', 'a'); reply({ outcome: 'not done' })`, 'not done'],
])('the outcome %s is no success: %s', async (outcome, body, reason) => {
  const { project } = await repoWithAgent(body)
  const { code, stdout } = await project.squad('run', 'Do it', '--json')
  expect(code).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject({ ok: false, outcome, reason: expect.stringContaining(reason) })
  expect(project.git('rev-list', '--all', '--count')).toBe('1')
})

describe('gates', () => {
  const verdicts = (...outcomes) => `
    if (task === 'review') { write('sneaked.txt', 'x'); return reply({ outcome: ${JSON.stringify(outcomes)}[turn - 1], summary: 'Name it better.' }) }
    write('a.txt', 'turn ' + turn)`
  const order = agent => agent.calls().map(call => `${call.agent} ${call.task}`)

  test('a verify that keeps failing goes back twice with its output, and the work is kept but not committed', async () => {
    const { project, agent } = await repoWithAgent(`write('a.txt', 'turn ' + turn)`, {
      run: { verify: 'echo expected 4; exit 1', reviewer: 'lead' },
    })
    const run = await project.json('run', 'Do it')
    expect(run).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('still fails') })
    expect(run.commit).toBeUndefined()
    expect(agent.calls().map(({ brief }) => /```text\nexpected 4/.test(brief))).toEqual([false, true, true])
    expect(folder({}, run.worktree).read('a.txt')).toBe('turn 3')
  })

  test('a failed run shows the end of what verify printed', async () => {
    const { project } = await repoWithAgent(`write('a', 'turn ' + turn)`, {
      run: { verify: 'echo "expected $((2 + 2))"; false' },
    })
    expect((await project.squad('run', 'Fix it')).stdout).toMatch(/what verify printed:\n +expected 4\n/)
  })

  test('a verify command that is not installed costs no revision, and the run resumes at verify', async () => {
    const { project, agent } = await repoWithAgent(`write('a', 'x')`, { run: { verify: 'pytestt -q' } })
    const failed = await project.json('run', 'Fix it')
    expect(failed.reason).toContain('"pytestt", which is not installed')
    project.edit('squad.config.ts', 'pytestt -q', 'test -f a')
    expect([(await project.json('sessions', 'resume', failed.id)).outcome, agent.calls().length]).toEqual(['done', 1])
  })

  test("a rejection goes back to the author, and a reviewer's edits are not delivered", async () => {
    const { project, agent } = await repoWithAgent(verdicts('rejected', 'approved'), { run: { reviewer: 'lead' } })
    const run = await project.json('run', 'Do it')
    expect(order(agent)).toEqual(['dev work', 'lead review', 'dev work', 'lead review'])
    expect(agent.calls()[1].brief).toContain('+turn 1')
    expect(agent.calls()[2].brief).toContain('Name it better.')
    expect(filesOf(project, run)).toEqual(['a.txt'])
  })

  test.each([
    [
      'reviewerLockout',
      { hooks: { reviewerLockout: true } },
      ['rejected', 'approved'],
      'done',
      ['dev work', 'lead review', 'qa work', 'lead review'],
    ],
    [
      'reviewerLockout with nobody left',
      { hooks: { reviewerLockout: true } },
      ['rejected', 'rejected'],
      'blocked',
      ['dev work', 'lead review', 'qa work', 'lead review'],
    ],
    ['no verdict', {}, [], 'failed', ['dev work', 'lead review', 'lead review']],
    [
      'the reviewer as author',
      { routing: { defaultAgent: 'lead' } },
      ['approved'],
      'done',
      ['lead work', 'dev review'],
    ],
    [
      'a lightweight rule',
      { routing: { rules: [{ pattern: 'it', agents: ['dev'], tier: 'lightweight' }] } },
      [],
      'done',
      ['dev work'],
    ],
    [
      'a full rule',
      { routing: { rules: [{ pattern: 'it', agents: ['dev', 'qa'], tier: 'full' }] } },
      ['approved', 'approved'],
      'done',
      ['dev work', 'lead review', 'qa review'],
    ],
  ])('with %s', async (_, settings, outcomes, outcome, expected) => {
    const { project, agent } = await repoWithAgent(verdicts(...outcomes), { ...settings, run: { reviewer: 'lead' } })
    expect((await project.json('run', 'Do it')).outcome).toBe(outcome)
    expect(order(agent)).toEqual(expected)
  })

  test('a failing setup spends no tokens', async () => {
    const { project, agent } = await repoWithAgent('', { run: { setup: 'echo no network; exit 1' } })
    expect(await project.json('run', 'Do it')).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('no network'),
    })
    expect(agent.calls()).toEqual([])
  })
})

describe('guards', () => {
  const settings = allowedWritePaths => ({ hooks: { allowedWritePaths }, team: { projectContext: './context.md' } })

  test('every forbidden change is named, and none is delivered', async () => {
    const forbidden = [
      'squad.config.ts',
      'context.md',
      '.github/agents/dev.agent.md',
      '.github/hooks/mine.json',
      '.github/workflows/ci.yml',
      'private/a.txt',
      '.squad/decisions.md',
      '.squad/decisions/inbox/a.md',
    ]
    const { project, agent } = await repoWithAgent(
      `for (const path of ${JSON.stringify(forbidden)}) write(path, 'x'); write('src/key.js', 'const a = "${TOKEN}"')`,
      settings(['**', '!private/**']),
      { 'context.md': 'Context.', '.squad/decisions/inbox/a.md': '### Kept' },
    )
    const run = await project.json('run', 'Do it')
    expect(run.outcome).toBe('blocked')
    for (const path of [...forbidden, 'src/key.js']) expect(agent.calls()[1].brief).toContain(`- ${path} `)
    project.edit(`.squad/sessions/${run.id}.json`, /"endedAt": \d+/, '"endedAt": 1')
    await project.squad('nap')
    expect(project.git('rev-list', '--all', '--count')).toBe('1')
  })

  test('the config can allow such a path by naming it', async () => {
    const { project } = await repoWithAgent(
      `write('.github/workflows/ci.yml', 'x'); write('fixture.txt', '${TOKEN}')`,
      settings(['.github/workflows/**', 'fixture.txt']),
      { 'context.md': 'Context.' },
    )
    expect((await project.json('run', 'Do it')).outcome).toBe('done')
  })

  test('no GitHub token reaches the agent, setup or verify, and none that the agent says is stored', async () => {
    const { project, agent } = await repoWithAgent(
      `write('a', 'a'); reply({ summary: 'Used ${TOKEN}, told a@example.com', decisions: [{ title: 'Key', why: '${TOKEN}' }] })`,
      { hooks: { scrubPii: true }, run: { setup: 'test -z "$GH_TOKEN$COPY"', verify: 'test -z "$GITHUB_TOKEN"' } },
    )
    project.env = { GH_TOKEN: 'a-token-of-any-shape', GITHUB_TOKEN: 'short', COPY: 'Bearer a-token-of-any-shape' }
    const run = await project.json('run', 'Do it')
    expect(run.outcome).toBe('done')
    expect(Object.keys(agent.calls()[0].env).filter(name => name in project.env)).toEqual([])
    expect(JSON.stringify(project.snapshot()) + project.git('show', run.commit)).not.toMatch(/ghp_|a@example/)
  })
})

test('two branches that both record memory merge with no conflict and no merge driver, and the next brief has it', async () => {
  const { project } = await repoWithAgent(`
    write('file' + turn, 'x')
    reply({ outcome: 'done', decisions: [{ title: 'Same title', what: 'Choice ' + turn, why: 'Because.' }], learnings: ['Lesson ' + turn] })`)
  project.remove('.gitattributes')
  project.commit()
  const runs = [await project.json('run', 'One'), await project.json('run', 'Two')]
  for (const { branch } of runs) project.git('merge', '--no-edit', branch)
  expect((await project.squad('context', 'dev', 'anything')).stdout).toMatch(
    /^(?=[^]*Choice 1)(?=[^]*Choice 2)(?=[^]*Lesson 1)(?=[^]*Lesson 2)/,
  )
  await project.squad('nap')
  expect(project.read('.squad/decisions.md')).toMatch(/Choice 1[^]*Choice 2/)
  expect(project.read('.squad/agents/dev/history.md')).toMatch(/Lesson 1[^]*Lesson 2/)
})

describe('ending and resuming', () => {
  /** On its first turn: leaves work, starts a daemon, and then neither of them heeds SIGTERM. */
  const STUBBORN = `
    if (turn > 1) return write('second.txt', fs.readFileSync('first.txt'))
    write('first.txt', 'kept')
    process.on('SIGTERM', () => {})
    processes.execSync("(trap '' TERM; exec sleep 300) >/dev/null 2>&1 & echo $! > " + home + '/starting; mv ' + home + '/starting ' + home + '/daemon', { detached: true })
    await hang()`
  const pids = agent => [agent.calls()[0].pid, Number(agent.home.read('daemon'))]

  test.each([
    ['SIGINT', 'cancelled'],
    ['SIGKILL', 'interrupted'],
  ])('%s ends the whole process tree, and the same task goes on where it was', async (signal, outcome) => {
    const { project, agent } = await repoWithAgent(STUBBORN)
    const { child, done } = project.start('run', 'Do it')
    await expect.poll(() => agent.home.exists('daemon')).toBe(true)
    expect((await project.squad('run', 'Do it')).stderr).toContain('being worked on already')
    child.kill(signal)
    await done
    await expect.poll(() => pids(agent).filter(isRunning)).toEqual([])
    const [session] = (await project.json('sessions')).sessions
    expect(session.outcome).toBe(outcome)

    const run = await project.json('run', 'Do it')
    expect(run).toMatchObject({ id: session.id, outcome: 'done', files: ['first.txt', 'second.txt'] })
    expect(agent.calls()[1]).toMatchObject({
      cwd: agent.calls()[0].cwd,
      brief: expect.stringContaining('You were interrupted'),
    })
  })

  test('a timeout ends it too, and `sessions resume` goes on, even after nap has put the worktree aside', async () => {
    const { project, agent } = await repoWithAgent(STUBBORN, { run: { timeout: '1h' } })
    const { id, outcome, worktree, branch } = await project.json('run', 'Do it', '--timeout', '5s')
    expect(outcome).toBe('timed-out')
    expect(pids(agent).filter(isRunning)).toEqual([])

    project.edit(`.squad/sessions/${id}.json`, /"endedAt": \d+/, '"endedAt": 1')
    expect((await project.squad('nap', '--dry-run')).stdout).toContain(id)
    expect(existsSync(worktree)).toBe(true)
    await project.squad('nap')
    expect([existsSync(worktree), project.git('show', `${branch}:first.txt`)]).toEqual([false, 'kept'])

    expect(await project.json('sessions', 'resume')).toMatchObject({
      id,
      outcome: 'done',
      files: ['first.txt', 'second.txt'],
    })
    expect((await project.squad('sessions')).stdout).toMatch(/dev +unknown +1 done/)
    expect((await project.squad('sessions', 'show', id.slice(-6))).stdout).toContain(branch)
    expect((await project.squad('sessions', 'resume', id)).stderr).toContain('nothing to resume')
  })
})

test('with a 1.2 MB log, the whole prompt fits 24,000 characters, and has a relevant old decision and the newest', async () => {
  const filler = Array.from(
    { length: 6000 },
    (_, index) => `### 2026-02-01: Choice ${index}\n${'Some words about nothing much. '.repeat(6)}\n`,
  ).join('\n')
  const log = `# Decisions\n\n### 2025-01-01: Webhooks are signed\nWith HMAC.\n\n${filler}\n### 2026-03-01: The newest\nIt is.\n`
  const { project, agent } = await repoWithAgent(`write('a', 'a')`, {}, { '.squad/decisions.md': log })
  await project.squad('run', `Retry webhooks\n${'Detail. '.repeat(600)}`)
  const { brief } = agent.calls()[0]
  expect([
    log.length > 1.2e6,
    brief.length <= 24_000,
    brief.includes('With HMAC.'),
    brief.includes('The newest'),
  ]).toEqual([true, true, true, true])
})

describe('work is never lost', () => {
  test.each(['git init -q web', 'git init -q web && git -C web add . && git -C web commit -qm x'])(
    'after `%s` the worktree stays, and the run is not done',
    async command => {
      const { project } = await repoWithAgent(
        `write('web/a.txt', 'kept'); write('b.txt', 'b'); if (turn === 1) processes.execSync('${command}')`,
      )
      const { ok, worktree } = await project.json('run', 'Do it')
      expect([ok, folder({}, worktree).read('web/a.txt')]).toEqual([false, 'kept'])
    },
  )

  test('a fix by hand before a resume passes the gates again and is delivered, with the flags of the first call', async () => {
    const agent = scriptAgent(
      `if (task === 'work') return write('a.txt', 'buggy'); if (turn === 1) process.exit(75); reply({ outcome: 'approved' })`,
    )
    const project = await builtRepo(teamFor(undefined, { run: { reviewer: 'lead', verify: 'true' } }))
    const { id, worktree } = await project.json('run', 'Do it', '--agent-cmd', agent.command.join(' '))
    folder({ 'a.txt': 'mended', 'test.txt': '' }, worktree)
    const run = await project.json('sessions', 'resume', id)
    expect([run.files, project.git('show', `${run.branch}:a.txt`)]).toEqual([['a.txt', 'test.txt'], 'mended'])
    expect(agent.calls('review')[1].brief).toContain('+mended')
  })

  test('a branch that the user has taken over is left alone', async () => {
    const { project } = await repoWithAgent(
      `if (turn > 1) return write('a', 'a'); reply({ outcome: 'blocked', learnings: ['Needs a key.'] })`,
    )
    const { id, branch } = await project.json('run', 'Do it')
    project.git('switch', branch)
    project.commit('Mine')
    expect(await project.json('sessions', 'resume', id)).toMatchObject({ outcome: 'done', branch: `${branch}-next` })
    expect([project.git('log', '-1', '--format=%s'), project.git('status', '--short')]).toEqual(['Mine', ''])
  })
})

test('a custom command gets flags, the model, and the brief by placeholder', async () => {
  const { project, agent } = await repoWithAgent(`write('a', 'a')`)
  await project.squad('run', 'Do it', '--model', 'mine', '--copilot-flags', '--yolo "two words"')
  await project.squad('run', 'Say $HOME', '--agent-cmd', `${agent.command.join(' ')} --ask={prompt} {file}`)
  const [plain, placed] = agent.calls()
  expect(plain).toMatchObject({
    args: ['--yolo', 'two words', '-p', expect.stringMatching(/brief\.md$/)],
    env: { SQUAD_MODEL: 'mine' },
  })
  expect(placed.args).toEqual([expect.stringMatching(/^--ask=[^]*Say \$HOME/), expect.stringMatching(/brief\.md$/)])
})

test.each([
  [{}, ['--agent', 'deev'], 2, 'Did you mean "dev"?'],
  [{}, ['--timeout', 'soon'], 2, '30s or 2h'],
  [{}, ['--agent-cmd', 'no-such-program'], 1, 'was not found'],
  [{ routing: { fallback: 'ask' } }, [], 1, 'Choose an agent with --agent'],
  [{ humans: { pat: { role: 'Owner' } }, routing: { defaultAgent: 'pat' } }, [], 1, 'This task is for Pat'],
])('with %j and %j no agent is started', async (settings, flags, code, message) => {
  const { project, agent } = await repoWithAgent('', settings)
  expect(await project.squad('run', 'Do it', ...flags)).toMatchObject({
    code,
    stderr: expect.stringContaining(message),
  })
  expect([agent.calls(), project.exists('.squad/sessions')]).toEqual([[], false])
})

test('a reader that closes both pipes early does not end the run', async () => {
  const { project } = await repoWithAgent(`write('a', 'x')`)
  const { child, done } = project.start('run', 'Fix it', '--json')
  for (const stream of [child.stdout, child.stderr]) stream.destroy()
  expect([(await done).code, (await project.json('sessions', 'show')).outcome]).toEqual([0, 'done'])
})

test('run.copilotFlags reach the agent, and memory.contextChars bounds its prompt', async () => {
  const log = Array.from({ length: 200 }, (_, index) => `### 2026-01-01: Rule ${index}\n${'word '.repeat(40)}\n`).join(
    '\n',
  )
  const { project, agent } = await repoWithAgent(
    `write('a', 'a')`,
    { run: { copilotFlags: '--yolo' }, memory: { contextChars: 3000 } },
    { '.squad/decisions.md': log },
  )
  await project.squad('run', 'Do it')
  const [{ args, brief }] = agent.calls()
  expect([args[0], brief]).toEqual(['--yolo', expect.stringContaining('Rule 199')])
  expect(brief.length).toBeLessThanOrEqual(3000)
})
