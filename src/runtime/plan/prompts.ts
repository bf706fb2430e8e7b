import { doers, summarizeAgent, type Squad } from '../../model'
import { bullets, clip, fenced, oneLine, paragraphs, section, some } from '../../text'
import type { Run } from '../session/session'
import { MAX_STEPS } from './check'
import { stepsBefore, type Plan, type Step } from './plan'

export function planning(squad: Squad, instructions: string, notes: string | undefined): string {
  const members = doers(squad).map(
    agent => summarizeAgent(agent) + (agent.owns.length > 0 ? ` [owns: ${agent.owns.join(', ')}]` : ''),
  )
  const people = squad.humans.map(({ id, role }) => `${id}: a person${role ? `, ${role}` : ''}`)
  return paragraphs(
    '# Plan this task\n\nRead what you need to, but change nothing and start no agent.',
    instructions,
    section('Team', bullets(...members, ...people), notes && clip(notes, 2000)),
    section(
      'How to plan',
      `Split it into as few steps as its different skills need, ${MAX_STEPS} at most. One step is right if one member can do it all. Each member works alone, and sees only the task, their step and the results of the steps in \`after\`. Other steps run at the same time, so give those different files, and spell out any name or format that they share. Checks and review follow by themselves, and need no step. A step that changes what another member owns needs \`"reviewer": "<that id>"\`.${people.length > 0 ? ' A step for a person stops the work until they have done it.' : ''} A step's first line is the title of its commit. End your reply with:

\`\`\`json
{ "steps": [{ "id": "a", "agent": "<id>", "task": "Title\\nDetail.", "paths": ["globs that it changes"], "after": [] }] }
\`\`\`

If it cannot be planned without a person's answer, reply \`{ "outcome": "blocked", "summary": "The question." }\`.`,
    ),
  )
}

/** `proposal` is for an agent that does not remember it. */
export function refused(faults: string[], proposal: string | false): string {
  return paragraphs(
    proposal && `You proposed:\n\n${fenced(clip(proposal, 8000), 'json')}`,
    `That plan cannot be used. Reply with all of it again, with these mended:\n\n${bullets(...faults)}`,
  )
}

export function outline(steps: readonly Step[]): string {
  return bullets(...steps.map(({ id, agent, task }) => `${id}, for ${agent}: ${clip(oneLine(task), 200)}`))
}

export function suggestion(approach: string): string {
  return `The coordinator suggests this approach:\n\n${fenced(approach)}`
}

export function forStep({ instructions }: Run, plan: Plan, step: Step): string {
  return paragraphs(
    `Do this one step of a plan, and no more: teammates do the rest.\n\n${fenced(step.task)}`,
    step.paths && `It is expected to change: ${step.paths.join(', ')}`,
    section('What the whole plan is for', instructions, plan.agreed),
    stepsDone(stepsBefore(plan, step)),
  )
}

export function stepsDone(steps: readonly Step[]): string {
  const told = steps.map(({ agent, task, summary, files = [] }) =>
    [`${agent}: ${clip(oneLine(task), 200)}`, summary, files.length > 0 && `Changed: ${some(files, 20)}`]
      .filter(Boolean)
      .join('\n'),
  )
  return told.length > 0 ? `These steps are done, and in the worktree:\n\n${fenced(paragraphs(...told))}` : ''
}
