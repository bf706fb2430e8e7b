import { expect, test } from 'vitest'
import { routeTask } from '../../../src/model'
import { checkPlan } from '../../../src/runtime/plan/check'
import { team } from '../../support/team'

const settings = {
  agents: {
    api: { role: 'Backend', name: 'Ada', owns: ['src/api/**', 'shared/**'] },
    web: { role: 'Frontend', owns: ['src/web/**', 'shared/**'] },
    reader: { role: 'Analyst', tools: ['read'] },
    gone: { role: 'Tester', status: 'retired' },
  },
  humans: { pat: { role: 'Owner' } },
}
const squad = team(settings)
const step = (fields = {}) => ({ id: 'a', agent: 'api', task: 'Do it', ...fields })

test.each([
  [undefined, 'no list of "steps"'],
  [[], 'no list of "steps"'],
  [Array.from({ length: 13 }, (_, id) => step({ id })), 'It has 13 steps, and the limit is 12'],
  [[step(), step()], '"a" is there twice'],
  [[step({ task: ' ' })], 'has no task'],
  [[null], 'has no task'],
  [[step({ agent: 'nobody' })], 'is not on the team. Choose from: api, web'],
  [[step({ agent: 'gone' })], 'is not active'],
  [[step({ agent: 'reader' })], 'cannot edit files'],
  [[step({ agent: 'scribe' })], 'is for "scribe"'],
  [[step({ agent: 'coordinator' })], 'is for "coordinator"'],
  [[step({ after: ['z'] })], 'comes after "z", which is no step'],
  [[step({ after: 'a' })], 'cycle'],
  [[step({ after: ['b'] }), step({ id: 'b', after: ['a'] }), step({ id: 'c' })], 'could never start: a, b.'],
  [[step({ reviewer: 'pat' })], 'who is not an active agent'],
  ...['src/web/app.ts', './src/web/', 'src/**', 'src/{api,web}/*.ts', '**'].map(path => [
    [step({ paths: [path] })],
    'changes paths that web owns',
  ]),
])('%j is refused: %s', (steps, reason) => {
  expect(checkPlan(squad, steps)).toEqual({
    steps: [],
    faults: expect.arrayContaining([expect.stringContaining(reason)]),
  })
})

test.each([
  [step({ paths: ['src/api/**', 'README.md', 'shared/types.ts'] })],
  [step({ paths: ['src/web/**'], reviewer: 'web' })],
  [step({ agent: 'pat', paths: ['src/**'] })],
])('%j is accepted', given => {
  expect(checkPlan(squad, [given]).faults).toEqual([])
})

test('an owner who reviews every run need not be named', () => {
  expect(checkPlan(team({ ...settings, run: { reviewer: 'web' } }), [step({ paths: ['src/**'] })]).faults).toEqual([])
})

test('steps are put in order, with names and numbers taken as ids', () => {
  const { steps } = checkPlan(squad, [step({ id: 2, agent: '@Ada', after: 1 }), step({ id: 1, agent: 'web' })])
  expect(steps.map(({ id, agent, after }) => [id, agent, after])).toEqual([
    ['1', 'web', []],
    ['2', 'api', ['1']],
  ])
})

test.each([
  [{ title: 'Team, add search' }, 'team'],
  [{ title: 'team，add search' }, 'team'],
  [{ title: 'Add search', labels: ['squad:api', 'Squad:Team'] }, 'team'],
  [{ title: 'Team, add search', labels: ['squad:api'] }, 'api'],
  [{ title: 'Add search', labels: ['squad:pat', 'squad:team'] }, 'pat'],
  [{ title: 'Team page is slow' }, 'coordinator'],
])('%j goes to %s', (task, owner) => {
  const route = routeTask(squad, task)
  expect(route.team ? 'team' : route.agents[0]).toBe(owner)
})

test('a member who is called team keeps the label and the address', () => {
  const named = team({ agents: { team: { role: 'Backend', name: 'Team' } } })
  for (const task of [{ title: 'Team, add search' }, { title: 'Add search', labels: ['squad:team'] }])
    expect([routeTask(named, task).agents, routeTask(named, task).team]).toEqual([['team'], undefined])
})
