import { findSession, listSessions, resumeSession, type SessionList } from '../../app/sessions'
import { formatCost } from '../../runtime/session/cost'
import { suggest, UsageError } from '../../text'
import { command } from '../command'
import { print, printResult, printTable } from '../print'
import { interruptible, progress, RUN_ARGS } from '../progress'
import { paintStatus, showSession } from '../session-report'
import { clipToWidth } from '../width'

const ACTIONS = ['list', 'show', 'resume']
const MAX_LISTED = 20

export default command({
  args: {
    action: { type: 'positional', required: false, description: 'list (the default), show or resume' },
    id: { type: 'positional', required: false, description: 'A session, or the end of its id. Default: the last' },
    ...RUN_ARGS,
  },
  async run({ args, firstOf }) {
    const { action = 'list', id } = args
    if (!ACTIONS.includes(action)) throw new UsageError(`Unknown action "${action}".`, suggest(action, ACTIONS))
    if (action === 'list' && id)
      throw new UsageError('list takes no id.', `Did you mean \`squad sessions show ${id}\`?`)
    const stray = action !== 'resume' && firstOf(RUN_ARGS)
    if (stray) throw new UsageError(`--${stray} is only for resume.`)

    const request = { ...args, ...interruptible(progress(args)) }
    if (action !== 'list')
      return showSession(await (action === 'show' ? findSession : resumeSession)(request), args.json)
    const result = await listSessions(request)
    if (args.json) return printResult(result)
    if (result.sessions.length > 0) printList(result, args.verbose)
    else print('There are no sessions yet. Start one with `squad run "<task>"`.')
    return true
  },
})

function printList({ sessions, agents }: SessionList, verbose: boolean | undefined): void {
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
}
