import { describe, expect, test } from 'vitest'
import { filesOf, repoWithAgent } from '../../support/agent'
import { folder } from '../../support/repo'

const TOKEN = `ghp_${'a1'.repeat(18)}`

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
    const run = JSON.parse((await project.spawn('run', 'Do it', '--json')).stdout)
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
