import { recordsIn } from '../../memory/records'
import { standingRules } from '../../memory/rules'
import { agentOrCoordinator, findDoer, rankFits } from '../../model'
import { ask } from '../agent/ask'
import { textIn } from '../agent/reply'
import { logSession, saveSession } from '../session/store'
import { Stop } from '../stop'
import * as prompts from './prompts'
import { refreshTeam, type Running } from './running'
import { asGate } from './work-in-progress'

/** Of a larger team, those that fit best. */
const MAX_CHOICES = 20
/** A standing rule may say who does what. */
const RULES_CHARS = 4000

/** Has the coordinator say who does a task whose owner is open. If its reply is unusable, the run stays as it is. */
export async function pickOwner(running: Running): Promise<void> {
  const { runtime, run, worktree, signal } = running
  const { squad } = runtime.team
  const coordinator = agentOrCoordinator(squad, 'coordinator')
  if (run.pick !== 'due' || !coordinator) return
  const fits = rankFits(squad, run.task, recordsIn(runtime.root, squad)).slice(0, MAX_CHOICES)
  const choices = fits.flatMap(({ agent, words }) => {
    const member = findDoer(squad, agent)
    return member ? [{ member, words }] : []
  })
  if (choices.length === 0) return

  await refreshTeam(running)
  const notes = runtime.runnerFor(coordinator).can.loadAgent ? undefined : squad.routing.notes
  const rules = standingRules(runtime.root, squad, RULES_CHARS)
  const reply = await asGate(run, worktree, () =>
    ask(runtime, run, {
      purpose: 'select',
      agent: coordinator,
      cwd: worktree.root,
      signal,
      readOnly: true,
      task: { title: '' },
      prompt: () => prompts.pick(run.task, choices, notes, rules),
    }).catch((error: unknown) => {
      // An outage, a timeout or a spent budget would end the work too.
      if (error instanceof Stop && error.ending.outcome === 'failed' && !error.ending.outage) return undefined
      throw error
    }),
  )
  // A small model may put the object in a sentence, or give the id alone.
  const named = textIn(reply?.block.agent) ?? /"agent":\s*"([^"]+)"/.exec(reply?.prose ?? '')?.[1] ?? reply?.prose
  const picked = findDoer(squad, named ?? '')
  Object.assign(run, picked ? { pick: 'made', agent: picked.id, authors: [picked.id] } : { pick: undefined })
  // Before the ceremonies that may follow, so that a kill in one does not cost a second pick.
  saveSession(runtime, run)
  if (picked) logSession(runtime, run, `The coordinator picked ${picked.name}`)
  runtime.emit(
    picked
      ? { type: 'owner-picked', agent: picked.id, name: picked.name }
      : { type: 'pick-unusable', agent: run.agent },
  )
}
