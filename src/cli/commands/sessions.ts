import { openRepository } from '../../adapters/git/repository'
import { findConfig } from '../../config/load/find'
import { findGitRoot } from '../../io/git'
import { reopenRun } from '../../runtime/run/run'
import { costOf, formatCost, isRun, knownTokens, type Session } from '../../runtime/session/session'
import { readSessions, statusOf } from '../../runtime/session/store'
import { SquadError } from '../../text/errors'
import { clip, suggest, unique } from '../../text/strings'
import { command, JSON_ARG, UsageError } from '../command'
import { log, print, printJson, printTable } from '../print'
import { createRuntime, progress, RUN_ARGS, useTeam } from '../runtime'
import { paintStatus, printSession, sessionAsJson } from '../session-report'
import { performAndReport } from '../task'

const ACTIONS = ['list', 'show', 'resume']
const MAX_LISTED = 20

export default command({
  args: {
    action: { type: 'positional', required: false, description: 'list (the default), show or resume' },
    id: { type: 'positional', required: false, description: 'A session, or the end of its id. Default: the last' },
    ...RUN_ARGS,
    ...JSON_ARG,
  },
  async run({ args }) {
    const { action = 'list', id } = args
    if (!ACTIONS.includes(action)) throw new UsageError(`Unknown action "${action}".`, suggest(action, ACTIONS))
    if (action === 'list' && id)
      throw new UsageError('list takes no id.', `Did you mean \`squad sessions show ${id}\`?`)
    const stray =
      action !== 'resume' && (Object.keys(RUN_ARGS) as (keyof typeof RUN_ARGS)[]).find(flag => args[flag] !== undefined)
    if (stray) throw new UsageError(`--${stray} is only for resume.`)

    const { root } = findConfig(args)
    const sessions = readSessions(root, path => log.warn(`${path} is damaged, and was passed over.`))
    if (action === 'list') return list(sessions, args)
    if (action === 'show') {
      const [session, repository] = [
        pick(sessions, id, 'There are no sessions yet.'),
        findGitRoot(root) ? await openRepository(root) : undefined,
      ]
      if (args.json) printJson({ ok: true, ...sessionAsJson(session, repository) })
      else printSession(session, repository)
      return true
    }

    const unfinished = sessions.filter(
      session =>
        isRun(session) &&
        session.issue === undefined &&
        ['interrupted', 'cancelled', 'timed-out'].includes(statusOf(session)),
    )
    const session = pick(id ? sessions : unfinished, id, 'No run was cut short.')
    const status = statusOf(session)
    if (!isRun(session) || status === 'done' || status === 'running')
      throw new SquadError(
        `Session ${session.id} is ${isRun(session) ? status : 'no run'}, so there is nothing to resume.`,
      )
    if (session.issue !== undefined)
      throw new SquadError(
        `Session ${session.id} is for an issue, which has to be claimed first.`,
        `Run \`squad run --issue ${session.issue}\`.`,
      )
    const runtime = await createRuntime(await useTeam(args, session.overrides), progress(args))
    return performAndReport(runtime, await reopenRun(runtime, session), args.json)
  },
})

function pick(sessions: Session[], id: string | undefined, whenNone: string): Session {
  const matches = id
    ? sessions.filter(session => session.id.endsWith(id) || session.id.startsWith(id))
    : sessions.slice(-1)
  const [session] = matches
  if (!session) throw new SquadError(id ? `There is no session "${id}".` : whenNone, '`squad sessions` lists them.')
  if (matches.length > 1) throw new SquadError(`"${id}" fits ${matches.length} sessions.`, 'Give more of the id.')
  return session
}

function list(sessions: Session[], { json, verbose }: { json?: boolean; verbose?: boolean }): boolean {
  const calls = sessions.flatMap(session => session.calls)
  const agents = unique(calls.map(({ agent }) => agent)).map(id => {
    const outcomes = sessions.filter(session => isRun(session) && session.agent === id).map(statusOf)
    const tally = Object.fromEntries(
      unique(outcomes).map(outcome => [outcome, outcomes.filter(other => other === outcome).length]),
    )
    return { id, outcomes: tally, cost: costOf(calls.filter(({ agent }) => agent === id)) }
  })
  if (json) {
    const totals = agents.map(({ id, outcomes, cost }) => [id, { outcomes, ...cost, tokens: knownTokens(cost) }])
    printJson({
      ok: true,
      sessions: sessions.map(session => sessionAsJson(session)),
      agents: Object.fromEntries(totals),
    })
  } else if (sessions.length === 0) print('There are no sessions yet. Start one with `squad run "<task>"`.')
  else {
    const shown = verbose ? sessions : sessions.slice(-MAX_LISTED)
    printTable(
      ['Id', 'Outcome', 'Agent', 'Cost', 'Task'],
      shown.map(session => [
        session.id.slice(-6),
        paintStatus(session),
        session.agent,
        formatCost(costOf(session.calls)),
        clip(session.title, 32),
      ]),
    )
    if (shown.length < sessions.length) print(`  …and ${sessions.length - shown.length} earlier (--verbose lists them)`)
    print()
    printTable(
      ['Agent', 'Cost', 'Runs'],
      agents.map(({ id, outcomes, cost }) => [
        id,
        formatCost(cost),
        Object.entries(outcomes)
          .map(([outcome, times]) => `${times} ${outcome.replace('-', ' ')}`)
          .join(', '),
      ]),
    )
  }
  return true
}
