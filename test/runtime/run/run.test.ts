import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { filesOf, repoWithAgent, scriptAgent, teamFor } from '../../support/agent'
import { config, folder, repo } from '../../support/repo'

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

test('two branches that both record memory merge with no conflict and no merge driver, and the next brief has it', async () => {
  const { project } = await repoWithAgent(`
    write('file' + turn, 'x')
    reply({ outcome: 'done', decisions: [{ title: 'Same title', what: 'Choice ' + turn, why: 'Because.' }], learnings: ['Lesson ' + turn] })`)
  project.remove('.gitattributes')
  project.commit()
  const first = await project.json('run', 'One')
  // Notes are in order of their runs' ids, which hold the time to the second.
  await sleep(1000)
  for (const { branch } of [first, await project.json('run', 'Two')]) project.git('merge', '--no-edit', branch)
  expect((await project.squad('context', 'dev', 'anything')).stdout).toMatch(
    /^(?=[^]*Choice 1)(?=[^]*Choice 2)(?=[^]*Lesson 1)(?=[^]*Lesson 2)/,
  )
  await project.squad('nap')
  expect(project.read('.squad/decisions.md')).toMatch(/Choice 1[^]*Choice 2/)
  expect(project.read('.squad/agents/dev/history.md')).toMatch(/Lesson 1[^]*Lesson 2/)
})

test('a rule that the user gave in a task is in the next brief', async () => {
  const { project } = await repoWithAgent(
    `write('a', 'a'); reply({ outcome: 'done', decisions: [{ title: 'Sign tags', rule: true }] })`,
  )
  project.git('merge', (await project.json('run', 'From now on, sign tags')).branch)
  expect((await project.squad('context', 'dev', 'anything')).stdout).toMatch(/## Standing rules\n[^]*\n- Sign tags/)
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

test('a custom command gets the flags, the model and the path of the brief', async () => {
  const { project, agent } = await repoWithAgent(`write('a', 'a')`)
  await project.squad('run', 'Do it', '--model', 'mine', '--copilot-flags', '--yolo "two words"')
  expect(agent.calls()).toMatchObject([
    { args: ['--yolo', 'two words', '-p', expect.stringMatching(/brief\.md$/)], env: { SQUAD_MODEL: 'mine' } },
  ])
})

test('a custom command with placeholders gets the brief there', async () => {
  const { project, agent } = await repoWithAgent(`write('a', 'a')`)
  await project.squad('run', 'Say $HOME', '--agent-cmd', `${agent.command.join(' ')} --ask={prompt} {file}`)
  expect(agent.calls()[0].args).toEqual([
    expect.stringMatching(/^--ask=[^]*Say \$HOME/),
    expect.stringMatching(/brief\.md$/),
  ])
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
