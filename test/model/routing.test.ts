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

  test('a RegExp that would run for years does not match', () => {
    expect(route({ rules: [{ pattern: /^(a+)+$/, agents: ['a'] }] }, { title: `${'a'.repeat(80)}!` }).by).toBe(
      'fallback',
    )
  })

  test('a global RegExp gives the same answer each time', () => {
    const squad = team({ agents, routing: { rules: [{ pattern: /lexer/g, agents: ['a'] }] } })
    expect([1, 2].map(() => routeTask(squad, { title: 'lexer' }).agents)).toEqual([['a'], ['a']])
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
