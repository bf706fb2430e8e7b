import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { HOUR } from '../../src/text/duration'
import { FAULTS } from './faults'
import { findUnfinished, findWrongs } from './invariants'
import { createWorld, INTERVAL, STORM } from './world'

// The runtime has no port for these two.
vi.mock('../../src/io/owner', async original => {
  const { running } = await import('./scheduler')
  return { ...(await original<object>()), isAlive: owner => running.process.isAlive(owner) }
})
vi.mock('node:fs', async original => {
  const { running } = await import('./scheduler')
  const fs = await original<typeof import('node:fs')>()
  const faulty =
    write =>
    (...args) => (running.process?.beforeWrite(), write(...args))
  return { ...fs, writeFileSync: faulty(fs.writeFileSync), appendFileSync: faulty(fs.appendFileSync), fsyncSync() {} }
})

/** One seed, such as `17`, or a range, such as `1-5000`. `.ci/run` goes on to 200. */
const [first, last = first] = (process.env.SEEDS ?? '1-20').split('-').map(Number)

const COMMON = ['restart on the same machine', 'restart on another machine', 'conflict of steps', 'ceremony']

/** It takes a hundred seeds to be sure of these. */
const RARE = ['conflict with the base', 'plan taken further', 'dependency']

/** Longer than the 31 rounds that a failing issue sits out, and the pauses on top. */
const PATIENCE = 8 * HOUR

/** On a disk, replacing files takes half of the time. */
const SCRATCH = existsSync('/dev/shm') ? '/dev/shm' : tmpdir()

afterEach(() => void vi.unstubAllGlobals())

async function simulate(seed: number) {
  const root = mkdtempSync(join(SCRATCH, 'squadkit-simulation-'))
  onTestFinished(() => rmSync(root, { recursive: true, force: true }))
  const world = createWorld(seed, root)
  const { scheduler } = world
  vi.stubGlobal('setInterval', scheduler.setInterval)
  vi.stubGlobal('clearInterval', scheduler.clearInterval)
  await scheduler.run(STORM)
  world.endFaults()
  let unfinished: string[] = []
  // Two rounds more when all is done, in which nothing may begin again.
  for (let waited = 0, quiet = 0; quiet < 3 && waited < PATIENCE; waited += INTERVAL) {
    if (waited > 0) await scheduler.run(INTERVAL)
    world.mergeSome(1)
    unfinished = findUnfinished(world)
    quiet = unfinished.length > 0 ? 0 : quiet + 1
  }
  const violations = [...findWrongs(world), ...unfinished]
  rmSync(root, { recursive: true })
  return { ...world, violations }
}

test(
  'once the faults stop, no issue or memory entry is lost, nothing was posted twice, no claim is stuck, and delivered work leaves no litter',
  { timeout: 3000 * (last - first + 10) },
  async () => {
    const failures: string[] = []
    const seen = new Set<string>()
    for (let seed = first; seed <= last; seed++) {
      const { violations, events, log } = await simulate(seed)
      for (const event of events) seen.add(event)
      if (first === last) process.stdout.write(`${log.join('\n')}\n`)
      if (violations.length > 0)
        failures.push(`${violations.join('; ')}. Replay it, with its log: SEEDS=${seed} npx vitest run test/simulation`)
    }
    expect(failures.join('\n')).toBe('')
    const expected = first === last ? [] : [...FAULTS, ...COMMON, ...(last - first >= 99 ? RARE : [])]
    expect(
      expected.filter(event => !seen.has(event)),
      'what never occurred',
    ).toEqual([])
  },
)

test('a seed gives the same schedule again', async () => {
  const story = async () => (await simulate(7)).log.map(line => line.replace(/\b[\da-f]{6}\b/g, 'id'))
  expect(await story()).toEqual(await story())
})
