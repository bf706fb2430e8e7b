import { foldInbox } from '../memory/inbox'
import { writeDurably } from '../memory/store'
import type { Ceremony } from '../model/squad'
import type { LoadedTeam } from '../project/team'
import { holdCeremony, prepare, type Held } from '../runtime/ceremony/hold'
import { facilitatorOf, promptFor } from '../runtime/ceremony/meeting'
import * as prompts from '../runtime/ceremony/prompts'
import { publishCeremony } from '../runtime/ceremony/publish'
import { holdIfDue, sharePlan } from '../runtime/ceremony/scheduled'
import { readCeremonyRecord } from '../runtime/ledger/ceremony-record'
import { readRecords } from '../runtime/ledger/issue-record'
import { publishMemory } from '../runtime/ledger/memory-branch'
import type { Report, Runtime } from '../runtime/ports'
import { knownTokens } from '../runtime/session/session'
import { isOverBudget } from '../runtime/watch/budget'
import { pauseOf } from '../runtime/watch/pace'
import { createWatcher } from '../runtime/watch/watcher'
import { HOUR } from '../text/duration'
import { SquadError } from '../text/errors'
import { log, paint, print, printJson } from './print'
import { connect, connectIfPossible, NO_HOST } from './ralph'
import { createRuntime, onInterrupt, progress, type RunFlags } from './runtime'

/** GitHub can start a scheduled job this late. */
const LATE_START = 6 * HOUR

type Flags = RunFlags & { dryRun?: boolean; unattended?: boolean; json?: boolean }

/** The minutes go to stdout, and everything else to stderr. */
export async function runCeremony(team: LoadedTeam, ceremony: Ceremony, flags: Flags): Promise<boolean> {
  if (!ceremony.enabled)
    throw new SquadError(`${ceremony.name} is disabled.`, 'Remove `enabled: false` from it in the config.')
  const report = progress(flags, 'stderr')
  if (flags.unattended) return runAsWatchWould(team, ceremony, flags, report)

  // Without GitHub it could not be published, which is better known before any token is spent.
  const ralph =
    ceremony.publish && !flags.dryRun
      ? (await connect(team, report, () => true)).ralph
      : await connectIfPossible(team, report, !flags.dryRun)
  const runtime = ralph ?? (await createRuntime(team, report, flags.dryRun ? NO_HOST : undefined))
  const occasion = {
    base: await runtime.repository.head(),
    previous: ralph && (await readCeremonyRecord(ralph, ceremony)).previous,
  }
  if (flags.dryRun) return preview(runtime, ceremony, occasion, flags)

  const held = await holdCeremony(runtime, ceremony, { ...occasion, memory: 'checkout', signal: onInterrupt() })
  if (held.worthKeeping) {
    for (const { path, content } of [held.minutes, ...held.memory]) writeDurably(team.root, path, Buffer.from(content))
    if (held.memory.length > 0) await foldInbox(team.root, team.squad)
    report(
      'notice',
      `The minutes are in ${held.minutes.path}.${held.memory.length > 0 ? " The team's memory has changed too." : ''} Commit them to share them.`,
    )
  }
  if (ralph) await sharePlan(ralph, held)
  const issues = ralph && ceremony.publish && held.worthKeeping && !held.quiet ? await publishCeremony(ralph, held) : []
  if (issues.length > 0) report('notice', `Published as ${issues.map(number => `#${number}`).join(', ')}.`)
  return show(held, flags, { issues, path: held.worthKeeping ? held.minutes.path : undefined })
}

async function runAsWatchWould(team: LoadedTeam, ceremony: Ceremony, flags: Flags, report: Report): Promise<boolean> {
  if (!ceremony.schedule)
    throw new SquadError(`${ceremony.name} has no schedule, so it is never due.`, 'Leave out --unattended.')
  const { ralph } = await connect(team, report, () => true)
  const watcher = { ...createWatcher(ralph, { cancel: onInterrupt() }), records: await readRecords(ralph) }
  const mayStart = team.squad.watch.ceremonies && !pauseOf(watcher) && !isOverBudget(watcher)
  const { held } = mayStart ? await holdIfDue(ralph, ceremony, watcher.cancel, LATE_START) : { held: undefined }
  if (flags.json && !held) printJson({ ok: true, held: false })
  else if (!held)
    print(
      `${ceremony.name} ${mayStart ? 'is not due, or another watcher has held it' : 'is held back by watch.ceremonies, watch.overnight or watch.dailyBudget'}.`,
    )
  const ok = !held || show(held, flags, { path: held.worthKeeping ? held.minutes.path : undefined })
  await publishMemory(ralph)
  return ok
}

function show({ ending, quiet, minutes, summary, actions, plan, cost }: Held, { json }: Flags, more: object): boolean {
  const ok = ending.outcome === 'done'
  const tokens = knownTokens(cost)
  if (json)
    printJson({
      ok,
      held: true,
      outcome: ending.outcome,
      reason: ending.reason,
      quiet,
      summary,
      actions,
      plan,
      tokens,
      unknownCalls: cost.unknownCalls,
      minutes: minutes.content,
      ...more,
    })
  else print(minutes.content.trimEnd())
  if (!ok) log.error(`The ceremony has no summary. ${ending.reason}`)
  return ok
}

async function preview(
  runtime: Runtime,
  ceremony: Ceremony,
  occasion: Parameters<typeof prepare>[2],
  { json }: Flags,
): Promise<boolean> {
  const meeting = await prepare(runtime, ceremony, occasion, runtime.root)
  const { topic, participants, quiet, since } = meeting
  const answers = participants.map(({ name, id }) => ({ name: `${name} (${id})`, text: '(the answer)' }))
  const seats = [
    ...participants.map(agent => ({ agent, seat: 'participant', text: prompts.participant(topic) })),
    {
      agent: facilitatorOf(runtime.team.squad, ceremony),
      seat: 'facilitator',
      text: prompts.facilitator(topic, answers),
    },
  ]
  const calls = quiet
    ? []
    : seats.map(({ agent, seat, text }) => ({
        agent: agent.id,
        seat,
        prompt: promptFor(runtime, meeting, agent, text),
      }))
  if (json)
    printJson({ ok: true, dryRun: true, since: new Date(since).toISOString(), evidence: topic.evidence, quiet, calls })
  else {
    print(`${paint('bold', 'Evidence')}\n\n${topic.evidence}`)
    for (const { agent, seat, prompt } of calls)
      print(`\n${paint('bold', `Prompt for ${agent} (${seat})`)}\n\n${prompt}`)
    print(
      `\n${quiet ? 'There is nothing to report, so no model would be called.' : `That would be ${calls.length} calls.`} Nothing was written.`,
    )
  }
  return true
}
