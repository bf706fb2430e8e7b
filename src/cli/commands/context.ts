import { buildBrief } from '../../memory/brief'
import { readTask } from '../../model/assignment'
import { findAgent, memberFinder } from '../../model/members'
import { SquadError } from '../../text/errors'
import { suggest } from '../../text/strings'
import { command, JSON_ARG } from '../command'
import { print, printJson } from '../print'
import { useProject } from '../project'

export default command({
  args: {
    agent: { type: 'positional', required: true, description: "The agent's id or name" },
    task: { type: 'positional', required: true, description: 'The task. Its first line is the title' },
    ...JSON_ARG,
  },
  async run({ args }) {
    const { root, squad } = await useProject(args)
    const agent = findAgent(squad, args.agent)
    if (!agent) {
      const problem = memberFinder(squad)(args.agent)
        ? `"${args.agent}" has no charter or history, and so no brief.`
        : `The team has no agent "${args.agent}".`
      throw new SquadError(
        problem,
        suggest(
          args.agent,
          squad.agents.map(({ id }) => id),
        ),
      )
    }
    // The line break that ends the output counts too.
    const maxChars = squad.memory.contextChars - 1
    const brief = buildBrief({ root, squad, agent, task: readTask(args.task), maxChars })
    if (args.json) printJson({ ok: true, agent: agent.id, chars: brief.text.length, ...brief })
    else print(brief.text)
    return true
  },
})
