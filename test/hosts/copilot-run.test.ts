import { once } from 'node:events'
import { createServer } from 'node:http'
import { text as readAll } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { AGENTS, teamFor } from '../support/agent'
import { bash, COPILOT, copilot, report, scriptModel } from '../support/copilot'
import { builtRepo } from '../support/repo'

const withCopilot = (settings = {}) => builtRepo(teamFor({ command: [COPILOT] }, settings))

test('a task becomes a commit: verify is fed back and fixed, a read-only reviewer approves, and the cost is counted', async () => {
  const project = await withCopilot({
    agents: { ...AGENTS, dev: { ...AGENTS.dev, model: 'claude-sonnet-4.6', reasoningEffort: 'high' } },
    run: { verify: 'grep -q 4 sum.txt || { echo "expected 4"; exit 1; }', reviewer: 'lead' },
  })
  project.env.GH_TOKEN = 'a-token-of-any-shape'
  const model = await scriptModel(
    project,
    ({ prompt, results }) => {
      if (prompt.includes('# Review')) return report({ outcome: 'approved' })
      if (results.length > 0)
        return report({ outcome: 'done', summary: 'Added it up.', learnings: ['Sums live in sum.txt.'] })
      return bash(
        prompt.includes('so far fails') ? 'echo 4 > sum.txt' : 'echo 5 > sum.txt; echo "token:${GH_TOKEN:-none}"',
      )
    },
    () => ({ cached: 400, credits: 0.7 }),
  )
  const run = JSON.parse((await project.spawn('run', 'Add 2 and 2', '--json')).stdout)

  expect(run).toMatchObject({ outcome: 'done', summary: 'Added it up.', tokens: 5500, unknownCalls: 0 })
  expect(run).toMatchObject({ cachedTokens: 2000, bill: { credits: 3.5 } })
  expect(run.calls.map(({ agent, tokens, cachedTokens, bill }) => [agent, tokens, cachedTokens, bill])).toEqual([
    ['dev', 2200, 800, { credits: 1.4 }],
    ['dev', 2200, 800, { credits: 1.4 }],
    ['lead', 1100, 400, { credits: 0.7 }],
  ])
  expect((await project.squad('sessions', 'show')).stdout).toMatch(
    /Cost +3\.5 AI credits, 5,500 tokens \(2,000 cached\)\n +dev +2\.8 AI credits/,
  )
  expect((await project.squad('sessions')).stdout).toMatch(/lead +0\.7 AI credits, 1,100 tokens \(400 cached\)/)
  expect(project.git('show', `${run.branch}:sum.txt`)).toBe('4')
  const [first, second, revision, , review] = model.requests
  expect([first.model, first.body.reasoning_effort]).toEqual(['claude-sonnet-4.6', 'high'])
  expect(first.text.match(/Small diffs\./g)).toHaveLength(1)
  expect(second.results[0]).toContain('token:none')
  expect(revision.prompt).not.toContain('Add 2 and 2')
  expect(revision.text).toContain('Add 2 and 2')
  expect(review.tools.filter(tool => ['bash', 'create', 'edit', 'task'].includes(tool))).toEqual([])
})

test('the hook denies a blocked command and a forbidden path, and lets the rest through', async () => {
  const project = await withCopilot({ hooks: { blockedCommands: ['touch forbidden'], allowedWritePaths: ['*.txt'] } })
  const model = await scriptModel(project, ({ text, results }) => {
    const cwd = /Current working directory: (\S+)/.exec(text)[1]
    const create = name => ({ tool: 'create', args: { path: `${cwd}/${name}`, file_text: 'x' } })
    return [bash('sh -c "touch forbidden"'), create('a.js'), create('a.txt'), bash('git stash pop'), 'Done.'][
      results.length
    ]
  })
  expect(await project.json('run', 'Do it')).toMatchObject({ outcome: 'done', files: ['a.txt'] })
  expect(model.requests.at(-1).results).toEqual([
    expect.stringContaining('hooks.blockedCommands'),
    expect.stringContaining('hooks.allowedWritePaths'),
    expect.stringContaining('Created'),
    expect.stringMatching(/denied/i),
  ])
})

test("in a chat, paths are limited for the squad's agents only", async () => {
  const project = await withCopilot({ hooks: { allowedWritePaths: ['src/**'] } })
  project.env.GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS = 'true'
  const create = name => ({ tool: 'create', args: { path: project.path(name), file_text: 'x' } })
  await scriptModel(project, ({ prompt, results }) =>
    prompt.includes('Member task')
      ? [create('member.txt'), create('.squad/decisions/inbox/dev-a.md'), 'Done.'][results.length]
      : [
          create('own.txt'),
          { tool: 'task', args: { name: 'dev', description: 'Work', prompt: 'Member task', agent_type: 'dev' } },
          'Done.',
        ][results.length],
  )
  await copilot(project, 'Go')
  expect(['own.txt', 'member.txt', '.squad/decisions/inbox/dev-a.md'].map(project.exists)).toEqual([true, false, true])
})

test('a model that gives 404 falls down the chain to no model, and is remembered', async () => {
  const project = await withCopilot({ models: { tiers: { standard: ['gone-1', 'gone-2'] } } })
  const model = await scriptModel(
    project,
    ({ model: id, results }) =>
      id.startsWith('gone') ? { status: 404 } : results.length > 0 ? 'Done.' : bash('touch a'),
    () => ({ credits: 1 }),
  )
  const tried = () => model.requests.splice(0).map(request => request.model)
  const { outcome, bill } = await project.json('run', 'Fix one')
  expect([outcome, bill]).toEqual(['done', { credits: 2 }])
  expect(tried()).toEqual(['gone-1', 'gone-2', 'session-model', 'session-model'])
  await project.squad('run', 'Fix two')
  expect(tried()).toEqual(['session-model', 'session-model'])
})

test('a sign-in failure is not blamed on the model', async () => {
  const project = await withCopilot()
  const model = await scriptModel(project, () => ({ status: 401 }))
  expect(await project.json('run', 'Fix it')).toMatchObject({
    outcome: 'failed',
    reason: expect.stringContaining('not signed in'),
  })
  expect(new Set(model.requests.map(request => request.model)).size).toBe(1)
  expect(project.exists('.squad/state/models.json')).toBe(false)
})

test('a run that is killed with SIGKILL resumes with its earlier turns and its agent', async () => {
  const project = await withCopilot()
  const model = await scriptModel(project, ({ prompt, results }) => {
    if (prompt.includes('You were interrupted')) return results.length > 0 ? 'Done.' : bash('cp half.txt whole.txt')
    return results.length > 0 ? new Promise(() => {}) : bash('echo first-turn | tee half.txt')
  })
  const { child, done } = project.start('run', 'Do it in two halves')
  await expect.poll(() => model.requests.length).toBe(2)
  child.kill('SIGKILL')
  await done

  expect(await project.json('sessions', 'resume')).toMatchObject({
    outcome: 'done',
    files: ['half.txt', 'whole.txt'],
    unknownCalls: 1,
  })
  // The model has named no price, and Copilot writes that as 0.
  expect((await project.json('sessions', 'show')).bill).toBeUndefined()
  expect(model.requests[2].text).toMatch(/Small diffs\.[^]*Do it in two halves[^]*first-turn[^]*You were interrupted/)
})

test("telemetry reaches the collector unless it is sampled out, and --autopilot's last word is read", async () => {
  const received = []
  const collector = createServer(async (request, response) => {
    received.push(await readAll(request))
    response.end('{}')
  })
  await once(collector.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void collector.close())
  const endpoint = `http://127.0.0.1:${collector.address().port}`
  const project = await withCopilot({ telemetry: { endpoint, serviceName: 'our-squad', sampleRate: 0 } })
  await scriptModel(project, () => ({
    tool: 'task_complete',
    args: { summary: report({ outcome: 'declined', summary: 'No.' }) },
  }))

  expect((await project.json('run', 'One', '--copilot-flags', '--yolo --autopilot')).outcome).toBe('declined')
  expect(received).toEqual([])
  project.edit('squad.config.ts', '"sampleRate":0', '"sampleRate":1')
  await project.squad('run', 'Two', '--copilot-flags', '--autopilot')
  expect(received.join()).toContain('our-squad')
})
