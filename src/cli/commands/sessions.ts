import {
  applySession,
  diffSession,
  discardSession,
  findSession,
  listSessions,
  resumeSession,
  type SessionList,
} from '../../app/sessions'
import { formatCost } from '../../runtime/session/cost'
import { count, some, suggest, UsageError } from '../../text'
import { command } from '../command'
import { log, paint, print, printResult, printTable } from '../print'
import { interruptible, progress, RUN_ARGS } from '../progress'
import { paintStatus, showSession } from '../session-report'
import { clipToWidth } from '../width'

const ACTIONS = ['list', 'show', 'diff', 'apply', 'resume', 'discard']
const MAX_LISTED = 20

const RESUME_ARGS = {
  message: { type: 'string', valueHint: 'text', description: 'With resume: what the agent should change' },
  ...RUN_ARGS,
} as const

export default command({
  args: {
    action: { type: 'positional', required: false, description: 'list, show, diff, apply, resume or discard' },
    id: { type: 'positional', required: false, description: 'A session, or the end of its id. Default: the last' },
    ...RESUME_ARGS,
  },
  examples: {
    'squad sessions diff': 'Read the change of the last run',
    'squad sessions apply': 'Bring it into your checkout',
    'squad sessions resume --message "Add a test"': 'Send it back with a remark',
  },
  async run({ args, firstOf }) {
    const { action = 'list', id } = args
    if (!ACTIONS.includes(action)) throw new UsageError(`Unknown action "${action}".`, suggest(action, ACTIONS))
    if (action === 'list' && id)
      throw new UsageError('list takes no id.', `Did you mean \`squad sessions show ${id}\`?`)
    const stray = action !== 'resume' && firstOf(RESUME_ARGS)
    if (stray) throw new UsageError(`--${stray} is only for resume.`)

    const request = { ...args, ...interruptible(progress(args)) }
    if (action === 'diff') return showDiff(await diffSession(request), args.json)
    if (action === 'apply') return showApplied(await applySession(request), args.json)
    if (action === 'discard') return showDiscarded(await discardSession(request), args.json)
    if (action !== 'list')
      return showSession(await (action === 'show' ? findSession : resumeSession)(request), args.json)
    const result = await listSessions(request)
    if (args.json) return printResult(result)
    if (result.sessions.length > 0) printList(result, args.verbose)
    else print('There are no sessions yet. Start one with `squad run "<task>"`.')
    return true
  },
})

/** A terminal gets colour, and none of a file's control characters. */
function showDiff(result: Awaited<ReturnType<typeof diffSession>>, json: boolean | undefined): boolean {
  if (json) return printResult(result)
  const colored = (line: string): string =>
    paint(
      /^(?:diff |--- |\+\+\+ )/.test(line) ? 'bold' : line[0] === '+' ? 'green' : line[0] === '-' ? 'red' : 'cyan',
      line,
    )
  const diff = result.diff.replace(/\n$/, '')
  if (!diff) log.warn(`Session ${result.id} has no change to show.`)
  else
    print(process.stdout.isTTY ? diff.replace(/(?![\n\t])\p{Cc}/gu, '').replace(/^(?:[-+@]|diff ).*/gm, colored) : diff)
  return true
}

function showApplied(result: Awaited<ReturnType<typeof applySession>>, json: boolean | undefined): boolean {
  if (json) return printResult(result)
  const { files, since } = result
  if (since) print(`You applied ${since.slice(0, 7)} before, so this is only what has been revised since.`)
  if (files.length === 0) print('Your checkout has this change already.')
  else log.success(`Staged ${count(files.length, 'file')}: ${some(files)}. Nothing is committed.`)
  return true
}

function showDiscarded(result: Awaited<ReturnType<typeof discardSession>>, json: boolean | undefined): boolean {
  if (json) return printResult(result)
  log.success(`Session ${result.id} is discarded.`)
  for (const { branch, commit } of result.saved.filter(one => !result.kept.includes(one.branch)))
    print(`  To get its work back: git branch ${branch} ${commit.slice(0, 12)}`)
  for (const branch of result.kept) log.warn(`Someone has taken over ${branch}, so that branch stays.`)
  return true
}

function printList({ sessions, agents, hosts }: SessionList, verbose: boolean | undefined): void {
  const shown = verbose ? sessions : sessions.slice(-MAX_LISTED)
  printTable(
    ['Id', 'Outcome', 'Agent', 'Cost', 'Task'],
    shown.map(one => [
      one.id.slice(-6),
      paintStatus(one.outcome),
      one.agent,
      formatCost(one),
      clipToWidth(one.title, 32),
    ]),
  )
  if (shown.length < sessions.length) print(`  …and ${sessions.length - shown.length} earlier (--verbose lists them)`)
  print()
  const rows = Object.entries(agents).map(([id, agent]) => {
    const runs = Object.entries(agent.outcomes).map(([outcome, times]) => `${times} ${outcome.replace('-', ' ')}`)
    return [id, formatCost(agent), runs.join(', ')]
  })
  printTable(['Agent', 'Cost', 'Runs'], rows)
  const byHost = Object.entries(hosts).map(([id, cost]) => [id, formatCost(cost)])
  if (byHost.length < 2) return
  print()
  printTable(['Host', 'Cost'], byHost)
}
