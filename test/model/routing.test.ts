import { describe, expect, test } from 'vitest'
import { routeTask } from '../../src/model/routing'
import { hasPhrase, toWords } from '../../src/text/phrases'
import { team } from '../support/team'

const agents = {
  a: { role: 'A' },
  b: { role: 'B', name: '🔧 Parker', owns: ['packages/b'] },
  c: { role: 'C' },
  off: { role: 'D', status: 'inactive' },
}
const route = (routing, task) => routeTask(team({ agents, humans: { pat: { role: 'Owner' } }, routing }), task)

describe('patterns', () => {
  test.each([
    ['ui', 'Fix the UI.'],
    ['test', 'Tests fail'],
    ['tests', 'one test'],
    ['query', 'slow queries'],
    ['caches', 'the cache'],
    ['status', 'two statuses'],
    ['dark-mode', 'Dark mode'],
    ['dark mode', 'dark-mode'],
    ['auth*', 'authentication'],
    ['*auth*', 'OAuth login'],
    ['fix.*bug', 'fix the old bugs'],
    ['fix * bug', 'fix that bug'],
    ['c++', 'a C++ port'],
    ['c#', 'In C#.'],
    ['ci/cd', 'the CI/CD job'],
    ['größe', 'GRÖßE'],
    ['数据库', '修复数据库错误'],
    ['api', '**api**'],
    ['*', 'anything'],
  ])('"%s" matches "%s"', (phrase, text) => {
    expect(hasPhrase(phrase, toWords(text))).toBe(true)
  })

  test.each([
    ['ui', 'build'],
    ['api', 'rapid'],
    ['auth*', 'OAuth'],
    ['c++', 'plan c'],
    ['c', 'C#'],
    ['io', 'iOS'],
    ['new', 'news'],
    ['fix.*bug', 'bug fix'],
    ['not', 'notes'],
    ['*a*a*a*a*a*a*a*a*b', 'a'.repeat(60_000)],
  ])('"%s" does not match', (phrase, text) => {
    expect(hasPhrase(phrase, toWords(text))).toBe(false)
  })

  test('a global RegExp gives the same answer each time', () => {
    const squad = team({ agents, routing: { rules: [{ pattern: /lexer/g, agents: ['a'] }] } })
    expect([1, 2].map(() => routeTask(squad, { title: 'lexer' }).agents)).toEqual([['a'], ['a']])
  })
})

describe('the time limit', () => {
  test("leaves room for a glob with many stars, against an outsider's paths", () => {
    const squad = team({ agents: { db: { role: 'Data', owns: ['**/*-*-*-*-*.sql'] } } })
    const body = `a/${'a-'.repeat(140)}a `.repeat(200)
    expect(routeTask(squad, { title: 'x', body }).by).toBe('fallback')
    expect(routeTask(squad, { title: 'x', body: `${body} db/2026-01-02-add-users.sql` }).agents).toEqual(['db'])
  })

  test('is one for all the rules, is spent once, and leaves the choice to a person', () => {
    let tries = 0
    class Slow extends RegExp {
      override [Symbol.search](text: string) {
        tries++
        return super[Symbol.search](text)
      }
    }
    const squad = team({ agents, routing: { rules: [{ pattern: 'fix', agents: ['c'] }], defaultAgent: 'c' } })
    const [rule] = squad.routing.rules
    squad.routing.rules.push(...Array.from({ length: 40 }, () => ({ ...rule, pattern: new Slow('(a+)+$') })))
    const title = `Fix ${'a'.repeat(80)}!`
    const reason = 'matching ran past its time limit of 1 s, at the rule for /(a+)+$/'

    expect(routeTask(squad, { title })).toEqual({ agents: [], sure: false, reason, tier: 'standard', by: 'timeout' })
    expect(routeTask(squad, { title, labels: ['squad:b'] })).toMatchObject({
      agents: ['b'],
      reason: expect.stringContaining(reason),
    })
    expect(tries).toBe(1)
    expect(routeTask(squad, { title: 'Fix it' }).agents).toEqual(['c'])
  })
})

describe('a task that opens by addressing a member', () => {
  const named = { api: 'Bo', ui: 'Link', qa: '🧪 River Tam', ops: '山田太郎', db: 'Zoë', doc: 'Dr. No, PhD' }
  const squad = team({
    agents: {
      ...Object.fromEntries(Object.entries(named).map(([id, name]) => [id, { role: 'Dev', name }])),
      lead: { role: 'Lead' },
      old: { role: 'Dev', name: 'Book', status: 'retired' },
    },
    humans: { pat: { role: 'Owner', github: 'pat-k' } },
    routing: {
      rules: [
        { pattern: 'login', agents: ['db', 'qa'], priority: 1, tier: 'full' },
        { labels: ['flaky'], agents: ['qa'] },
      ],
      defaultAgent: 'lead',
    },
  })

  test.each([
    ['Bo, fix the login', 'api'],
    ['bo: fix the login', 'api'],
    ['Hey Bo — fix the login', 'api'],
    ['Bo! Fix the login', 'api'],
    ['Bo please fix the login', 'api'],
    ['Hey Bo can you fix the login', 'api'],
    ['**Bo**, fix the login', 'api'],
    ['@api fix the login', 'api'],
    ['@Bo, fix the login', 'api'],
    ['River Tam, fix the login', 'qa'],
    ['@river-tam fix the login', 'qa'],
    ['@River Tam fix the login', 'qa'],
    ['山田太郎さん、ログインを直して', 'ops'],
    ['山田太郎：login', 'ops'],
    ['Dr. No, PhD, fix the login', 'doc'],
    ['Bo and Link: fix the login', 'api,ui'],
    ['Bo, Link is away, so fix the login', 'api'],
    ['Pat, approve the login', 'pat'],
    ['@pat-k approve the login', 'pat'],
    ['@copilot fix the login', 'copilot'],
  ])('"%s" goes to %s, before any rule', (title, expected) => {
    const { agents, by, tier } = routeTask(squad, { title, labels: ['flaky'] })
    expect([agents.join(), by, tier]).toEqual([expected, 'address', 'standard'])
  })

  test.each([
    'Link the docs',
    'Link',
    'Link to the docs, please',
    'Link::new panics',
    '`Link`, the component, is slow',
    '<Link>: no underline',
    'Link and button, in dark mode',
    'Bob, fix it',
    "Bo's change broke it",
    'Ask Bo, then fix it',
    'api: add paging',
    '@api/client fails to install',
    '@api-docs is stale',
    'Copilot: the agents are not listed',
  ])('"%s" addresses nobody', title => {
    expect(routeTask(squad, { title, body: 'Bo, see this.' }).by).toBe('fallback')
  })

  test('keeps the tier and reviewers of a rule that agrees', () => {
    expect(routeTask(squad, { title: 'Zoe\u0308, fix the login' })).toMatchObject({
      agents: ['db', 'qa'],
      tier: 'full',
    })
  })

  test("yields to a member's label", () => {
    expect(routeTask(squad, { title: 'Bo, fix it', labels: ['squad:ui'] }).agents).toEqual(['ui'])
  })

  test('goes by the rules if that member has left, and says so', () => {
    expect(routeTask(squad, { title: 'Book, fix the login' })).toMatchObject({
      agents: ['db', 'qa'],
      reason: 'Book is not active, and the title matches "login"',
    })
  })
})

describe('precedence', () => {
  const rules = [
    { pattern: 'body', agents: ['pat'] },
    { pattern: 'title', agents: ['a'] },
    { labels: ['Flaky'], agents: ['c', 'a'], tier: 'full' },
  ]

  test('a label, then a path, then the title, then the body', () => {
    const body = 'body, see `packages/b/src/x.ts:12`'
    expect(route({ rules }, { title: 'title', body, labels: ['flaky'] })).toMatchObject({
      agents: ['c', 'a'],
      tier: 'full',
    })
    expect(route({ rules }, { title: 'title', body }).agents).toEqual(['b'])
    expect(route({ rules }, { title: 'title', body: 'body' }).agents).toEqual(['a'])
    expect(route({ rules }, { title: 'x', body: 'body' }).agents).toEqual(['pat'])
  })

  test('priority comes before all of that, and order of declaration after', () => {
    expect(
      route(
        { rules: [...rules, { pattern: 'body', agents: ['b'], priority: 1 }] },
        { title: 'x', body: 'body', labels: ['flaky'] },
      ).agents,
    ).toEqual(['b'])
    expect(route({ rules: [{ pattern: 'title', agents: ['c'] }, ...rules] }, { title: 'title' }).agents).toEqual(['c'])
  })

  test('a pattern is tried on labels', () => {
    expect(route({ rules }, { title: 'body', labels: ['area:title'] }).agents).toEqual(['a'])
  })

  test.each(['squad:b', 'squad:Parker', 'SQUAD:parker'])('the label %s decides outright', label => {
    expect(route({ rules }, { title: 'title', labels: ['flaky', label] })).toMatchObject({
      agents: ['b'],
      tier: 'standard',
      by: 'label',
    })
  })

  test('a label that agrees with a rule keeps its tier and reviewers', () => {
    expect(route({ rules }, { title: 'x', labels: ['flaky', 'squad:c'] })).toMatchObject({
      agents: ['c', 'a'],
      tier: 'full',
    })
  })

  test('an inactive agent gets no work', () => {
    const idle = [
      { pattern: 'x', agents: ['off'], priority: 1 },
      { pattern: 'x', agents: ['off', 'c'] },
    ]
    expect(route({ rules: idle }, { title: 'x', labels: ['squad:off'] })).toMatchObject({
      agents: ['c'],
      reason: expect.stringContaining('"squad:off" names no active member'),
    })
  })

  test.each([
    [{}, ['coordinator']],
    [{ defaultAgent: '@a' }, ['a']],
    [{ defaultAgent: 'a', fallback: 'coordinator' }, ['coordinator']],
    [{ defaultAgent: 'a', fallback: 'ask' }, []],
  ])('with no match, %j gives %j', (routing, expected) => {
    expect(route(routing, { title: 'x' }).agents).toEqual(expected)
  })
})

test.each([
  ['*.css', 'Fix src/a/main.css.'],
  ['src/**/*.ts', 'See https://github.com/o/r/blob/main/src/a/b.ts#L4'],
  ['./docs/', 'In [the guide](./docs/a.md)'],
  ['app/(shop)/**', 'Fix it (in app/(shop)/page.tsx).'],
  ['app/[id]/**', 'Fix app/[id]/page.tsx'],
  ['Dockerfile', 'The Dockerfile is slow'],
  ['.github/**', String.raw`In .github\workflows\ci.yml`],
])('the glob %s matches "%s"', (glob, title) => {
  expect(route({ rules: [{ paths: [glob], agents: ['a'] }] }, { title }).agents).toEqual(['a'])
})
