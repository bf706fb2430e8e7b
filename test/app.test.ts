import { expect, test } from 'vitest'
import { decide } from '../src/app/decide'
import { route } from '../src/app/route'
import { runTask } from '../src/app/run'
import { cancellation } from '../src/runtime/stop'
import { UsageError } from '../src/text/errors'
import { repoWithAgent, teamFor } from './support/agent'
import { builtRepo, folder } from './support/repo'

test('a run tells what happens as events, resolves to data, and is stopped by its signal', async () => {
  const { project, agent } = await repoWithAgent(`write('a', 'a'); if (turn === 1) await hang()`, {
    run: { verify: 'true' },
  })
  const run = (signal: AbortSignal, onEvent?) => runTask({ cwd: project.root, task: 'Fix it', signal, onEvent })
  const controller = new AbortController()
  const stopped = run(controller.signal)
  await expect.poll(agent.calls).toHaveLength(1)
  controller.abort(cancellation('Enough.'))
  const { id, ...result } = await stopped
  expect(result).toMatchObject({ ok: false, outcome: 'cancelled', reason: 'Enough.' })

  const events = []
  expect(await run(new AbortController().signal, event => events.push(event))).toMatchObject({
    ok: true,
    id,
    files: ['a'],
  })
  expect(events).toMatchObject([
    { type: 'config-warned', problems: [] },
    { type: 'task-continued', session: id },
    { type: 'work-began' },
    { type: 'call-started', agent: 'Dee', purpose: 'work' },
    { type: 'verify-started', command: 'true' },
    { type: 'gate-ended', gate: { gate: 'verify', passed: true } },
  ])
})

test('a result is what --json prints, with its detail besides', async () => {
  const project = await builtRepo(teamFor(undefined))
  const { detail, ...result } = await route({ cwd: project.root, task: 'Fix it' })
  expect([result, detail.names]).toEqual([await project.json('route', 'Fix it'), ['Dee']])
})

test('a wrong call is refused by the use case, whatever the front end', async () => {
  await expect(decide({ cwd: folder().root, title: ' ' })).rejects.toBeInstanceOf(UsageError)
})
