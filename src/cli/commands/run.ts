import { askGit } from '../../io/git'
import { readTask } from '../../model/assignment'
import { memberFinder } from '../../model/members'
import { misspeltTier } from '../../model/models'
import { createRun, findUnfinished, keyOfTask, reopenRun } from '../../runtime/run/run'
import { findRuns, statusOf } from '../../runtime/session/store'
import { SquadError } from '../../text/errors'
import { command, JSON_ARG, UsageError } from '../command'
import { createRuntime, progress, RUN_ARGS, runOverrides, useTeam } from '../runtime'
import { performAndReport, staffTask } from '../task'

export default command({
  args: {
    task: { type: 'positional', required: false, description: 'What to do. Its first line is the title' },
    issue: { type: 'string', valueHint: 'number', description: 'Do this GitHub issue, and open a pull request' },
    agent: { type: 'string', valueHint: 'id', description: 'Give it to this agent, whatever the routing' },
    model: { type: 'string', valueHint: 'id', description: 'Use this model or tier for the work' },
    unattended: { type: 'boolean', description: 'With --issue: nothing to do is no failure' },
    ...RUN_ARGS,
    ...JSON_ARG,
  },
  async run({ args }) {
    const meant = args.model && misspeltTier(args.model)
    if (meant) throw new UsageError(`"${args.model}" is neither a tier nor a model id.`, `Did you mean "${meant}"?`)
    if (args.issue !== undefined) {
      if (args.task !== undefined) throw new UsageError('Give a task or --issue, not both.')
      return (await import('../issue-run')).runIssue({ ...args, issue: args.issue })
    }
    if (args.unattended) throw new UsageError('--unattended is only for --issue.')
    if (!args.task?.trim())
      throw new UsageError('The task is missing.', 'Call it as `squad run "<task>"` or `squad run --issue <number>`.')
    const team = await useTeam(args)
    const task = readTask(args.task)
    const { agents, tier, reason } = staffTask(team.squad, task, args.agent)
    const report = progress(args)
    const runtime = await createRuntime(team, report)
    const key = keyOfTask(task, agents[0])

    const twin = findRuns(team.root, key).find(run => statusOf(run) === 'running')
    if (twin)
      throw new SquadError(
        `This task is being worked on already, by process ${twin.owner.pid}.`,
        `See \`squad sessions show ${twin.id}\`.`,
      )
    const unfinished = findUnfinished(team.root, key)
    if (unfinished) {
      report('notice', `Going on with session ${unfinished.id}, which was cut short.`)
      unfinished.modelOverride = args.model ?? unfinished.modelOverride
      return performAndReport(runtime, await reopenRun(runtime, unfinished), args.json)
    }

    const base = await runtime.repository.head()
    report('notice', `${memberFinder(team.squad)(agents[0])?.name} (${agents[0]}) takes it: ${reason}.`)
    if (askGit(team.root, ['--no-optional-locks', 'status', '--porcelain', '--untracked-files=no'])) {
      report('warning', 'The agent starts from your last commit, and does not see uncommitted changes.')
    }
    const { timeoutMs: _timeout, ...overrides } = runOverrides(args)
    return performAndReport(
      runtime,
      createRun(runtime, { task, agents, tier, base, key, modelOverride: args.model, overrides }),
      args.json,
    )
  },
})
