import { expect, test } from 'vitest'
import { CLI, config, KILLED, repo, start } from '../support/repo'
import { ARCHIVE, LOG, oldDecisions } from './logs'

function project(files = {}) {
  return repo({ 'squad.config.ts': config(`{ agents: { api: { role: 'Backend', name: 'Gateway' } } }`), ...files })
}

test('20 processes that decide at once leave 20 whole entries', async () => {
  const team = project()
  const results = await Promise.all(
    Array.from({ length: 20 }, (_, index) =>
      team.spawn('decide', `Choice ${index}`, '--by', 'API', '--why', `Reason ${index}`),
    ),
  )
  expect(results.map(({ code }) => code)).toEqual(Array(20).fill(0))
  expect(team.read(LOG)).toMatch(
    /^# Decisions\n(?:\n### [\d-]+: Choice (\d+)\n\*\*By:\*\* Gateway\n\*\*Why:\*\* Reason \1\n){20}$/,
  )
})

test.each(['before', 'after'])(
  'a nap that is killed just %s it trims loses nothing, and frees its lock',
  async moment => {
    const team = project({
      [LOG]: oldDecisions(50),
      'kill.cjs': `const fs = require('fs'), rename = fs.renameSync
      fs.renameSync = (from, to) => {
        if (!to.endsWith('decisions.md')) return rename(from, to)
        if (${moment === 'after'}) { fs.appendFileSync(to, '### Late\\n'); rename(from, to) }
        process.kill(process.pid, 'SIGKILL')
      }
      require('module').syncBuiltinESMExports()`,
    })
    expect((await start(process.execPath, ['--require', './kill.cjs', CLI, 'nap'], { cwd: team.root }).done).code).toBe(
      KILLED,
    )
    expect(team.list(ARCHIVE)).toHaveLength(1)
    expect((await team.squad('nap')).code).toBe(0)
    const stored = [...team.list(ARCHIVE).map(name => team.read(`${ARCHIVE}/${name}`)), team.read(LOG)].join('')
    expect(stored).toBe(oldDecisions(50) + (moment === 'after' ? '### Late\n' : ''))
  },
)

test('a decision is redacted, recalled and briefed', async () => {
  const team = project({
    '.squad/decisions/decisions.md': '## Ledger in Mongo\nIt was at hand.\n',
    '.squad/ceremonies/retro.md': '# Retro\nThe ledgers are slow.',
  })
  const decided = await team.json(
    'decide',
    'Use Postgres',
    '--by',
    'The owner',
    '--what',
    'postgres://app:hunter2@db/app',
    '--replaces',
    'mongo',
  )
  expect(decided).toMatchObject({ member: null, redacted: true, replaces: 'Ledger in Mongo' })
  expect(team.read(LOG)).not.toContain('hunter2')
  const [{ results }, brief] = await Promise.all([
    team.json('recall', 'ledger'),
    team.json('context', 'gateway', 'The ledger'),
  ])
  expect(results[0]).toMatchObject({ title: 'Ledger in Mongo', replacedBy: expect.stringContaining('Use Postgres') })
  expect(results.map(({ kind }) => kind)).toContain('minutes')
  expect(brief).toMatchObject({
    agent: 'api',
    text: expect.stringContaining('**By:** The owner'),
    decisions: { shown: 1, omitted: 1 },
  })
})

test.each([
  [['decide', ' ', '--by', 'api'], 2, 'The title is empty'],
  [['decide', 'New', '--by', 'api', '--replaces', 'Nothing'], 1, 'No decision is titled "Nothing"'],
  [['context', 'apo', 'Task'], 1, 'Did you mean "api"?'],
  [['recall', 'x', '--limit', '0'], 2, 'whole number'],
])('%j is refused', async (args, code, message) => {
  const team = project()
  expect(await team.squad(...args)).toMatchObject({ code, stderr: expect.stringContaining(message) })
  expect(team.exists(LOG)).toBe(false)
})
