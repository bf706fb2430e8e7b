import { script } from '../compile/notice'
import { COORDINATOR_NAME, hostedName, PATHS, workers, type CompiledFile, type Squad } from '../model'
import { formatJson } from '../text'

/**
 * The script of a host's memory hook. It runs in a repository without squadkit, on whatever Node a teammate has, so it
 * is plain JavaScript. It only finds squadkit and passes the event on, so the two can be of different versions.
 *
 * `host` is the source of two functions. `readEvent(input)` turns the host's input into a `ChatEvent`, with the `cwd`
 * of the chat, or into nothing. `answer(text)` gives what the host reads as added context. They can use `team`, whose
 * `names` has the id of each agent that gets a brief, by what hosts call it.
 */
export function memoryFile(squad: Squad, path: string, host: string): CompiledFile {
  const briefed = [[COORDINATOR_NAME, 'coordinator'], ...workers(squad).map(agent => [hostedName(agent), agent.id])]
  const team = { config: squad.configFile, root: path.replace(/[^/]+/g, '..'), names: Object.fromEntries(briefed) }
  const content = script(squad, `const team = ${formatJson(team)}\n${LAUNCHER}\n${host}`)
  return { path, kind: 'generated', keys: 'hooks.memory', content }
}

const LAUNCHER = String.raw`const fs = require('fs')
const path = require('path')
const { spawnSync } = require('child_process')

// Whatever goes wrong, the chat goes on without the brief.
attempt(() => {
  const bytes = fs.readFileSync(0)
  const event = readEvent(JSON.parse(bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8').trim()))
  const here = fs.realpathSync(path.resolve(__filename, team.root))
  if (!event || isInOtherTeam(here, event.cwd)) return
  // A run briefs the agent that it starts, and records what is learned. Only a member that this agent starts needs us.
  const isRun = Boolean(process.env.SQUAD_AGENT)
  if (isRun && (event.type !== 'prompt' || event.session === event.chat)) return
  const root = isRun ? process.env.SQUAD_ROOT : here
  const entry = root && findSquadkit(root)
  if (!entry) return
  const input = JSON.stringify({ ...event, cwd: root, config: team.config, worktree: isRun ? here : undefined })
  const { stdout } = spawnSync(process.execPath, [entry], { cwd: root, input, timeout: 5000, killSignal: 'SIGKILL', maxBuffer: Infinity })
  const { context } = JSON.parse(stdout)
  if (context) console.log(JSON.stringify(answer(context)))
})

function attempt(work) {
  try {
    return work()
  } catch (error) {
    return undefined
  }
}

function isInOtherTeam(root, cwd) {
  const folder = fs.realpathSync(cwd || root)
  return folder.startsWith(root + path.sep) && (fs.existsSync(path.join(folder, '${PATHS.manifest}')) || isInOtherTeam(root, path.dirname(folder)))
}

// The command "squad" may be another program, so it is never started: it only shows where its package is.
function findSquadkit(root) {
  const folders = (process.env.PATH || '').split(path.delimiter).filter(path.isAbsolute)
  const places = [
    () => require('module').createRequire(path.join(root, team.config)).resolve('squadkit/package.json'),
    ...folders.flatMap(folder => ['squad', 'squad.cmd'].map(name => () => path.join(scriptOf(path.join(folder, name)), '../../package.json'))),
  ]
  for (const place of places) {
    const manifest = attempt(place)
    const entry = manifest && path.join(manifest, '../dist/hook.mjs')
    if (entry && fs.existsSync(entry) && attempt(() => require(manifest).name) === 'squadkit') return entry
  }
}

// A package manager installs a command as a link to its script, or as a small shim that names it.
function scriptOf(command) {
  const file = fs.realpathSync(command)
  if (path.basename(file) === 'cli.mjs' || fs.statSync(file).size > 20000) return file
  const named = /"([^"\n]*cli\.mjs)"|'([^'\n]*cli\.mjs)'|([^\s"']*cli\.mjs)/.exec(fs.readFileSync(file, 'utf8')).slice(1).find(Boolean)
  return fs.realpathSync(path.resolve(path.dirname(file), named.replace(/^(\$basedir|%dp0%|%~dp0)[\\/]/, '').replace(/\\/g, '/')))
}
`
