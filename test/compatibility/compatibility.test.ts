import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { nextDue, readCeremonyRecord } from '../../src/runtime/ceremony/shared'
import { readUnavailable } from '../../src/runtime/unavailable'
import { publishMemory } from '../../src/runtime/watch/memory-branch'
import { readRecords } from '../../src/runtime/watch/record'
import { parseState } from '../../src/runtime/watch/state'
import { config, repo } from '../support/repo'
import { publicSurface } from '../support/surface'
import { FIXES, onGitHub, watcherIn } from '../support/watch'

// surface.txt only grows, and the files in stored/ never change: a new format version gets a new file beside the old.

const stored = (name: string) => readFileSync(join(import.meta.dirname, 'stored', name), 'utf8')
const TEAM = config(`{ casting: { allowlistUniverses: ['Lost'] }, agents: { dev: { role: 'Developer' } } }`)

test('every export, key, value and flag is still there, and a new one is added to the list on purpose', async () => {
  expect(await publicSurface()).toEqual(
    readFileSync(join(import.meta.dirname, 'surface.txt'), 'utf8')
      .trim()
      .split(/\r?\n/),
  )
})

test("a stored registry keeps its names, and a stored manifest still tells which files are build's", async () => {
  const project = repo({
    'squad.config.ts': TEAM,
    '.squad/casting/registry.json': stored('registry-1.json'),
    '.squad/manifest.json': stored('manifest-1.json'),
    '.squad/team.md': 'Changed',
  })
  expect((await project.json('cast')).agents.dev.name).toBe('Parker')
  expect((await project.squad('build')).stderr).toContain('.squad/team.md was edited since it was built')
})

test('a stored session, health file, watch state and list of models open whole', async () => {
  const [session, health] = ['session-1.json', 'health-1.json'].map(name => JSON.parse(stored(name)))
  const project = repo({
    'squad.config.ts': TEAM,
    [`.squad/sessions/${session.id}.json`]: stored('session-1.json'),
    [`.squad/state/health-${health.owner.id}.json`]: stored('health-1.json'),
    '.squad/state/models.json': stored('models-1.json'),
  })
  expect(await project.json('sessions', 'show')).toMatchObject({
    outcome: 'done',
    title: 'Totals are off',
    issue: 1,
    summary: 'Fixed.',
    files: ['a.txt'],
    gates: [{ gate: 'verify', passed: true }],
    commit: session.commit,
  })
  expect(await project.json('watch', '--health')).toMatchObject({
    running: false,
    pid: health.owner.pid,
    round: 1,
    issues: 2,
  })
  expect(parseState(stored('watch-state-1.json'), '')).toMatchObject({
    round: 1,
    signals: [expect.stringContaining('Needs a key.')],
  })
  expect(Object.keys(readUnavailable(project.root, 1_798_180_000_001))).toEqual(['gone-1'])
})

test('a stored export imports, with its cast, rules and memory', async () => {
  const project = repo({ 'team.json': stored('export-1.json') })
  expect((await project.squad('import', 'team.json')).code).toBe(0)
  expect((await project.json('route', 'The TOTAL is off')).agents).toEqual(['dev'])
  expect((await project.squad('context', 'Parker', 'cents')).stdout).toMatch(/Small diffs\.[^]*Use cents/)
})

test('stored records of the ledger open whole', async () => {
  const hub = await onGitHub(FIXES, { ceremonies: { planning: { schedule: '* * * * *' } } })
  const { ralph } = await watcherIn(hub.project)
  for (const [key, name] of [
    ['issues/1', 'delivered'],
    ['issues/2', 'handed-over'],
    ['ceremonies/planning', 'ceremony'],
    ['outbox', 'outbox'],
  ]) {
    await ralph.ledger.swap(key, undefined, JSON.parse(stored(`ledger-1/${name}.json`)))
  }
  expect([...(await readRecords(ralph)).values()]).toMatchObject([
    { pull: expect.any(Number), author: 'dev', runs: [{ outcome: 'done' }] },
    { attempts: 1, handover: { posted: true }, runs: [{ reason: 'Needs a key.' }] },
  ])
  const [planning] = ralph.team.squad.ceremonies
  expect(new Date(nextDue(planning, await readCeremonyRecord(ralph, planning))).toISOString()).toBe(
    '2026-12-25T07:44:00.000Z',
  )
  await publishMemory(ralph)
  expect(hub.origin.git('show', 'squad/memory:.squad/agents/dev/history.md')).toContain('Keys live in the vault.')
})
