import { costOf, type Cost, type Spent } from '../session/cost'
import type { Run, Work } from '../session/session'

/** `asked`: it is a person's, and the run has stopped for it. */
export const STEP_STATES = ['waiting', 'running', 'asked', 'failed', 'done'] as const

export interface Plan {
  /** Each comes after those that it needs. */
  steps: Step[]
  /** The owners of the files that other members have changed. */
  reviewers: string[]
  /** What its ceremonies concluded. Left out until they are held. */
  agreed?: string
  /** What earlier runs of it have cost. */
  spent?: Spent
}

export interface Step {
  id: string
  /** The id of an agent or a person. */
  agent: string
  task: string
  after: string[]
  /** The globs that it is expected to change. */
  paths?: string[]
  reviewer?: string
  state: (typeof STEP_STATES)[number]
  /** While it is under way, and afterwards if its worktree has files that no commit holds. */
  work?: Work
  summary?: string
  /** Left out if it changed nothing. */
  commit?: string
  /** The first of those that it changed, from the project root. */
  files?: string[]
  spent?: Spent
}

/** How far a plan has got, for another run to go on from, on any machine. */
export interface Progress {
  /** The run that has it, and the work that it is for. */
  run: string
  key: string
  base: string
  commits: string[]
  plan: Plan
}

/** What a person is shown of a step. `name` is that of its member. */
export type StepView = Pick<Step, 'id' | 'after' | 'state'> & { name: string; title: string }

/** The steps that one comes after, however indirectly, in the order of the plan. */
export function stepsBefore({ steps }: Plan, step: Step): Step[] {
  const ids = new Set(step.after)
  for (const id of ids) for (const earlier of steps.find(each => each.id === id)?.after ?? []) ids.add(earlier)
  return steps.filter(({ id }) => ids.has(id))
}

export function isReady(plan: Plan, step: Step): boolean {
  return step.state === 'waiting' && stepsBefore(plan, step).every(({ state }) => state === 'done')
}

export function stepOfCommit({ plan }: Run, commit: string): Step | undefined {
  return plan?.steps.find(step => step.commit === commit)
}

export function isAsking(plan: Plan | undefined): boolean {
  return Boolean(plan?.steps.some(({ state }) => state === 'asked'))
}

/** Only for when people were told of their steps, and have had the work go on. */
export function takeAsAnswered(plan: Plan | undefined): void {
  for (const step of plan?.steps ?? []) if (step.state === 'asked') step.state = 'done'
}

export function costOfStep({ calls }: Run, { id, spent }: Step): Cost {
  return costOf([...(spent ? [spent] : []), ...calls.filter(({ step }) => step === id)])
}

/** With what the plan had cost before this run took it over. */
export function costOfWhole({ calls, plan }: Run): Cost {
  return costOf([...(plan?.spent ? [plan.spent] : []), ...calls])
}
