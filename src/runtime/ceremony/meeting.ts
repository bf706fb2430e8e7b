import { agentOrCoordinator, workers, type Agent, type Ceremony, type Squad } from '../../model'
import { idsOf, unique } from '../../text'
import { ask } from '../agent/ask'
import { withBrief } from '../agent/brief'
import type { Reply } from '../agent/reply'
import type { Runtime } from '../ports'
import type { Ending, Session } from '../session/session'
import { endingOf, Stop, withTimeout } from '../stop'
import * as prompts from './prompts'

/** What one member said, or why it said nothing. */
export type Contribution = { agent: Agent } & ({ reply: Reply } | { failure: Ending })

export interface Meeting {
  topic: prompts.Topic
  participants: Agent[]
  /** Where the briefs come from. */
  memoryRoot: string
}

export function participantsOf(squad: Squad, ceremony: Ceremony, involved: readonly string[]): Agent[] {
  const team = idsOf(workers(squad))
  const ids = ceremony.participants.flatMap(entry =>
    entry === 'all' ? team : entry === 'all-involved' ? team.filter(id => involved.includes(id)) : entry,
  )
  return unique(ids)
    .flatMap(id => agentOrCoordinator(squad, id) ?? [])
    .filter(({ status }) => status === 'active')
}

export function facilitatorOf(squad: Squad, ceremony: Ceremony): Agent {
  const agent = agentOrCoordinator(squad, ceremony.facilitator)
  if (!agent) throw new Stop({ outcome: 'failed', reason: `The facilitator ${ceremony.facilitator} is no agent.` })
  return agent
}

/** Memory is picked by the evidence, which the meeting is about. Skills are for doing, and here that is the agenda. */
export function promptFor(runtime: Runtime, { topic, memoryRoot }: Meeting, agent: Agent, text: string): string {
  const task = { title: topic.ceremony.name, body: `${topic.occasion ?? ''}\n${topic.evidence}` }
  const skillsFor = { title: '', body: topic.ceremony.agenda }
  return withBrief(runtime, { root: memoryRoot, agent, task, skillsFor }, text)
}

/** Each participant answers alone, then the facilitator sums up. One who fails is noted, and the others go on. */
export async function meet(
  runtime: Runtime,
  session: Session,
  meeting: Meeting,
  cwd: string,
  cancel: AbortSignal,
): Promise<{ answers: Contribution[]; summary?: Contribution }> {
  const { squad } = runtime.team
  const { topic, participants } = meeting
  // For the choice of model: a stand-up is reporting, and the others are judgement.
  const kind = topic.ceremony.kind === 'standup' ? 'docs' : 'code'

  const hear = (agent: Agent, seat: string, text: string): Promise<Contribution> =>
    withTimeout(squad.run.timeoutMs, cancel, signal =>
      ask(runtime, session, {
        purpose: 'ceremony',
        seat,
        agent,
        cwd,
        signal,
        readOnly: true,
        task: { title: '', kind },
        prompt: () => promptFor(runtime, meeting, agent, text),
      }),
    ).then(
      reply =>
        reply.summary ? { agent, reply } : { agent, failure: { outcome: 'failed', reason: 'The reply was empty.' } },
      (error: unknown) => ({ agent, failure: endingOf(error) }),
    )

  const answers: Contribution[] = []
  const waiting = participants.entries()
  const takeTurns = async (): Promise<void> => {
    for (const [index, agent] of waiting) answers[index] = await hear(agent, 'participant', prompts.participant(topic))
  }
  await Promise.all(Array.from({ length: Math.min(squad.watch.maxConcurrent, participants.length) }, takeTurns))
  cancel.throwIfAborted()

  const heard = answers.flatMap(answer =>
    'reply' in answer ? [{ name: `${answer.agent.name} (${answer.agent.id})`, text: answer.reply.summary }] : [],
  )
  if (participants.length > 0 && heard.length === 0) return { answers }
  const summary = await hear(facilitatorOf(squad, topic.ceremony), 'facilitator', prompts.facilitator(topic, heard))
  cancel.throwIfAborted()
  return { answers, summary }
}
