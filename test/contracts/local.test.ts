import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { systemClock } from '../../src/adapters/clock'
import { createShell } from '../../src/adapters/process/shell'
import { createStateStore } from '../../src/adapters/state-store'
import { newOwner } from '../../src/io/owner'
import { freshState } from '../../src/runtime/watch/state'
import { DAY } from '../../src/text/duration'
import { fakeShell } from '../fakes/agents'
import { manualClock } from '../fakes/clock'
import { fakeStateStore } from '../fakes/state'
import { folder, repo } from '../support/repo'

// The small ports: what a process has on its own machine.

describe.each(
  Object.entries({
    fake: () =>
      fakeShell(async (command, cwd, signal) => {
        if (command.startsWith('sleep')) await once(signal, 'abort')
        return existsSync(join(cwd, command.split(' ').at(-1)))
      }),
    real: () => createShell(newOwner()),
  }),
)('the %s shell', (_, create) => {
  test('runs in the folder that it is given, and a failure has something to show', async () => {
    const [shell, { root }, { signal }] = [create(), folder({ here: '' }), new AbortController()]
    expect((await shell.run('test -f here', root, signal)).ok).toBe(true)
    expect(await shell.run('test -f missing', root, signal)).toMatchObject({
      ok: false,
      output: expect.stringMatching(/\w/),
    })
  })

  test('an abort ends the command, which has then not passed', async () => {
    const controller = new AbortController()
    const result = create().run('sleep 300; test -f here', folder({ here: '' }).root, controller.signal)
    controller.abort()
    expect((await result).ok).toBe(false)
  })
})

describe.each(Object.entries({ fake: manualClock(), real: systemClock }))('the %s clock', (_, clock) => {
  test('moves on with a sleep, which an abort ends without an error', async () => {
    const before = clock.now()
    await clock.sleep(5)
    expect(clock.now()).toBeGreaterThan(before)
    await expect(clock.sleep(DAY, AbortSignal.abort())).resolves.toBeUndefined()
  })
})

describe.each([
  ['fake', fakeStateStore],
  ...['local', 'orphan', 'two-layer', 'external'].map(backend => [
    backend,
    () =>
      createStateStore(
        repo().root,
        () => backend,
        () => {},
      ),
  ]),
])('the %s state store', (_, create) => {
  test('is empty at first, and then gives what was saved last', async () => {
    const store = create()
    expect(await store.load()).toBeUndefined()
    const state = { ...freshState(), round: 1, signals: ['#1 failed'] }
    await store.save(state)
    await store.save(Object.assign(state, { round: 2, savedAt: 1 }))
    state.round = 3
    expect(await store.load()).toEqual({ ...state, round: 2 })
  })
})
