import { recall, type Recollection } from '../../memory/recall'
import { count } from '../../text/strings'
import { command, JSON_ARG, UsageError } from '../command'
import { indent, paint, print, printJson } from '../print'
import { useProject } from '../project'

export default command({
  args: {
    query: { type: 'positional', required: true, description: 'The words to look for' },
    limit: { type: 'string', valueHint: 'number', description: 'How many results to show. Default: 10' },
    ...JSON_ARG,
  },
  async run({ args }) {
    const { query, limit = '10' } = args
    if (!/[\p{L}\p{N}]/u.test(query)) throw new UsageError('The query has no words.', 'Give a word or two to look for.')
    if (!/^[1-9]\d*$/.test(limit))
      throw new UsageError(`--limit cannot be "${limit}".`, 'Give a whole number from 1 up.')
    const { root, squad } = await useProject(args)
    const { total, results } = recall(root, squad, query, Number(limit))
    if (args.json) printJson({ ok: true, total, results })
    else if (total === 0) print('Nothing in the decisions, histories, minutes or logs matches.')
    else
      print(
        [
          ...results.map(describe),
          ...(total > results.length
            ? [paint('dim', `${results.length} of ${count(total, 'match', 'matches')}. --limit shows more.`)]
            : []),
        ].join('\n\n'),
      )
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
