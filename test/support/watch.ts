import { onTestFinished } from 'vitest'
import { startGitHub } from '../../playground/stand-ins/github.mjs'
import { connect } from '../../src/app/wiring/connect'
import { wordEvent } from '../../src/cli/sentences'
import { loadTeam } from '../../src/project/team'
import { collectResults, runRound } from '../../src/runtime/watch/round'
import { createWatcher } from '../../src/runtime/watch/watcher'
import { manualClock } from '../fakes/clock'
import { scriptAgent, teamFor } from './agent'
import { builtRepo } from './repo'

export const FIXES = `if (task === 'work') write('fix-' + issue + '.txt', 'turn ' + turn); reply({ outcome: task === 'work' ? 'done' : 'approved', summary: 'Fixed.' })`

/** The same, once a file `go` is in the agent's folder. */
export const WAITS = `while (!fs.existsSync(home + '/go')) await new Promise(resolve => setTimeout(resolve, 20)); ${FIXES}`

/** A project with a bare `origin` and a GitHub stand-in. `agent` is the body of a scripted agent, or `{ command }`. */
export async function onGitHub(body = FIXES, settings: Record<string, object> = {}, files = {}) {
  const agent = typeof body === 'string' ? scriptAgent(body) : body
  const watch = { repo: 'owner/repo', quietPeriod: 0, selection: 'priority', execute: true, ...settings.watch }
  const origin = (await builtRepo(teamFor(agent, { ...settings, watch }), files)).clone('--bare')
  const github = await startGitHub(origin.root)
  onTestFinished(() => github.close())
  const checkout = () => {
    const copy = origin.clone()
    Object.assign(copy.env, { GH_TOKEN: 'owner-token', GITHUB_API_URL: github.url })
    return copy
  }
  return {
    agent,
    origin,
    github,
    checkout,
    project: checkout(),
    file: async (title: string, fields = {}, user = 'owner') =>
      (await github.api('POST', '/issues', { title, labels: ['squad'], ...fields }, user)).number,
    labels: async (number: number) =>
      (await github.api('GET', `/issues/${number}`)).labels.map(({ name }) => name).sort(),
    comments: async (number: number) =>
      (await github.api('GET', `/issues/${number}/comments`)).map(({ body: text }) => text),
    pulls: async () => (await github.api('GET', '/pulls?state=all&per_page=100')).sort((a, b) => a.number - b.number),
    /** What the remote's ledger holds under a key. */
    record: (key: string) => JSON.parse(origin.git('log', '-1', '--format=%b', `refs/squad/${key}`)),
    worked: () => agent.calls('work').map(({ issue }) => Number(issue)),
  }
}

/** A listener that keeps each event as the CLI words it. */
export const logTo = (log: string[]) => event => {
  const sentence = wordEvent(event)
  if (sentence) log.push(sentence.join(': '))
}

/** A watcher in this process, with the real adapters and an injected clock. */
export async function watcherIn(project, clock = manualClock()) {
  const log: string[] = []
  const loaded = await loadTeam({ cwd: project.root })
  if ('error' in loaded) throw loaded.error
  const connection = await connect(loaded.team, logTo(log), true, project.env)
  return { ...drive({ ...connection.runtime, clock }), log }
}

/** A watcher whose rounds the test begins. */
export function drive(runtime) {
  const controller = new AbortController()
  onTestFinished(() => controller.abort())
  const watcher = createWatcher(runtime, { cancel: controller.signal })
  const settle = async () => {
    await Promise.all([...watcher.jobs].map(({ done }) => done))
    return collectResults(watcher)
  }
  /** A timed round, which does not wait for its runs. */
  const begin = () => {
    watcher.tried.clear()
    return runRound(watcher)
  }
  return {
    runtime,
    /** The name under which `test/compatibility/` knows it. */
    ralph: runtime,
    watcher,
    clock: runtime.clock,
    controller,
    begin,
    settle,
    round: async () => ({ ...(await begin()), results: await settle() }),
  }
}
