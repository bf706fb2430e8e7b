import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { AGENTS, repoWithAgent } from '../support/agent'
import { fieldsFrom } from '../support/fields'
import { follow } from '../support/guide'
import { config, isWindows, repo } from '../support/repo'
import { startUi } from '../support/ui'
import { FIXES, onAzure, onGitHub } from '../support/watch'

// What came with 0.2.0: plans, steering, presets, the status, and a ledger on a branch.

const stored = (name: string) => readFileSync(join(import.meta.dirname, 'stored', name), 'utf8')

test.skipIf(isWindows)('the guide to upgrading brings a team that 0.1.0 built up to date', async () => {
  const project = repo(JSON.parse(stored('team-0.1.0.json')))
  const cast = project.read('.squad/casting/registry.json')
  expect(await project.json('build', '--check')).toMatchObject({ ok: false })
  await follow('upgrading', project)
  expect(await project.json('build', '--check')).toMatchObject({ ok: true })
  expect(project.read('.squad/casting/registry.json')).toBe(cast)
})

test('a stored plan opens whole, with the briefs that it sent', async () => {
  const { id } = JSON.parse(stored('session-plan-1.json'))
  const project = repo({
    'squad.config.ts': config(JSON.stringify({ agents: AGENTS })),
    [`.squad/sessions/${id}.json`]: stored('session-plan-1.json'),
    [`.squad/sessions/briefs/${id}.jsonl`]: stored('briefs-1.jsonl'),
  })
  project.commit()
  expect((await project.json('sessions', 'show')).steps).toMatchObject([
    { id: 'a', agent: 'dev', state: 'done', files: ['dev.txt'] },
    { id: 'b', agent: 'qa', state: 'failed', after: ['a'] },
  ])
  expect((await (await startUi(project)).view('run', { id })).briefs).toMatchObject([
    { purpose: 'plan', text: expect.stringContaining('Add refunds') },
    { purpose: 'work', step: 'a' },
    { purpose: 'work', step: 'b' },
  ])
})

test('a stored entry of the branch squad/ledger opens whole', async () => {
  const hub = await onAzure()
  await hub.file('Add refunds', { labels: ['squad', 'status:blocked'] })
  const ledger = repo({ 'issues/1.json': stored('ledger-1/branch-entry.json') })
  ledger.commit()
  ledger.git('push', '--quiet', hub.origin.root, 'main:squad/ledger')
  expect((await hub.project.json('status')).needsYou).toMatchObject([
    { issue: 1, title: 'Add refunds', reason: expect.stringContaining('Needs a key.') },
  ])
})

test('commands that plan, steer and compare', async () => {
  const steps = `[{ id: 'a', agent: 'dev', task: 'Add it' }, { id: 'b', agent: 'qa', task: 'Test it', after: ['a'] }]`
  const { project } = await repoWithAgent(
    `if (task === 'plan') return reply({ steps: ${steps} }); write(agent + '.txt', 'Done.'); reply({ outcome: 'done', summary: 'Done.' })`,
    { routing: { fallback: 'best-fit' } },
  )
  const planned = await fieldsFrom(
    project,
    ['route', 'The test is flaky'],
    ['run', '--team', '--dry-run', 'Add refunds'],
    ['run', '--team', 'Add refunds'],
    ['sessions', 'diff'],
    ['sessions', 'apply'],
    ['decide', 'Use cents', '--by', 'dev', '--rule'],
    ['preset', 'new', 'ours'],
  )
  const { id } = await project.json('run', 'Fix the total')
  const discarded = (await fieldsFrom(project, ['sessions', 'discard', id])).replaceAll(` ${id}`, '')
  project.edit('squad.config.ts', '"fallback"', '"rules":[{"pattern":"total","agents":["lead"]}],"fallback"')
  const compared = await fieldsFrom(project, ['diff'])
  expect(await project.json('diff')).not.toHaveProperty('detail')
  await expect(planned + discarded + compared).toMatchFileSnapshot('json/teams.txt')
})

test('the status', async () => {
  const hub = await onGitHub(`if (issue === '2') return reply({ outcome: 'blocked', summary: 'Which?' }); ${FIXES}`, {
    watch: { maxConcurrent: 2 },
  })
  for (const title of ['One', 'Two']) await hub.file(title)
  await hub.file('Three', { body: 'Depends on #2' })
  const fields = await fieldsFrom(hub.project, ['watch', '--once'], ['status'])
  await expect(fields.replace(/^watch --once \.(?!waiting).*\n/gm, '')).toMatchFileSnapshot('json/status.txt')
})
