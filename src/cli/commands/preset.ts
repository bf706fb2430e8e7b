import { newPreset } from '../../app/preset'
import { UsageError } from '../../text'
import { command } from '../command'
import { CHANGE_MARKS, log, paint, print, printResult } from '../print'

export default command({
  args: {
    action: { type: 'positional', required: true, description: 'new' },
    folder: { type: 'positional', required: false, description: 'A new or empty folder' },
    name: { type: 'string', valueHint: 'package', description: "The package's name. Default: the folder's" },
  },
  examples: {
    'squad preset new acme-squad': 'Start a preset in the folder acme-squad',
  },
  async run({ args }) {
    const { action, folder } = args
    if (action !== 'new' || folder === undefined)
      throw new UsageError(
        action === 'new' ? 'The folder is missing.' : `Unknown action "${action}".`,
        'Call it as `squad preset new <folder>`.',
      )
    const result = await newPreset({ ...args, folder })
    if (args.json) return printResult(result)
    for (const file of result.files) print(`  ${CHANGE_MARKS.create} ${file}`)
    log.success(`Wrote the package ${result.name} to ${folder}.`)
    print(
      `\nThe preset is index.js. In that folder, run ${paint('cyan', 'npm install')}, then ${paint('cyan', 'npm test')}.`,
    )
    return true
  },
})
