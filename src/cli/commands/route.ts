import { readSkills } from '../../memory/skills'
import { assignTask, readTask } from '../../model/assignment'
import { memberFinder } from '../../model/members'
import { command, JSON_ARG } from '../command'
import { columns, paint, print, printJson } from '../print'
import { useProject } from '../project'

export default command({
  args: {
    task: { type: 'positional', required: true, description: 'The task. Its first line is the title' },
    label: { type: 'string', valueHint: 'name', description: 'A label of the task; may be repeated' },
    ...JSON_ARG,
  },
  async run({ args, all }) {
    const { root, squad } = await useProject(args)
    const labels = all('label')
      .flatMap(label => label.split(','))
      .map(label => label.trim())
    const { agents, reason, tier, skills, model } = assignTask(
      squad,
      { ...readTask(args.task), labels },
      readSkills(root, squad),
    )
    if (args.json) {
      printJson({
        ok: true,
        agents,
        reason,
        tier,
        skills: skills.map(({ skill }) => skill.id),
        model: model?.chain[0] ?? null,
      })
      return true
    }
    const find = memberFinder(squad)
    const [owner = 'nobody', ...others] = agents.map(id => `${find(id)?.name} (${id})`)
    const rows = Object.entries({
      Owner: paint('bold', owner),
      Why: reason,
      Consults: others.join(', '),
      Tier: tier === 'standard' ? '' : tier,
      Skills: skills.map(({ skill }) => skill.id).join(', '),
      Model: model ? `${model.chain[0]} (${model.reason})` : '',
    })
    print(columns(rows.filter(([, value]) => value).map(([label, value]) => [paint('dim', label), value])))
    return true
  },
})
