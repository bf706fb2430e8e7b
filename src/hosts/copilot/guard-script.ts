/**
 * The body of `.github/hooks/squad-guard.cjs`, which follows a `policy` constant. It has to run in a repository
 * without squadkit, on whatever Node a teammate has, so it is plain JavaScript with no dependencies.
 */
export const GUARD_SCRIPT = String.raw`const fs = require('fs')
const os = require('os')
const path = require('path')

const root = fs.realpathSync(path.join(__dirname, '..', '..'))
const call = JSON.parse(fs.readFileSync(0, 'utf8'))
const args = typeof call.toolArgs === 'string' && call.toolArgs.startsWith('{') ? JSON.parse(call.toolArgs) : call.toolArgs || {}
const reason = blockedCommand() || forbiddenPath() || tooManyQuestions()
if (reason) console.log(JSON.stringify({ permissionDecision: 'deny', permissionDecisionReason: reason }))

function blockedCommand() {
  const line = /bash|shell/.test(call.toolName) ? args.command || args.input : undefined
  if (typeof line !== 'string') return undefined
  const wordsOf = text => text.toLowerCase().replace(/\\\r?\n|["'\\]/g, '').replace(/[;&|()\x60\n]+/g, ' ; ').split(/\s+/).filter(Boolean)
  const blocked = policy.blockedCommands.find(command => holds(wordsOf(line), wordsOf(command)))
  return blocked && 'The team does not allow "' + blocked + '" (hooks.blockedCommands). Do not work around this.'
}

// Options may stand between the words: "git push" also blocks "git -C app push".
function holds(words, wanted) {
  const fits = (word, pattern) => new RegExp('^' + pattern.replace(/[.+?^$(){}[\]]/g, '\\$&').replace(/\*/g, '.*') + '$').test(word)
  const from = (at, next) => {
    if (next === wanted.length) return true
    if (at === words.length) return false
    if (fits(words[at], wanted[next]) && from(at + 1, next + 1)) return true
    const mayPass = /^[-;]/.test(wanted[next]) || words[at].startsWith('-') || (words[at - 1].startsWith('-') && !words[at - 1].includes('='))
    return words[at] !== ';' && mayPass && from(at + 1, next)
  }
  return words.some((word, at) => [word, path.basename(word, '.exe')].some(name => fits(name, wanted[0])) && from(at + 1, 1))
}

function forbiddenPath() {
  const isSquad = process.env.SQUAD_AGENT || policy.agents.includes(call.agentType)
  if (!policy.allowed || !isSquad || !/^(create|edit|write|apply_patch|str_replace.*)$/.test(call.toolName) || args.command === 'view') return undefined
  const patch = typeof args === 'string' ? args : args.input || args.patch || ''
  const patched = [...patch.matchAll(/^\s*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(match => match[1].trim())
  const under = (sources, file) => sources.some(source => new RegExp(source).test(file))
  const forbidden = [args.path, ...patched].filter(Boolean).map(fromRoot).find(file =>
    !under(policy.memory, file) && (file.startsWith('../') || !under(policy.allowed, file) || under(policy.excluded, file)))
  return forbidden && forbidden + ' is outside the paths that the team may write (hooks.allowedWritePaths).'
}

function fromRoot(file) {
  const real = name => (fs.existsSync(name) ? fs.realpathSync(name) : path.join(real(path.dirname(name)), path.basename(name)))
  return path.relative(root, real(path.resolve(call.cwd || root, file))).split(path.sep).join('/')
}

function tooManyQuestions() {
  if (call.toolName !== 'ask_user' || policy.maxAskUser === undefined) return undefined
  const tally = path.join(os.tmpdir(), 'squad-questions-' + String(call.parentAgentId || call.sessionId).replace(/\W/g, ''))
  fs.appendFileSync(tally, '.')
  return fs.statSync(tally).size > policy.maxAskUser && 'No more questions (hooks.maxAskUser). Decide, and say what you assumed.'
}
`
