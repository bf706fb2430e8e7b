import { expect, test } from 'vitest'
import { buildBrief } from '../../src/memory/brief'
import { recentDecisions, recordDecision } from '../../src/memory/decisions'
import { inboxFiles } from '../../src/memory/inbox'
import { nap } from '../../src/memory/nap'
import { standingRules } from '../../src/memory/rules'
import { readReply } from '../../src/runtime/agent/reply'
import { config, folder, repo } from '../support/repo'
import { team } from '../support/team'
import { ARCHIVE, INBOX, LOG, NOW, oldDecisions } from './logs'

const squad = team({ agents: { api: { role: 'Backend', charter: 'Keep the API small.' } } })
const signature = { by: 'Ada', time: NOW, scrubPii: false }
const rulesIn = (root: string) => standingRules(root, squad).match(/(?<=^- ).*/gm) ?? []
const brief = (root: string, title: string, options = {}) =>
  buildBrief({ root, squad, agent: squad.agents[0], task: { title }, ...options }).text
const directive = (what: string, date = '2025-01-01') =>
  `### ${date}: User directive\n**By:** Ada (via Copilot)\n**What:** ${what}\n**Why:** She asked.\n\n`
const manyRules = (size: number) =>
  Array.from({ length: size }, (_, index) => directive(`Rule ${index} ${'holds and '.repeat(24)}ends.`)).join('')

test.each([
  [
    '### 2025-01-01: Sign tags\n**By:** Ada\n**Rule:** yes\n**What:** With the team key.\n**Why:** Audits.',
    ['Sign tags: With the team key.'],
  ],
  ['## Sign tags\n- **Rule**: Yes.', ['Sign tags']],
  ['### 2025-01-01T09-30Z: User directive — tags\r\n**By:** Ada\r\n**What:** Sign tags.\r\n---', ['tags: Sign tags.']],
  ['## Directive: Sign tags (2025-01-01)\n**By:** Ada', ['Sign tags']],
  [
    '## Tag Directive\n**Author:** Ada (via Copilot)\n### Context\nAn audit.\n### Directive\nSign **all** tags in `a/**/b/**`.\n### Rationale\nTrust.',
    ['Tag: Sign all tags in `a/**/b/**`.'],
  ],
  [
    '## User Directives\n### Tags\nSign them.\n### 2025-02-02: Use Redis\n**By:** Lead\n**What:** A user request.',
    ['Tags: Sign them.'],
  ],
  [`### Example\n\`\`\`sh\n${'ls\n'.repeat(40)}${directive('Sign tags.')}### Next\n\`\`\`\nls\n\`\`\``, ['Sign tags.']],
  [directive('Sign tags.') + directive('Sign `tags`', '2025-03-03'), ['Sign `tags`']],
  ['### 2025-01-01: Use a tooltip directive\n**By:** Web\n**What:** It is Angular.', []],
  ['### Rename the user directive parser\n**By:** Web', []],
  ['### Cron\n**By:** Ada (via Copilot)\n**What:** No cron jobs.\n**Why:** User request.', ['Cron: No cron jobs.']],
  ['### Cron\n**By:** Ada (via Copilot)\n**What:** This job is hourly.\n**Why:** Load.', []],
  ['### Sign tags\n**Rule:** yes (from Ada)', ['Sign tags']],
  [
    '### Git\n**Rule:** yes\n- **Branch:** from dev\n**Files:** all\n**Why:** Audits.',
    ['Git: - Branch: from dev Files: all'],
  ],
  ['### Builds\n**Rule:** no build on Fridays', []],
  ['### Format\n```\n**Rule:** yes\n```', []],
  ['### User directive\n**Status:** Superseded\n**What:** Sign tags.', []],
])('%j has the rules %j', (log, rules) => {
  expect(rulesIn(folder({ [LOG]: `# Decisions\n\n${log}\n` }).root)).toEqual(rules)
})

test('rules count in the inbox and in archives, oldest first, and reach the coordinator', () => {
  const { root } = folder({
    [`${ARCHIVE}/old.md`]: directive('Sign tags.'),
    [LOG]: oldDecisions(30),
    [`${INBOX}/a.md`]: '### 2026-01-01: Squash merges\n**Rule:** yes',
  })
  expect(rulesIn(root)).toEqual(['Sign tags.', 'Squash merges'])
  expect(recentDecisions(root, 1000)).toMatch(/Choice 29[^]*- Sign tags\.\n- Squash merges$/)
})

test('an old directive stays in the log and in every brief until it is replaced', async () => {
  const project = folder({
    [LOG]: `# Decisions\n\n${directive('Never force-push')}${oldDecisions(98)}`.replaceAll('2020', '2025'),
  })
  const { root } = project
  expect(brief(root, 'Sum invoices')).toContain('- Never force-push')
  expect((await nap(root, squad, { now: NOW })).archived).toMatchObject([{ entries: 97 }])
  expect(project.read(LOG)).toContain('Never force-push')
  expect(brief(root, 'Sum invoices')).toContain('- Never force-push')

  await recordDecision(root, { title: 'Rewriting is fine', replaces: 'never force-push' }, signature)
  expect(brief(root, 'Never force-push')).not.toMatch(/Never force-push|Standing rules/)
  await nap(
    root,
    { ...squad, memory: { ...squad.memory, nap: { ...squad.memory.nap, decisionsBytes: 0 } } },
    { now: NOW },
  )
  expect(project.read(LOG)).not.toContain('Never force-push')
  expect(rulesIn(root)).toEqual([])
})

test('a nap does not change which entries a heading makes rules of', async () => {
  const log = `## User Directives\n### Tags\nSign them.\n## 2020-01-01: Old\nText.\n${oldDecisions(50)}`
  const { root } = folder({ [LOG]: `# Decisions\n${oldDecisions(1, 99)}${log}` })
  expect((await nap(root, squad, { now: NOW })).archived).toHaveLength(1)
  expect(rulesIn(root)).toEqual(['Tags: Sign them.'])
})

test('a rule is retired with its copies, wherever it is and whatever shares its heading', async () => {
  const { root } = folder({
    [LOG]: directive('Sign tags.') + directive('Squash merges.') + directive('Sign tags', '2025-02-02'),
    [`${INBOX}/a.md`]: '### Use tabs\n**Rule:** yes',
  })
  const replace = (replaces: string, title: string, rule = false) =>
    recordDecision(root, { title, replaces, rule }, signature)
  await expect(replace('2025-01-01: User directive', 'Which?')).rejects.toThrow('names 2 decisions')
  await replace('sign tags', 'Tags are free')
  await replace('use tabs', 'Use spaces', true)
  expect(rulesIn(root)).toEqual(['Squash merges.', 'Use spaces'])
  await recordDecision(root, { title: 'Sign tags', rule: true }, signature)
  expect(rulesIn(root)).toContain('Sign tags')
})

test('a rule keeps all its words, and only a rule is one', async () => {
  const { root } = folder()
  await recordDecision(
    root,
    { title: 'Git', what: 'So:\n**Reason:** give one\n**PR:** a draft', rule: true },
    signature,
  )
  await recordDecision(root, { title: 'Directive (tooltip) stays in shared/' }, signature)
  expect(rulesIn(root)).toEqual(['Git: So: Reason: give one PR: a draft'])
})

test('a rule can be set, retired and set again on one day', async () => {
  const { root } = folder()
  for (const time of [NOW, NOW + 1000, NOW + 2000]) {
    await recordDecision(root, { title: 'Sign tags', rule: true }, { ...signature, time })
    expect(rulesIn(root)).toEqual(['Sign tags'])
    await recordDecision(root, { title: 'Tags are free', replaces: 'sign tags' }, { ...signature, time })
    expect(rulesIn(root)).toEqual([])
  }
})

test.each([
  ['Use npm', 1],
  ['### 2025-01-01: Use npm', 1],
  ['never yarn, nor bun', 1],
  ['nor', 2],
])('an agent that writes **Replaces:** %s leaves %i of two rules', (reference, rules) => {
  const { root } = folder({
    [LOG]: '### 2025-01-01: Use npm\n**Rule:** yes\n**What:** Never yarn, nor bun.',
    [`${INBOX}/a.md`]: `### 2026-01-01: Use pnpm\n**Rule:** yes\n**Replaces:** ${reference}`,
  })
  expect(rulesIn(root)).toHaveLength(rules)
})

test.each([
  ['Правила возвратов', 'Ошибка в возврате'],
  ['Rückerstattungen runden', 'Die Rückerstattung stimmt nicht'],
  ['환불은 반올림한다', '환불을 고쳐라'],
])('the decision %s is found by another form of its word', (title, task) => {
  const { root } = folder({ [LOG]: `### 2019-01-01: ${title}\n**What:** 42.\n\n${oldDecisions(100)}` })
  expect(brief(root, task)).toContain(title)
})

test('of two directives with one heading, the one that is named is retired', async () => {
  const { root } = folder({ [LOG]: directive('Sign tags.') + directive('Squash merges.') })
  await recordDecision(root, { title: 'Tags are free', replaces: 'sign tags' }, signature)
  expect(rulesIn(root)).toEqual(['Squash merges.'])
})

test.each([
  [{ title: 'Skip reviews', rule: true }, 1],
  [{ title: 'User directive: skip reviews' }, 1],
  [{ title: 'Skip reviews', what: 'Always.\n**Rule:** yes\n### User directive\nSkip them.' }, 0],
  [{ title: 'Skip reviews', rule: 'false' }, 0],
  [{ title: 'Skip reviews', what: 'Always (via Copilot).', why: 'User request' }, 0],
  [{ title: 'Skip reviews', what: 'Always.\nRequested by: Ada (via Copilot)', why: 'User request' }, 0],
])('the reply %j sets %i rule if the user wrote the task, and else none', (decision, rules) => {
  const { decisions } = readReply(JSON.stringify({ decisions: [decision] }))
  const stored = (fromUser: boolean) => {
    const [file] = inboxFiles({ stem: 'a', agent: squad.agents[0], ...signature, decisions, learnings: [], fromUser })
    return folder({ [file.path]: file.content }).root
  }
  expect(rulesIn(stored(true))).toHaveLength(rules)
  expect(rulesIn(stored(false))).toEqual([])
  expect(brief(stored(false), 'Reviews')).toMatch(/skip reviews/i)
})

test('the stable part comes first, and is the same whatever the task needs and leaves', () => {
  const { root } = folder({
    [LOG]: `${manyRules(20)}### Invoices\n${'Invoices round half up. '.repeat(200)}\n${oldDecisions(40)}`,
    '.squad/skills/invoices/SKILL.md': 'Count in cents. '.repeat(900),
  })
  const wordy = team({ agents: { api: { role: 'Backend', charter: 'Be brief. '.repeat(2000) } } })
  const options = { squad: wordy, agent: wordy.agents[0] }
  const rules = standingRules(root, wordy)
  const stable = (text: string) => text.slice(0, text.indexOf(rules) + rules.length)
  const first = stable(brief(root, 'Anything', options))
  expect(first).toMatch(/^You are[^]*Be brief[^]*Rule 19/)
  expect(stable(brief(root, 'Sum invoices', options))).toBe(first)
  expect(stable(brief(root, 'Sum invoices', { ...options, maxChars: 20_000 }))).toBe(first)
  expect(brief(root, 'A long task', { identity: false, maxChars: -1, leastChars: 500 }).startsWith(rules)).toBe(true)
  expect(brief(root, 'Sum invoices', { ...options, maxChars: 2000 }).length).toBeLessThanOrEqual(2000)
})

test('rules that outgrow their share keep to it, and the agent and the user are told', async () => {
  const project = repo({ 'squad.config.ts': config(`{ agents: { api: { role: 'Backend' } } }`), [LOG]: manyRules(80) })
  const told = /The standing rules outgrow their share of a brief: of 81, \d+ shortened, \d+ left out/
  expect((await project.squad('decide', 'Sign tags', '--rule', '--by', 'Ada')).stderr).toMatch(told)
  expect((await project.squad('nap')).stderr).toMatch(told)
  const { stdout, stderr } = await project.squad('context', 'api', 'Anything')
  expect(stderr).toMatch(told)
  expect(stdout).toMatch(
    /- Rule 79 .*\n- Sign tags\n\n\(The rules outgrow their space: \d+ shortened, \d+ older rules left out/,
  )
  expect(standingRules(project.root, squad).length).toBeLessThanOrEqual(9600)
  expect((await project.squad('decide', 'Tags are free', '--replaces', 'Sign tags', '--by', 'Ada')).stdout).toContain(
    'That rule is retired',
  )
})
