/** How a host speaks to its guard. Each is source text, and the last three are expressions of the hook's `input`. */
export interface GuardDialect {
  /** Defines RUNS, WRITES and ASKS, which match the names of its tools. */
  tools: string
  /** Prints the denial for `reason`. */
  denial: string
  /** The arguments of the call to `tool`. */
  args: string
  /** The name of the agent that makes it. */
  agent: string
  /** Whether another hook answers this call. */
  isOthers?: string
}

/**
 * The body of a host's `squad-guard.cjs`, two folders below the root, which follows a `policy` constant. It has to run in
 * a repository without squadkit, on whatever Node a teammate has, so it is plain JavaScript with no dependencies.
 */
export const guardScript = ({
  tools,
  denial,
  args,
  agent,
  isOthers,
}: GuardDialect): string => String.raw`const fs = require('fs')
const os = require('os')
const path = require('path')
const url = require('url')

${tools}

const root = fs.realpathSync(path.join(__dirname, '..', '..'))
let reason
try {
  const call = readCall()
  reason = blockedCommand(call) || forbiddenPath(call) || tooManyQuestions(call)
} catch (error) {
  reason = "The team's guard cannot read this call, so it is denied: " + error.message
}
if (reason) {
${denial}
}

function readCall() {
  const bytes = fs.readFileSync(0)
  const input = JSON.parse(bytes.toString(bytes[0] === 0xff ? 'utf16le' : 'utf8').trim())${isOthers ? `\n  if (${isOthers}) process.exit(0)` : ''}
  const tool = input.toolName || input.tool_name
  if (typeof tool !== 'string') throw new Error('it names no tool.')
  const args = ${args}
  return {
    line: RUNS.test(tool) ? commandIn(args.task || args, tool) : '',
    files: WRITES.test(tool) && args.command !== 'view' ? filesIn(args) : [],
    asks: ASKS.test(tool),
    cwd: input.cwd || root,
    session: input.parentAgentId || input.sessionId || input.session_id,
    isMember: process.env.SQUAD_AGENT || policy.agents.includes(${agent}),
  }
}

function parsed(value) {
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value.trim()) : value
}

function commandIn(args, tool) {
  const words = [].concat(typeof args === 'string' ? args : [args.command, args.input].find(Boolean) || [], args.args || [])
  // What is typed into a running shell may be nothing.
  if (words.some(word => typeof word !== 'string') || (words.length === 0 && !/^(write|send)_/.test(tool))) throw new Error('it has no command.')
  return words.join(' ')
}

function filesIn(args) {
  const patch = typeof args === 'string' ? args : args.input || args.patch || ''
  const patched = [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm)].map(match => match[1].trim())
  const named = [args].concat(parsed(args.replacements) || []).flatMap(edit => [edit.path, edit.filePath, edit.file_path, edit.dirPath].concat(edit.files))
  const files = [...named, ...patched].filter(Boolean)
  if (files.length === 0) throw new Error('it names no file.')
  return files
}

function wordsOf(line) {
  return line.replace(/\\\r?\n|["'\\]/g, '').replace(/[;&|()\x60\n]+/g, ' ; ').replace(/(?<![-=])>+/g, ' > ').split(/\s+/).filter(Boolean)
}

function blockedCommand({ line }) {
  const words = wordsOf(line.toLowerCase())
  const blocked = policy.blockedCommands.find(command => holds(words, wordsOf(command.toLowerCase())))
  return blocked && 'The team does not allow "' + blocked + '" (hooks.blockedCommands). Do not work around this.'
}

// Options may stand between the words: "git push" also blocks "git -C app push". One pass, since a timeout allows the call.
function holds(words, wanted) {
  const patterns = wanted.map(word => new RegExp('^' + word.replace(/[.+?^$(){}[\]]/g, '\\$&').replace(/\*/g, '.*') + '$'))
  let matched = new Set()
  return wanted.length > 0 && words.some((word, at) => {
    const isOption = word.startsWith('-') || /^-[^=]*$/.test(words[at - 1])
    const next = new Set([word, path.basename(word).replace(/\.(exe|cmd|bat)$/, '')].some(name => patterns[0].test(name)) ? [1] : [])
    for (const count of matched) {
      if (patterns[count].test(word)) next.add(count + 1)
      if (word !== ';' && (isOption || /^[-;]/.test(wanted[count]))) next.add(count)
    }
    matched = next
    return matched.has(wanted.length)
  })
}

function forbiddenPath({ line, files, cwd, isMember }) {
  const under = (sources, file, flags) => (sources || []).some(source => new RegExp(source, flags).test(file))
  const pathsOf = names => [...new Set(names)].flatMap(name => fromRoot(cwd, name)).filter(file => !under(policy.memory, file, 'i'))
  // The commands that are blocked for everyone stay blocked only if nobody can switch the hook off.
  const guarded = pathsOf([...files, ...shellTargets(line, cwd)]).find(file =>
    under(isMember ? policy.guarded : [policy.switches], file, 'is') && (!under(policy.granted, file) || under(policy.excluded, file)))
  if (guarded) return guarded + " steers the team or its guard, and no agent may change it. Give the change to the user."
  const outside = isMember && policy.allowed && pathsOf(files).find(file =>
    file.startsWith('../') || path.isAbsolute(file) || !under(policy.allowed, file) || under(policy.excluded, file))
  return outside && outside + ' is outside the paths that the team may write (hooks.allowedWritePaths).'
}

// What a command plainly writes or removes. A script can hide that, so a run's diff is checked too.
function shellTargets(line, cwd) {
  const isPlain = word => word.length < 256 && /^[\w./-]+$/.test(word)
  return wordsOf(line).join(' ').split(' ; ').flatMap(command => {
    const words = command.split(' ')
    const operands = words.slice(1).filter(isPlain)
    if (words[0] === 'cd' && operands.length === 1) cwd = path.resolve(cwd, operands[0])
    const last = /^(git )?(cp|mv|ln) /.test(command) && operands.pop()
    const isFolder = last && fs.existsSync(path.resolve(cwd, last) + path.sep)
    return [
      ...words.filter((word, at) => words[at - 1] === '>' && isPlain(word)),
      ...(/^(git )?(rm|mv|tee|truncate|sed -i\S*) /.test(command) ? operands : []),
      ...(isFolder ? operands.map(file => path.join(last, path.basename(file))) : last ? [last] : []),
    ].map(file => path.resolve(cwd, file))
  })
}

// Where a write lands, and for a link inside the project its own name too.
function fromRoot(cwd, name) {
  const real = (file, hops) => {
    if (fs.existsSync(file)) return fs.realpathSync(file)
    const folder = path.dirname(file) === file ? file : real(path.dirname(file), hops)
    const entry = fs.existsSync(folder) && fs.statSync(folder).isDirectory() && fs.lstatSync(file, { throwIfNoEntry: false })
    return entry && hops < 40 ? real(path.resolve(folder, fs.readlinkSync(file)), hops + 1) : path.join(folder, path.basename(file))
  }
  const file = path.resolve(cwd, name.startsWith('file:') ? url.fileURLToPath(name) : name)
  const [landing, own] = [real(file, 0), file].map(place => path.relative(root, place).split(path.sep).join('/'))
  return policy.guarded.some(source => new RegExp(source, 'i').test(own)) ? [own, landing] : [landing]
}

function tooManyQuestions({ asks, session }) {
  if (!asks || policy.maxAskUser === undefined) return undefined
  const tally = path.join(os.tmpdir(), 'squad-questions-' + String(session).replace(/\W/g, ''))
  fs.appendFileSync(tally, '.')
  return fs.statSync(tally).size > policy.maxAskUser && 'No more questions (hooks.maxAskUser). Decide, and say what you assumed.'
}
`
