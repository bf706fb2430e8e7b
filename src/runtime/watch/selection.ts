import { recentDecisions } from '../../memory/decisions'
import { workers } from '../../model'
import { isData, listField, messageOf } from '../../text'
import { consultCoordinator } from '../agent/consult'
import { issueIn, itemsIn, textIn } from '../agent/reply'
import type { Issue } from '../forge'
import { ownerOf } from '../issue/labels'
import * as prompts from '../issue/prompts'
import { cancellation } from '../stop'
import type { Taken, Watcher } from './watcher'

export interface Choice {
  take: Taken[]
  decline: { issue: Issue; reason: string }[]
}

/** Which of the candidates to work on, in order. Whatever goes wrong with the coordinator, priority decides. */
export async function selectIssues(watcher: Watcher, candidates: readonly Issue[], slots: number): Promise<Choice> {
  const { runtime, state, records, jobs } = watcher
  const { squad } = runtime.team
  const byPriority = { take: candidates.map(issue => ({ issue })), decline: [] }
  // While runs keep failing, a choice would be paid for and never used.
  const isFailing = state.failedIn === 'run' && state.failures > 1
  if (squad.watch.selection === 'priority' || candidates.length < 2 || isFailing) return byPriority

  const busy = [...jobs].flatMap(({ issues }) => issues).flatMap(number => watcher.backlog.get(number) ?? [])
  const snapshot = (root: string, plan: string[]): string =>
    prompts.selection(runtime.forgeName, {
      slots,
      plan,
      issues: candidates.map(issue => ({
        issue,
        owner: ownerOf(squad, issue)?.id ?? 'coordinator',
        attempts: records.get(issue.number)?.attempts ?? 0,
      })),
      team: workers(squad)
        .slice(0, 50)
        .map(({ id, role }) => {
          const working = busy.filter(issue => ownerOf(squad, issue)?.id === id).map(({ number }) => `#${number}`)
          return `${id} (${role}): ${working.length > 0 ? `working on ${working.join(', ')}` : 'free'}`
        }),
      decisions: recentDecisions(root, 3000),
      signals: state.signals,
    })

  const stop = new AbortController()
  const poll = setInterval(() => watcher.isStopping() && stop.abort(cancellation('Ralph is stopping.')), 250)
  try {
    const plan = listField((await runtime.ledger.read('plan')).get('plan')?.value.items)
    const { block } = await consultCoordinator(runtime, {
      kind: 'select',
      purpose: 'select',
      title: 'Choose the next issues',
      prompt: root => snapshot(root, plan),
      signal: stop.signal,
    })
    const left = new Map(candidates.map(issue => [issue.number, issue]))
    const named = (items: unknown, field: string): { issue: Issue; text?: string }[] =>
      itemsIn(items, candidates.length * 2).flatMap(item => {
        const issue = left.get(issueIn(item) ?? 0)
        return issue && left.delete(issue.number)
          ? [{ issue, text: isData(item) ? textIn(item[field], 1500) : undefined }]
          : []
      })
    const take = named(block.take, 'approach').map(({ issue, text }) => ({ issue, approach: text }))
    const decline = named(block.decline, 'reason').map(({ issue, text }) => ({
      issue,
      reason: text ?? 'It gave no reason.',
    }))
    // The coordinator does not see what people answered, and would hand the issue over again and again.
    const isHandedBack = ({ issue }: Taken): boolean =>
      Boolean(records.get(issue.number)?.handover ?? records.get(issue.number)?.asked)
    if (take.length + decline.length > 0)
      return { take: [...take, ...decline.filter(isHandedBack)], decline: decline.filter(item => !isHandedBack(item)) }
    runtime.emit({ type: 'selection-unusable' })
  } catch (error) {
    if (!stop.signal.aborted) runtime.emit({ type: 'selection-failed', error: messageOf(error) })
  } finally {
    clearInterval(poll)
  }
  return byPriority
}
