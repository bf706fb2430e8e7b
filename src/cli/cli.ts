import { version } from '../../package.json'
import { nearest, own, UsageError } from '../text'
import { isHelpFlag } from './arguments'
import { ALIASES, COMMANDS, REPLACEMENTS } from './commands'
import { reportFailure } from './failure'
import { print, reserveStdout } from './print'

/** Resolves to the exit code: 0 for success, 1 for a failure or drift, 2 for a wrong call. */
export async function runCli(argv: string[], prepareToWatch?: () => Promise<void>): Promise<number> {
  const flags = argv.includes('--') ? argv.slice(0, argv.indexOf('--')) : argv
  const json = flags.includes('--json')
  try {
    const index = argv.findIndex(
      (word, at) => !word.startsWith('-') && argv[at - 1] !== '--cwd' && argv[at - 1] !== '--config',
    )
    const word = argv[index]
    if (word === undefined) return await withoutCommand(argv, flags.some(isHelpFlag))
    if (word === 'help') return await runCli(['--help', ...argv.slice(index + 1)])
    const name = own(ALIASES, word) ?? word
    const entry = own(COMMANDS, name)
    if (!entry) {
      const meant = nearest(word, Object.keys(COMMANDS))
      const guess = meant ? `Did you mean \`squad ${meant}\`?` : 'See `squad --help` for the commands.'
      throw new UsageError(`Unknown command "${word}".`, own(REPLACEMENTS, word) ?? guess)
    }
    if (name === 'watch') await prepareToWatch?.()
    const { default: runnable } = await entry.load()
    const rawArgs = argv.toSpliced(index, 1)
    if (runnable.asksForHelp(rawArgs)) {
      print(await (await import('./help')).helpFor(name, runnable))
      return 0
    }
    if (json) reserveStdout()
    return (await runnable.call(rawArgs)) ? 0 : 1
  } catch (error) {
    reportFailure(error, { json, verbose: flags.includes('--verbose') })
    return error instanceof UsageError ? 2 : 1
  }
}

async function withoutCommand(argv: string[], wantsHelp: boolean): Promise<number> {
  if (argv.includes('--version') || argv.includes('-v')) {
    print(version)
    return 0
  }
  if (argv.length > 0 && !wantsHelp)
    throw new UsageError('No command was given.', 'See `squad --help` for the commands.')
  print((await import('./help')).overview())
  return 0
}
