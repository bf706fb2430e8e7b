import { doers, findDoer, memberFinder, workers, type Agent, type Squad } from '../../model'
import { idsOf, isData, oneLine, orUndefined, pathMatcher, unique, withinTime } from '../../text'
import { itemsIn, textIn } from '../agent/reply'
import type { Step } from './plan'

export const MAX_STEPS = 12
const MAX_GLOB_CHARS = 200
const MATCHING_MS = 1000

/** The steps of a reply in an order that they can be done in, or else each reason that they cannot be. */
export function checkPlan(squad: Squad, proposed: unknown): { steps: Step[]; faults: string[] } {
  const refuse = (...faults: string[]): { steps: Step[]; faults: string[] } => ({ steps: [], faults: unique(faults) })
  if (!Array.isArray(proposed) || proposed.length === 0) return refuse('The reply has no list of "steps".')
  if (proposed.length > MAX_STEPS) return refuse(`It has ${proposed.length} steps, and the limit is ${MAX_STEPS}.`)

  const steps = proposed.map((item, index) => readStep(squad, item, index))
  const { sorted, stuck } = inOrder(steps)
  const faults = [
    ...steps.flatMap(step => faultsOf(squad, steps, step).map(fault => `Step "${step.id}" ${fault}.`)),
    ...(stuck.length > 0 ? [`It has a cycle, so these steps could never start: ${idsOf(stuck).join(', ')}.`] : []),
  ]
  return faults.length > 0 ? refuse(...faults) : { steps: sorted, faults }
}

/** The other members who own some of these files, but for files that `author` owns too. */
export function ownersOf(squad: Squad, author: string, files: readonly string[]): Agent[] {
  const isOwn = pathMatcher(squad.agents.find(({ id }) => id === author)?.owns ?? [])
  const foreign = files.filter(file => !isOwn(file))
  return workers(squad).filter(({ id, owns }) => id !== author && foreign.some(pathMatcher(owns)))
}

function readStep(squad: Squad, item: unknown, index: number): Step {
  const fields = isData(item) ? item : {}
  const nameIn = (value: unknown): string => oneLine(textIn(value, 40) ?? '')
  const memberIn = (value: unknown): string =>
    (findDoer(squad, nameIn(value)) ?? memberFinder(squad)(nameIn(value)))?.id ?? nameIn(value)
  const paths = itemsIn(fields.paths, 50).flatMap(path => textIn(path, MAX_GLOB_CHARS) ?? [])
  return {
    id: nameIn(fields.id) || String(index + 1),
    agent: memberIn(fields.agent),
    task: textIn(fields.task) ?? '',
    after: unique(itemsIn(fields.after).map(nameIn).filter(Boolean)),
    paths: paths.length > 0 ? paths : undefined,
    reviewer: memberIn(fields.reviewer) || undefined,
    state: 'waiting',
  }
}

function faultsOf(squad: Squad, steps: readonly Step[], step: Step): string[] {
  const { id, agent, task, after, reviewer } = step
  const isPerson = squad.humans.some(human => human.id === agent)
  const isReviewer = reviewer === undefined || workers(squad).some(worker => worker.id === reviewer)
  return [
    steps.filter(other => other.id === id).length > 1 && 'is there twice',
    !task && 'has no task',
    !isPerson && whyUnable(squad, agent),
    !isReviewer && `has the reviewer "${reviewer}", who is not an active agent`,
    ...after.map(earlier => !idsOf(steps).includes(earlier) && `comes after "${earlier}", which is no step`),
    ...(isPerson ? [] : unreviewed(squad, step)),
  ].filter(fault => typeof fault === 'string')
}

function whyUnable(squad: Squad, id: string): string | undefined {
  const able = idsOf(doers(squad))
  if (able.includes(id)) return undefined
  const member = memberFinder(squad)(id)
  const why = !member ? 'is not on the team' : member.active ? 'cannot edit files' : 'is not active'
  return `is for "${id}", who ${why}. Choose from: ${able.join(', ')}`
}

/** Whether two globs overlap is judged by one path of each. The files that a step does change are checked again. */
function unreviewed(squad: Squad, { agent, paths, reviewer }: Step): string[] {
  if (!paths) return []
  const owners = withinTime(MATCHING_MS, () =>
    orUndefined(() => {
      const covered = workers(squad).flatMap(({ owns }) => samplesOf(owns).filter(pathMatcher(paths)))
      return idsOf(ownersOf(squad, agent, [...samplesOf(paths), ...covered]))
    }),
  )
  if (!owners) return ['has paths that cannot be read as globs']
  return owners
    .filter(owner => owner !== reviewer && owner !== squad.run.reviewer)
    .map(owner => `changes paths that ${owner} owns. Give those to ${owner}, or add "reviewer": "${owner}"`)
}

function samplesOf(globs: readonly string[]): string[] {
  return globs
    .filter(glob => !glob.startsWith('!'))
    .flatMap(glob => {
      const [choice, choices] = /\{([^{}]*)\}/.exec(glob) ?? []
      return choice ? (choices ?? '').split(',').map(each => glob.replace(choice, () => each)) : glob
    })
    .map(glob => glob.replace(/^\.?\/|\/$/g, '').replace(/\*+|\?/g, 'x'))
}

function inOrder(steps: readonly Step[]): { sorted: Step[]; stuck: Step[] } {
  const sorted: Step[] = []
  const stuck = [...steps]
  for (;;) {
    const next = stuck.findIndex(({ after }) => !stuck.some(({ id }) => after.includes(id)))
    if (next < 0) return { sorted, stuck }
    sorted.push(...stuck.splice(next, 1))
  }
}
