import { route } from '../../app/route'
import { command } from '../command'
import { columns, indent, log, paint, print, printResult } from '../print'

export default command({
  args: {
    task: { type: 'positional', required: true, description: 'The task. Its first line is the title' },
    label: { type: 'string', valueHint: 'name', description: 'A label of the task; may be repeated' },
  },
  examples: {
    'squad route "Tooltip overlaps the sidebar"': 'See the owner, the reason and the model',
    'squad route "Checkout is slow" --label bug': 'The same for an issue with a label',
  },
  async run({ args, all }) {
    const labels = all('label').flatMap(given => given.split(',').map(label => label.trim()))
    const result = await route({ ...args, labels })
    if (result.error) log.error(`${result.error.message}\n${indent(result.error.hint)}`)
    if (args.json) return printResult(result)
    if (result.error) return false
    const { agents, reason, tier, sure, fits = [], skills, model, detail } = result
    const [owner = 'nobody', ...others] = agents.map((id, index) => `${detail.names[index]} (${id})`)
    const runnersUp = fits
      .filter(({ agent }) => agent !== agents[0])
      .map(({ agent, words }) => agent + (words.length > 0 ? ` (${words.join(', ')})` : ''))
    const rows = Object.entries({
      Owner: paint('bold', owner),
      Why: reason,
      'Runners-up': runnersUp.join('; '),
      Unsure: !sure && agents.length > 0 ? 'the coordinator picks a member before work starts' : '',
      Consults: others.join(', '),
      Tier: tier === 'standard' ? '' : tier,
      Skills: skills.join(', '),
      Model: model ? `${model} (${detail.modelReason})` : '',
    })
    print(columns(rows.filter(([, value]) => value).map(([label, value]) => [paint('dim', label), value])))
    return true
  },
})
