import { lutimesSync, readFileSync, symlinkSync, utimesSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { nap } from '../../src/memory/nap'
import { recall } from '../../src/memory/recall'
import { DAY } from '../../src/text/duration'
import { config, folder, isWindows, repo, start } from '../support/repo'
import { team } from '../support/team'
import { ARCHIVE, INBOX, LOG, NOW, oldDecisions } from './logs'

const squad = team({ agents: { api: { role: 'Backend' } } })
const HISTORY = '.squad/agents/api/history.md'

test('nap loses nothing, whatever the log holds', async () => {
  const eager = {
    ...squad,
    memory: { ...squad.memory, nap: { decisionsBytes: 20, decisionsDays: 30, historyBytes: 20, historyEntries: 1 } },
  }
  const line = fc.constantFrom(
    '### 2020-01-01: Old',
    '## 2026-05-30 New',
    '# Title',
    '#### Undated',
    '## Why',
    '```',
    '- note',
    'caf\xE9 \xFF',
    '',
    '\uD800\u0A0A',
  )
  const lines = fc.array(fc.tuple(line, fc.constantFrom('\n', '\r\n', '\r')), {
    minLength: 8,
    maxLength: 40,
    size: 'max',
  })
  let trimmed = 0
  await fc.assert(
    fc.asyncProperty(
      lines,
      fc.constantFrom('utf8', 'latin1', 'utf16le'),
      fc.boolean(),
      fc.constantFrom(LOG, HISTORY),
      async (parts, encoding, marked, path) => {
        const mark = Buffer.from(encoding === 'utf16le' || (marked && encoding === 'utf8') ? '\uFEFF' : '', encoding)
        const before = Buffer.concat([mark, Buffer.from(parts.flat().join(''), encoding)])
        const project = folder({ [path]: before })
        const { archived } = await nap(project.root, eager, { now: NOW })
        trimmed += archived.length
        const after = [path, ...archived.map(({ archive }) => archive)].map(file => readFileSync(project.path(file)))
        const linesOf = (bytes: Buffer) =>
          bytes
            .subarray(mark.length)
            .toString(encoding === 'utf16le' ? encoding : 'latin1')
            .split(/(?<=\n|\r(?![\r\n]))/)
            .filter(Boolean)
        expect(after.flatMap(linesOf).sort()).toEqual(linesOf(before).sort())
      },
    ),
    { numRuns: 50 },
  )
  expect(trimmed).toBeGreaterThan(30)
})

test('a dry run writes nothing, and reports what the nap then does', async () => {
  const project = repo({
    [LOG]: `# Decisions\n\n${oldDecisions(50)}### 2026-05-30: Recent\nYes\n`,
    [HISTORY]: oldDecisions(30),
    [`${INBOX}/a.md`]: '### Fresh\nYes',
  })
  const before = project.snapshot()
  const preview = await nap(project.root, squad, { now: NOW, deep: true, dryRun: true })
  expect(project.snapshot()).toEqual(before)
  expect(await nap(project.root, squad, { now: NOW, deep: true })).toEqual(preview)
  expect(project.read(LOG)).toBe('# Decisions\n\n### 2026-05-30: Recent\nYes\n\n### Fresh\nYes\n')
  expect(project.read(HISTORY)).toBe(oldDecisions(3, 27))
})

// Under Wine, two plain appends at once can overwrite each other.
test.skipIf(process.env.WINEPREFIX)('nothing is lost while a process appends without the lock', async () => {
  const project = repo({ [LOG]: oldDecisions(2000) })
  const script = `const fs = require('fs'); let n = 0
    while (!fs.existsSync('stop')) { fs.appendFileSync('${LOG}', '### 2026-05-30: Late ' + n + '\\nx\\n'); if (++n === 1) fs.writeSync(1, 'started '); Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2) }
    fs.writeSync(1, String(n))`
  const writer = start(process.execPath, ['-e', script], { cwd: project.root })
  await expect.poll(() => writer.seen.stdout).toContain('started')
  expect((await nap(project.root, squad, { now: NOW })).archived).toHaveLength(1)
  project.write('stop', '')
  const written = Number((await writer.done).stdout.split(' ')[1])
  expect(project.read(LOG).match(/Late \d+\nx\n/g)).toHaveLength(written)
})

test.skipIf(isWindows)('cleanup deletes old scratch, archives old logs, and follows no link', async () => {
  const outside = folder({ 'keep.txt': 'Keep' })
  const project = folder({
    '.squad/scratch/old/a': '',
    '.squad/scratch/busy/a': '',
    '.squad/log/old.md': '# Run\nThe quokka failed',
    '.squad/log/new.md': '',
  })
  symlinkSync(outside.root, project.path('.squad/scratch/link'))
  lutimesSync(project.path('.squad/scratch/link'), 1, 1)
  for (const path of ['scratch/old/a', 'scratch/old', 'scratch/busy', 'log/old.md'])
    utimesSync(project.path(`.squad/${path}`), 1, 1)
  await nap(project.root, squad, { now: Date.now() })
  expect([project.list('.squad/scratch'), project.list('.squad/log'), outside.list('.')]).toEqual([
    ['busy'],
    ['archive', 'new.md'],
    ['keep.txt'],
  ])
  expect(recall(project.root, squad, 'quokka', 5).results).toMatchObject([
    { kind: 'log', archived: true, excerpt: 'The quokka failed' },
  ])
})

test('a log is not trimmed into an archive that git ignores', async () => {
  const project = repo({ [LOG]: oldDecisions(50), '.gitignore': 'archive/\n' })
  expect((await nap(project.root, squad, { now: NOW })).refused).toMatchObject([
    { path: LOG, reason: expect.stringContaining('git ignores') },
  ])
  expect([project.read(LOG), project.list(ARCHIVE)]).toEqual([oldDecisions(50), []])
})

test("the config's thresholds and --deep decide what the command archives", async () => {
  const recent = `### ${new Date(Date.now() - 10 * DAY).toISOString().slice(0, 10)}: Ten days old\nYes\n`
  const files = { [LOG]: `${recent}\n### Newest\nYes\n`, [HISTORY]: oldDecisions(12) }
  const archived = async (thresholds: object, ...flags: string[]) => {
    const project = repo({
      'squad.config.ts': config(JSON.stringify({ agents: { api: { role: 'Backend' } }, memory: { nap: thresholds } })),
      ...files,
    })
    const report = await project.json('nap', ...flags)
    return Object.fromEntries(report.archived.map(({ path, entries }) => [path, entries]))
  }
  expect(await archived({ decisionsDays: 5, historyEntries: 10 })).toEqual({})
  expect(await archived({ decisionsBytes: 0, historyBytes: 0, historyEntries: 10 })).toEqual({ [HISTORY]: 2 })
  expect(
    await archived({ decisionsBytes: 0, decisionsDays: 5, historyBytes: 0, historyEntries: 10 }, '--deep'),
  ).toEqual({ [LOG]: 1, [HISTORY]: 6 })
})
