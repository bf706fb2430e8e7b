import { recallMemory } from '../../app/recall'
import type { Recollection } from '../../memory/recall'
import { count, paragraphs } from '../../text'
import { command } from '../command'
import { indent, paint, print, printResult } from '../print'

export default command({
  args: {
    query: { type: 'positional', required: true, description: 'The words to look for' },
    limit: { type: 'string', valueHint: 'number', description: 'How many results to show. Default: 10' },
  },
  examples: {
    'squad recall "rounding" --limit 3': 'Find what the team knows about it',
  },
  async run({ args }) {
    const result = await recallMemory(args)
    if (args.json) return printResult(result)
    const { total, results } = result
    const tally = paint('dim', `${results.length} of ${count(total, 'match', 'matches')}. --limit shows more.`)
    if (total === 0) print('Nothing in the decisions, histories, minutes or logs matches.')
    else print(paragraphs(...results.map(describe), total > results.length && tally))
    return true
  },
})

function describe({ title, path, line, replacedBy, excerpt }: Recollection): string {
  const place = paint('dim', `${path}:${line}`)
  const details = [title && place, replacedBy && paint('yellow', `Replaced by "${replacedBy}"`), excerpt].filter(
    Boolean,
  )
  return `${title ? paint('bold', title) : place}\n${indent(details.join('\n'))}`
}
