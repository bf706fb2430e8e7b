import { describe, expect, test } from 'vitest'
import { DEFAULT_TIERS } from '../../src/hosts/copilot/facts'
import { chooseModel } from '../../src/model/models'
import { nextOccurrence } from '../../src/model/schedule'
import { matchSkills, parseSkill, scoreSkill } from '../../src/model/skills'
import { team } from '../support/team'

describe('models', () => {
  const tiers = { premium: ['p1', 'p2', 's1'], standard: ['s1', 's2', 's3', 's4'], fast: ['f1', 'f2'] }
  const chain = (agent, title, options = {}, defaults = {}) => {
    const squad = team({ agents: { a: { role: 'Lead', ...agent } }, models: { tiers }, defaults })
    return chooseModel(squad, squad.agents[0], { title }, options).chain
  }

  test('the user, then the agent, then the kind of task, then fast', () => {
    expect(chain({ model: 'premium' }, 'Fix a bug', { override: 'mine' })).toEqual(['mine'])
    expect(chain({ model: 'premium' }, 'Fix a bug')).toEqual(['p1', 'p2', 's1'])
    expect(chain({}, 'Fix a bug', {}, { model: 'f2' })).toEqual(['f2'])
    expect(chain({ model: 'auto' }, 'Fix a bug', {}, { model: 'f2' })[0]).toBe('s1')
    expect(chain({}, 'Fix a typo in the README')[0]).toBe('f1')
    expect(chain({}, 'Design a plugin architecture')[0]).toBe('p1')
    expect(chain({ role: 'Backend' }, 'Totals are a cent off')[0]).toBe('s1')
    expect(chain({}, 'Hello')[0]).toBe('f1')
  })

  test('a chain has three tries at most, never moves up a tier, and passes over what is unavailable', () => {
    expect(chain({ model: 'standard' }, 'x')).toEqual(['s1', 's2', 's3'])
    expect(chain({ model: 's1' }, 'x')).toEqual(['s1', 's2', 's3'])
    expect(chain({ model: { preferred: 'mine', fallback: 'fast' } }, 'x')).toEqual(['mine', 'f1', 'f2'])
    expect(chain({ model: 'standard' }, 'x', { unavailable: ['s1', 's3'] })).toEqual(['s2', 's4'])
  })

  test('a tier that the config leaves out keeps its default', () => {
    expect(team({ agents: { a: { role: 'A' } }, models: { tiers: { fast: ['x1'] } } }).models.tiers).toEqual({
      ...DEFAULT_TIERS,
      fast: ['x1'],
    })
  })
})

describe('skills', () => {
  const skill = { description: 'x', content: 'x' }
  const squad = team({
    agents: { api: { role: 'Backend Dev', skills: ['own'] }, ui: { role: 'Frontend' } },
    skills: { db: { ...skill, triggers: ['migration', 'schema'], roles: ['backend'] }, own: skill },
  })
  const [api, ui] = squad.agents

  test.each([
    ['Add a migration', ui, 0.5],
    ['Schema migrations', ui, 0.7],
    ['Add a migration', api, 0.8],
    ['Schema migration', api, 1],
    ['Other', api, 0.3],
  ])('"%s" scores as the formula says', (title, agent, score) => {
    expect(scoreSkill(squad.skills[0], agent, { title })).toBe(score)
  })

  test("a skill applies from 0.5, and an agent's own always do", () => {
    const ids = (agent, title) => matchSkills(squad.skills, agent, { title }).map(match => match.skill.id)
    expect(ids(api, 'Other')).toEqual(['own'])
    expect(ids(api, 'A migration')).toEqual(['own', 'db'])
    expect(ids(ui, 'Other')).toEqual([])
  })

  test.each(['# Retry budget\n\nShare one.', '---\nname: a: b: "\n---\n# Retry budget'])(
    'with no usable triggers, the words of the name serve',
    text => {
      const learned = parseSkill('the-retry-budget', text)
      expect(learned.description).toBe('Retry budget')
      expect(['Retries never stop', 'The end'].map(title => scoreSkill(learned, ui, { title }))).toEqual([0.5, 0])
    },
  )
})

test.each([
  ['daily', '2027-01-02T08:00:00.000Z'],
  ['weekly', '2027-01-04T08:00:00.000Z'],
  ['weekdays at 17:30', '2027-01-01T16:30:00.000Z'],
  ['Every Sunday at 6:05', '2027-01-03T05:05:00.000Z'],
  ['0 16 * * FRI', '2027-01-01T15:00:00.000Z'],
  ['monthly', '2027-02-01T08:00:00.000Z'],
])('after noon on a Friday, "%s" is next due at %s', (schedule, expected) => {
  expect(nextOccurrence(schedule, 'Europe/Oslo', new Date('2027-01-01T12:00:00Z')).toISOString()).toBe(expected)
})
