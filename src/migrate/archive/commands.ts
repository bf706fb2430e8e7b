import { RECORDS } from '../../config/keys'
import { formatPath, type ConfigPath } from '../../config/problems'
import type { LayerConfig } from '../../config/schema'
import { isData, some } from '../../text'
import type { Report } from '../notes'

/** Keys, at any depth, whose value is run as a program, or is an address that gets a token or the team's prompts. */
const RUNS = /^(?:setup|copy|verify|agentCmd|copilotFlags|command|sandbox|actions)$/
const CONNECTS = /^(?:endpoint|apiUrl|url)$/

/** An archive can come from anyone. Importing runs nothing, but using the team would, so each such value is shown whole. */
export function reportCommands(config: LayerConfig, files: Iterable<string>, report: Report): void {
  function visit(value: unknown, path: ConfigPath): void {
    const key = String(path.at(-1))
    // Below these, a key is an id or a task that someone chose.
    const isName = path.length === 2 && RECORDS.some(section => section === path[0])
    const shown = (): string => JSON.stringify(value)
    if (path.at(-2) === 'mcpServers' && isData(value))
      report(formatPath(path), `The host will start or contact this MCP server: ${shown()}`)
    else if (!isName && RUNS.test(key))
      report(formatPath(path), `This decides what runs on your machine when the team works: ${shown()}`)
    else if (!isName && CONNECTS.test(key)) report(formatPath(path), `Data will be sent to this address: ${shown()}`)
    else if (isData(value) && (isName || (key !== 'examples' && key !== 'casting')))
      for (const [name, inner] of Object.entries(value)) visit(inner, [...path, name])
  }
  visit(config, [])
  const { repo, authUser, logFile } = config.watch ?? {}
  if (repo) report('watch.repo', `The team will work on the issues of ${repo}, whatever this repository's remote is.`)
  if (authUser) report('watch.authUser', `The team will act on its issues as ${authUser}.`)
  if (logFile) report('watch.logFile', `\`squad watch\` will append to this file: ${JSON.stringify(logFile)}`)
  const scripts = [...files].filter(path => /\.(?:sh|bash|ps1|cmd|bat|[cm]?[jt]s|py|rb|exe)$/i.test(path))
  if (scripts.length > 0)
    report('scripts', `${some(scripts)}: a skill or charter may tell an agent to run these. Read them first.`)
}
