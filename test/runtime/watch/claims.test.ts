import { describe, expect, test } from 'vitest'
import { LEASE_MS } from '../../../src/runtime/ledger/lease'
import { manualClock } from '../../fakes/clock'
import { onGitHub, WAITS, watcherIn } from '../../support/watch'

describe('claims', () => {
  async function sleeper() {
    const hub = await onGitHub(WAITS)
    await hub.file('Contested')
    const first = await watcherIn(hub.project)
    await first.begin()
    await expect.poll(hub.worked).toEqual([1])
    return { hub, first }
  }

  test('a live claim keeps others away; an expired one is taken over, and its old holder delivers nothing', async () => {
    const { hub, first } = await sleeper()
    const second = await watcherIn(hub.checkout(), manualClock())
    expect((await second.round()).results).toEqual([])
    second.clock.time += LEASE_MS + 1000
    await second.begin()
    await expect.poll(hub.worked).toEqual([1, 1])
    hub.agent.home.write('go', '')

    expect(await second.settle()).toMatchObject([{ status: 'delivered' }])
    expect(await first.settle()).toMatchObject([{ status: 'cancelled', reason: expect.stringContaining('taken over') }])
    expect(hub.origin.git('show', 'squad/issue-1:fix-1.txt')).toBe('turn 2')
    expect(await hub.pulls()).toHaveLength(1)
  })

  test('a laptop that wakes after hours renews a claim that nobody took, and goes on', async () => {
    const { hub, first } = await sleeper()
    first.clock.time += 50 * LEASE_MS
    await expect.poll(() => hub.record('issues/1').lease.expires).toBe(first.clock.time + LEASE_MS)
    hub.agent.home.write('go', '')
    expect(await first.settle()).toMatchObject([{ status: 'delivered' }])
    expect(hub.record('issues/1').lease).toBeUndefined()
  })
})

test('one standing pull request carries what undelivered runs learned, and folds what merged work decided', async () => {
  const hub = await onGitHub(
    `
    if (issue === '1') return reply({ outcome: 'declined', summary: 'By design.', learnings: ['The cache is shared.'] })
    write('a', 'a'); reply({ outcome: 'done', decisions: [{ title: 'Use cents', why: 'Rounding.' }] })`,
    { watch: { maxConcurrent: 2 } },
  )
  await hub.file('Declined')
  await hub.file('Delivered')
  const { round } = await watcherIn(hub.project)
  await round()
  await round()
  expect(hub.origin.git('show', 'squad/memory:.squad/agents/dev/history.md')).toContain('The cache is shared.')

  hub.origin.git('update-ref', 'refs/heads/main', 'squad/issue-2')
  await hub.github.api('PATCH', '/issues/2', { state: 'closed' })
  await round()
  expect(hub.origin.git('show', 'squad/memory:.squad/decisions.md')).toContain('Use cents')
  expect(hub.origin.git('diff', '--name-status', 'main', 'squad/memory').replace(/inbox\/.*/, 'inbox')).toBe(
    'M\t.squad/agents/dev/history.md\nM\t.squad/decisions.md\nD\t.squad/decisions/inbox',
  )
  expect((await hub.pulls()).filter(({ head }) => head.ref === 'squad/memory')).toHaveLength(1)
  expect(hub.record('outbox').pending).toEqual([])
})
