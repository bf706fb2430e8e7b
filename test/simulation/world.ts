import { join } from 'node:path'
import { watch } from '../../src/runtime/watch/loop'
import { MINUTE } from '../../src/text/duration'
import { team } from '../support/team'
import { agentPorts, TITLES } from './agents'
import { createFaults } from './faults'
import { createGit, gitPorts } from './git'
import { createGitHub } from './github'
import { createDice, createScheduler, GRAIN } from './scheduler'

export type World = ReturnType<typeof createWorld>

export const STORM = 40 * MINUTE
export const INTERVAL = 5 * MINUTE

const ISSUES = 3
const WATCHERS = 3

/** Three watchers on one repository, and people who file issues and merge pull requests. The seed decides all that happens. */
export function createWorld(seed: number, folder: string) {
  const dice = createDice(seed)
  const scheduler = createScheduler()
  const start = scheduler.now()
  const log: string[] = []
  const events: string[] = []
  const say = (text: string) => log.push(`${((scheduler.now() - start) / MINUTE).toFixed(2)} ${text}`)
  const note = (event: string) => void (events.push(event), say(`! ${event}`))
  const faults = createFaults(dice, scheduler, note)
  const git = createGit()
  const github = createGitHub(git, scheduler.now)
  const learned = new Map<string, string[]>()
  const machines = []
  const processes = []
  const crashes: string[] = []
  const squad = team({
    agents: { ada: { role: 'Backend' }, bo: { role: 'Lead' } },
    routing: { defaultAgent: 'ada' },
    run: { verify: 'test', reviewer: 'bo', timeout: 12 },
    watch: {
      execute: true,
      interval: INTERVAL / MINUTE,
      maxAttempts: 2,
      maxConcurrent: dice.pick([1, 2]),
      selection: dice.pick(['priority', 'coordinator']),
    },
  })

  function newMachine() {
    const name = `machine-${machines.length + 1}`
    machines.push({
      name,
      folder: join(folder, name),
      root: join(folder, name, 'checkout'),
      commits: new Set(),
      branches: new Map(),
      checkouts: new Map(),
    })
    return machines.at(-1)
  }

  function startWatcher(machine, delay: number) {
    const pid = processes.length + 1
    const owner = { id: `watcher-${pid}`, pid, machine: machine.name }
    const process = {
      owner,
      machine,
      dead: false,
      beforeWrite: () => faults.beforeWrite(process),
      isAlive: other => (other.machine === machine.name ? !processes[other.pid - 1].dead : undefined),
      kill() {
        process.dead = true
        note('kill')
        const isSame = dice.chance(0.7)
        note(isSame ? 'restart on the same machine' : 'restart on another machine')
        startWatcher(isSame ? machine : newMachine(), dice.pick([0, 0, MINUTE, 15 * MINUTE]))
      },
    }
    processes.push(process)
    const ralph = {
      owner,
      root: machine.root,
      team: { squad, files: [], inputs: [] },
      clock: { now: scheduler.now, sleep: () => scheduler.sleep(GRAIN + dice.below(GRAIN)) },
      report: (level: string, message: string) =>
        process.dead || level === 'detail' || say(`${owner.id} on ${machine.name}: ${message}`),
      tracker: {
        name: 'acme/app',
        account: { login: 'ralph', defaultBranch: 'main' },
        ...faults.api(process, { ...github.tracker, pullFrom }),
      },
      ...gitPorts(git, process, faults, github.onPush),
      ...agentPorts({ dice, scheduler, faults, github, learned, note }),
    }
    const store = { load: async () => undefined, save: async () => {} }
    const ended = how => process.dead || crashes.push(`${owner.id} ended: ${how?.stack ?? 'it returned'}`)
    scheduler.after(
      delay,
      () => void watch(ralph, { store, cancel: new AbortController().signal }).then(ended, ended),
      process,
    )
  }

  /** People tend to merge just after a watcher has looked, which leaves it with a stale answer. */
  function pullFrom(branch: string) {
    scheduler.after(0, () => mergeSome(0.15), null)
    return github.tracker.pullFrom(branch)
  }

  function mergeSome(share: number) {
    for (const pull of github.pulls) if (pull.state === 'open' && dice.chance(share)) github.merge(pull)
  }

  for (let count = 0; count < WATCHERS; count++)
    startWatcher(count > 0 && dice.chance(0.2) ? machines[0] : newMachine(), dice.pick([0, 0, dice.below(INTERVAL)]))
  for (let count = 0; count < ISSUES; count++)
    scheduler.after(dice.pick([0, dice.below(STORM / 2)]), () => github.file(dice.pick(TITLES)))

  return {
    scheduler,
    git,
    github,
    learned,
    machines,
    processes,
    crashes,
    log,
    events,
    mergeSome,
    /** Often only one watcher is left, so that the others cannot cover for one that is stuck. */
    endFaults() {
      faults.stop()
      const alive = processes.filter(({ dead }) => !dead)
      const survivor = dice.chance(0.5) && dice.pick(alive)
      for (const process of alive) process.dead = Boolean(survivor) && process !== survivor
      say(`The faults stop${survivor ? `, and only ${survivor.owner.id} is left` : ''}.`)
    },
  }
}
