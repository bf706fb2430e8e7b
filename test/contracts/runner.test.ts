import { randomUUID } from 'node:crypto'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { openRunners } from '../../src/hosts/runners'
import { newOwner } from '../../src/io/owner'
import { compileSquad } from '../../src/targets'
import { fakeRunner } from '../fakes/agents'
import { scriptAgent } from '../support/agent'
import { COPILOT } from '../support/copilot'
import { hasHosts, scriptHosts, shell } from '../support/hosts'
import { repo } from '../support/repo'
import { team } from '../support/team'

const AGENT = { role: 'Developer', charter: 'Small diffs.' }

async function openHost(project, settings) {
  const squad = team({ agents: { dev: AGENT }, ...settings })
  const files = compileSquad(squad)
  for (const { path, content } of files) project.write(path, content)
  vi.stubEnv('PATH', project.env.PATH ?? process.env.PATH)
  onTestFinished(() => void vi.unstubAllEnvs())
  const runnerFor = await openRunners({
    root: project.root,
    squad,
    files,
    owner: newOwner(),
    extraEnv: () => project.env,
  })
  return runnerFor(squad.agents[0])
}

const withModel = settings => async project => {
  const { requests } = await scriptHosts(project, request => {
    const { prompt, results, model } = request
    if (model.startsWith('gone')) return { status: 404 }
    if (prompt.includes('WRITE') && results.length === 0) return shell(request, 'printf a > a.txt')
    if (prompt.includes('HANG')) return new Promise(() => {})
    return prompt.includes('FAIL') ? { status: 400, message: 'Out of cheese' } : 'Done.'
  })
  return { runner: await openHost(project, settings), heard: () => requests.map(({ text }) => text) }
}

/**
 * Each agent does what its last prompt says: WRITE a file, HANG, or FAIL. Otherwise it replies "Done.", and `heard`
 * gives all that it was told, turn by turn.
 */
const RUNNERS = {
  async fake() {
    const turns: string[] = []
    const runner = fakeRunner(async ({ prompt, heard, write, signal }) => {
      turns.push(heard)
      if (prompt === 'WRITE') write('a.txt', 'a')
      if (prompt === 'HANG') await new Promise(resolve => signal.addEventListener('abort', resolve))
      return prompt === 'FAIL' ? { kind: 'error', message: 'Out of cheese' } : 'Done.'
    })
    return { runner, heard: () => turns }
  },

  async 'a custom command'(project) {
    const agent = scriptAgent(`
      if (brief === 'WRITE') write('a.txt', 'a')
      if (brief === 'HANG') await hang()
      if (brief === 'FAIL') throw new Error('Out of cheese')
      console.log('Done.')`)
    return {
      runner: await openHost(project, { run: { agentCmd: agent.command } }),
      heard: () => agent.calls().map(({ brief }) => brief),
    }
  },

  Copilot: withModel({ run: { agentCmd: [COPILOT] } }),
  'Claude Code': withModel({ hosts: ['claude'] }),
  Codex: withModel({ hosts: ['codex'] }),
}

const forThisRun = Object.entries(RUNNERS).filter(([name]) => hasHosts === /Claude|Codex/.test(name))

describe.each(forThisRun)('%s', (_, open) => {
  async function started() {
    const project = repo()
    const { runner, heard } = await open(project)
    const [agent] = team({ agents: { dev: AGENT } }).agents
    const call = { purpose: 'work', agent, cwd: project.root, conversation: randomUUID(), onProgress() {} }
    call.onThread = thread => void (call.thread = thread)
    const ask = (prompt: string, more = {}) =>
      runner.invoke({ ...call, prompt, signal: new AbortController().signal, ...more })
    return { project, can: runner.can, heard, ask }
  }

  test('an agent works in its folder and replies; what it is told and what it costs are as the runner declares', async () => {
    const { project, can, heard, ask } = await started()
    const first = await ask('WRITE')
    const second = await ask('Go on', { continues: can.resume })
    expect([first.reply.trim(), first.failure, project.read('a.txt')]).toEqual(['Done.', undefined, 'a'])
    expect(heard()[0].includes(AGENT.charter)).toBe(can.loadAgent)
    expect(heard().at(-1).includes('WRITE')).toBe(can.resume)
    expect([first.tokens > 0, second.tokens > first.tokens]).toEqual([can.reportUsage, can.reportUsage])
  })

  test('a read-only call changes nothing, if the runner declares so', async () => {
    const { project, can, ask } = await started()
    await ask('WRITE', { readOnly: true })
    expect(project.exists('a.txt')).toBe(!can.beReadOnly)
  })

  test('a model that is not there is a failure of its own kind, if the runner picks models', async () => {
    const { can, ask } = await started()
    expect((await ask('Go', { model: 'gone-1' })).failure?.kind).toBe(can.pickModels ? 'model' : undefined)
  })

  test('a failure is an answer that names its cause', async () => {
    const { ask } = await started()
    expect((await ask('FAIL')).failure).toMatchObject({
      kind: 'error',
      message: expect.stringContaining('Out of cheese'),
    })
  })

  test('an abort ends the call, which is then no success', async () => {
    const { heard, ask } = await started()
    const controller = new AbortController()
    const answer = ask('HANG', { signal: controller.signal })
    await expect.poll(heard).toHaveLength(1)
    controller.abort()
    expect((await answer).failure).toBeDefined()
  })
})
