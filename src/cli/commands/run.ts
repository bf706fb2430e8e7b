import { runEither, type IssueResult } from '../../app/run-issue'
import { hasSucceeded } from '../../runtime/issue/result'
import { command } from '../command'
import { log, printResult } from '../print'
import { BASE_ARG, interruptible, progress, RUN_ARGS } from '../progress'
import { printSession, showSession } from '../session-report'

export default command({
  args: {
    task: { type: 'positional', required: false, description: 'What to do. Its first line is the title' },
    issue: {
      type: 'string',
      valueHint: 'number',
      description: 'Do this issue or work item, and open a pull request',
    },
    agent: { type: 'string', valueHint: 'id', description: 'Give it to this agent, whatever the routing' },
    team: { type: 'boolean', description: 'Have it planned, and done by several members' },
    'dry-run': { type: 'boolean', description: 'With --team: show the plan, and stop' },
    model: { type: 'string', valueHint: 'id', description: 'Use this model or tier for the work' },
    unattended: { type: 'boolean', description: 'With --issue: nothing to do is no failure' },
    ...BASE_ARG,
    ...RUN_ARGS,
  },
  examples: {
    'squad run "The invoices endpoint returns 500"': 'One agent fixes it',
    'squad run --team "Add refunds, with tests"': 'Several members share the work',
    'squad run --issue 12': 'Turn an issue into a pull request',
  },
  async run({ args }) {
    const result = await runEither({ ...args, ...interruptible(progress(args)) })
    return 'status' in result ? showIssue(result, args.json) : showSession(result, args.json)
  },
})

function showIssue(result: IssueResult, json: boolean | undefined): boolean {
  const { issue, status, reason, pull, run, session } = result.detail
  const succeeded = hasSucceeded(result.detail)
  if (json) printResult(result)
  else if (run && session) printSession(succeeded ? { ...run, commit: undefined, commits: undefined } : run, session)
  const say = result.ok ? log.warn : log.error
  const handedOver = status === 'handed-over' ? ', and is handed to people' : ''
  if (succeeded) log.success(`#${issue} is ${status}${pull ? `: ${pull.url}` : '.'}`)
  else if (status === 'skipped') say(`#${issue} was left alone: ${reason}.`)
  else say(`#${issue} was not delivered${handedOver}. ${reason === run?.ending?.reason ? '' : reason}`.trim())
  return result.ok
}
