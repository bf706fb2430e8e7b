import fc from 'fast-check'
import { expect, test } from 'vitest'
import { formatRegistry, parseRegistry } from '../../src/model/registry'
import { builtInUniverses } from '../../src/model/universes'
import { manyAgents, resolve, team } from '../support/team'

const names = squad => Object.fromEntries(squad.agents.slice(0, -2).map(({ id, name }) => [id, name]))
const alien = { allowlistUniverses: ['Alien'] }
const tiny = { universes: { One: ['Ann', 'Bea'], Two: ['Cy'] } }

test('there are 16 universes, and each casts a team of ten with no name twice', () => {
  expect(builtInUniverses().size).toBe(16)
  for (const universe of builtInUniverses().keys()) {
    const squad = team({
      agents: manyAgents(10),
      casting: { allowlistUniverses: [universe], overflowStrategy: 'reject' },
    })
    expect(new Set(Object.values(names(squad))).size).toBe(10)
  }
})

test('characters are fitted to roles, and a given name is left alone', () => {
  const agents = {
    a: { role: 'QA engineer' },
    b: { role: 'Tech Lead' },
    c: { role: 'Backend' },
    d: { role: 'Ops', name: 'Parker' },
  }
  expect(names(team({ agents, casting: alien }))).toEqual({ a: 'Lambert', b: 'Ripley', c: 'Bishop', d: 'Parker' })
  const universes = { Birds: ['Wren', { name: 'Hawk', role: 'Tester' }] }
  expect(names(team({ agents: { a: { role: 'QA' }, b: { role: 'Lead' } }, casting: { universes } }))).toEqual({
    a: 'Hawk',
    b: 'Wren',
  })
})

test('the overflow strategies', () => {
  const agents = { a: { role: 'A' }, b: { role: 'B' }, 'data-eng': { role: 'C' }, z: { role: 'Z' } }
  const cast = casting => Object.values(names(team({ agents, casting: { ...tiny, ...casting } })))
  expect(cast({})).toEqual(['Ann', 'Bea', 'Data Eng', 'Z'])
  expect(cast({ overflowStrategy: 'rotate' })).toEqual(['Ann', 'Bea', 'Cy', 'Z'])
  expect(cast({ overflowStrategy: 'rotate', capacity: { One: 1 } })).toEqual(['Ann', 'Cy', 'Data Eng', 'Z'])
  expect(cast({ capacity: 0 })).toEqual(['A', 'B', 'Data Eng', 'Z'])
  expect(resolve({ agents, casting: { ...tiny, overflowStrategy: 'reject' } }).errors).toEqual([
    expect.stringContaining('no character is left for 2 agents: data-eng, z'),
  ])
})

test('a new team takes the first universe that it fits in', () => {
  const squad = team({ agents: manyAgents(2), casting: { ...tiny, allowlistUniverses: ['Two', 'One'] } })
  expect(squad.cast.map(({ universe }) => universe)).toEqual(['One', 'One'])
})

test('a renamed agent keeps its name, and one that returns gets it back', () => {
  const { cast } = team({ agents: { old: { role: 'Lead' }, away: { role: 'Backend' } }, casting: alien })
  const renamed = team({ agents: { fresh: { role: 'Lead', renamedFrom: 'old' } }, casting: alien }, cast)
  expect(renamed.cast.map(({ id, name, status }) => [id, name, status])).toEqual([
    ['fresh', 'Ripley', 'active'],
    ['away', 'Parker', 'retired'],
  ])
  expect(names(team({ agents: { away: { role: 'Other' } }, casting: alien }, renamed.cast))).toEqual({ away: 'Parker' })
})

test('a name that the config replaced is not given out again, and one in use cannot be taken', () => {
  const { cast } = team({ agents: { lead: { role: 'Lead' } }, casting: alien })
  const named = team({ agents: { lead: { role: 'Lead', name: 'Boss' } }, casting: alien }, cast)
  expect(
    names(team({ agents: { lead: { role: 'Lead' }, two: { role: 'Lead' } }, casting: alien }, named.cast)),
  ).toEqual({ lead: 'Boss', two: 'Bishop' })
  expect(resolve({ agents: { lead: { role: 'Lead' }, two: { role: 'B', name: 'ripley' } } }, cast).errors).toEqual([
    expect.stringContaining('belongs to agents.lead'),
  ])
})

const roster = fc.dictionary(
  fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f', 'g', 'ripley', 'ann', 'a-2'),
  fc.record({
    role: fc.constantFrom('Lead', 'Backend', 'Tester', 'Poet'),
    status: fc.constantFrom('active', 'inactive', 'retired'),
  }),
  { minKeys: 1 },
)
const policy = fc.record({
  universes: fc.constant(tiny.universes),
  allowlistUniverses: fc.shuffledSubarray(['Alien', 'One', 'Two'], { minLength: 1 }),
  overflowStrategy: fc.constantFrom('generic', 'rotate'),
  capacity: fc.integer({ min: 0, max: 8 }),
})

test('property: the order of declaration does not change the cast', () => {
  fc.assert(
    fc.property(roster, policy, (agents, casting) => {
      expect(names(team({ agents: Object.fromEntries(Object.entries(agents).reverse()), casting }))).toEqual(
        names(team({ agents, casting })),
      )
    }),
  )
})

test('property: through any changes, everyone keeps their name and no name passes to another', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(roster, policy), { minLength: 2, maxLength: 6 }), steps => {
      const given = new Map()
      let registry = []
      for (const [agents, casting] of steps) {
        const { squad, errors } = resolve({ agents, casting }, registry)
        // A new id can equal a name that was cast earlier. That is refused, and nothing is recorded.
        if (errors.some(error => error.includes('cannot be told from'))) continue
        expect(errors).toEqual([])
        for (const [id, name] of Object.entries(names(squad))) {
          expect(name).toBe(given.get(id) ?? name)
          given.set(id, name)
        }
        expect(new Set(given.values()).size).toBe(given.size)
        registry = parseRegistry(formatRegistry(squad.cast))
        expect(formatRegistry(team({ agents, casting }, registry).cast)).toBe(formatRegistry(registry))
      }
    }),
  )
})
