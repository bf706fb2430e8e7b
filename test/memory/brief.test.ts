import { symlinkSync } from 'node:fs'
import { expect, test } from 'vitest'
import { buildBrief } from '../../src/memory/brief'
import { recentDecisions, recordDecision } from '../../src/memory/decisions'
import { parseEntries } from '../../src/memory/entries'
import { folder, isWindows } from '../support/repo'
import { team } from '../support/team'
import { INBOX, LOG, NOW, oldDecisions } from './logs'

function brief(root: string, title: string, config = {}, options = {}) {
  const squad = team({ agents: { api: { role: 'Backend', charter: 'Keep the API small.' } }, ...config })
  return buildBrief({ root, squad, agent: squad.agents[0], task: { title }, ...options })
}

test('a 1.2 MB log gives a bounded brief with a relevant old decision and the newest', () => {
  const { root } = folder({
    [LOG]: `# Decisions\n\n${oldDecisions(300)}## Webhooks retry five times\n\n${oldDecisions(1800, 300)}### Tabs, not spaces\n`,
  })
  const { text, decisions } = brief(root, 'Fix the webhook retries')
  expect(text.length).toBeLessThanOrEqual(24_000)
  expect(text).toMatch(/Keep the API small[^]*Webhooks retry five times[^]*Tabs, not spaces/)
  expect(text).toContain(`${decisions.omitted.toLocaleString('en-US')} entries left out. Search \`${LOG}\``)
})

test.each([2000, 24_000])('huge parts share %i characters', maxChars => {
  const filler = 'lorem ipsum '.repeat(9000)
  const { root } = folder({
    [LOG]: `${filler} invoices round half up ${filler}`,
    '.squad/agents/api/history.md': `# History\n\n### Notes on tests\n\`\`\`\n${filler}\n\`\`\`\nThe last lesson`,
    '.squad/skills/invoices/SKILL.md': `Count in cents. ${filler}`,
  })
  const { text, skills } = brief(
    root,
    'Sum invoices',
    { agents: { api: { role: 'Backend', charter: `Be brief. ${filler}` } } },
    { maxChars },
  )
  expect(text.length).toBeLessThanOrEqual(maxChars)
  expect(skills).toEqual(['invoices'])
  for (const part of ['Be brief.', 'charter.md', 'SKILL.md', 'invoices round half up', 'Notes on tests'])
    expect(text).toContain(part)
})

test('a team that remembers nothing adds nothing', () => {
  const { root } = folder({ [LOG]: '# Decisions\n', '.squad/agents/api/history.md': '# History\n' })
  expect(brief(root, 'Anything', {}, { identity: false }).text).toBe('')
})

test('the inbox counts as part of the log and of the right history', () => {
  const { root } = folder({
    [`${INBOX}/a.md`]: 'Use UTC',
    [`${INBOX}/b.md`]: '<!-- history: api -->\n- Mine',
    [`${INBOX}/c.md`]: '<!-- history: qa -->\n- Theirs',
  })
  expect(brief(root, 'Anything', {}, { identity: false }).text).toBe(
    '## Team decisions\n\n### a\nUse UTC\n\n## Your history\n\n### b\n- Mine',
  )
})

test('an inbox file that opens with a top-level heading is one entry', () => {
  const entry = '# Use UTC\n\nIn the database.\n\nAnd in logs.'
  expect(recentDecisions(folder({ [`${INBOX}/a.md`]: entry }).root, 500)).toBe(`## Recent decisions\n\n${entry}`)
})

test('a replaced decision gives way to its replacement', async () => {
  const { root } = folder({ [LOG]: '### 2020-01-01: Use Mongo\nFor the ledger.\n' })
  await recordDecision(
    root,
    { title: 'Use Postgres', replaces: 'use mongo' },
    { by: 'Lead', time: NOW, scrubPii: false },
  )
  const { text } = brief(root, 'The ledger')
  expect(text).toContain('Use Postgres\n**By:** Lead\n**Replaces:** 2020-01-01: Use Mongo')
  expect(text).not.toContain('For the ledger')
})

test('the newest decision of a newest-first log is at its top', () => {
  const { root } = folder({
    [LOG]: '\uFEFF## 2026-03-01 Third\r\nc\r\n## 2026-02-01 Second\r\nb\r\n## 2026-01-01 First\r\na\r\n',
  })
  expect(recentDecisions(root, 30)).toBe('## Recent decisions\n\n## 2026-03-01 Third\nc')
})

test('sections and fenced headings are not entries, and an unclosed fence hides nothing', () => {
  const log =
    '# Decisions\n### 2026-01-01: A\n## Rationale\nx\n```\n### 2026-01-02: Example\n```\n###\u00A0B\n~~~\n# C\ny'
  expect(
    parseEntries(log)
      .filter(({ bare }) => !bare)
      .map(({ title }) => title),
  ).toEqual(['2026-01-01: A', 'B', 'C'])
})

test.skipIf(isWindows)('a link out of the project is not read into a brief', () => {
  const project = folder({ '.squad/team.md': '' })
  symlinkSync(folder({ 'private.md': 'Private' }).path('private.md'), project.path(LOG))
  expect(() => brief(project.root, 'Anything')).toThrow('leads out of the project')
})

test('a brief stops when nothing more is relevant', () => {
  const { root } = folder({
    [LOG]: `${oldDecisions(50)}### Webhooks\nWe set maxRetries to five.\n\n${oldDecisions(50, 50)}`,
  })
  const { text, decisions } = brief(root, 'Retry for some routine reason')
  expect(text).toMatch(/maxRetries to five[^]*Choice 99/)
  expect(decisions).toEqual({ shown: 2, omitted: 99 })
})

test('a short log is given whole, and one a little longer loses no entry', () => {
  expect(brief(folder({ [LOG]: oldDecisions(8) }).root, 'Anything').text).toContain(
    oldDecisions(8).replace(/ $/gm, '').trim(),
  )
  expect(brief(folder({ [LOG]: oldDecisions(20) }).root, 'Anything').decisions).toEqual({ shown: 20, omitted: 0 })
})

test('a long entry is cut to what was decided, and says if that is only proposed', () => {
  const entry = `# Ledger store\n**Date:** 2019-05-05\n**Status:** Proposed\n## Context\n${'Much has happened. '.repeat(600)}\n## Decision\nUse Postgres.\n## Rationale\nIt has transactions.`
  const { text } = brief(folder({ [LOG]: oldDecisions(30) + entry }).root, 'Move the ledger')
  expect(text).toMatch(/# Ledger store \(2019-05-05, Proposed\)[^]*Use Postgres\.[^]*It has transactions\./)
  expect(text.length).toBeLessThan(2000)
})
