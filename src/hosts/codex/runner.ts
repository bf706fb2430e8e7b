import type { ProcessResult } from '../../adapters/process/process'
import { withoutTokens } from '../../adapters/process/tokens'
import type { AgentAnswer, AgentCall, AgentFailure, Runner } from '../../runtime/ports'
import { isData, parseData, textField, type Data } from '../../text'
import { kindOfStatus } from '../failure'
import { GIVEN } from '../hook-groups'
import { createRunner, locateHost, LOST, type Advice, type Launch, type Start } from '../launch'
import { HOME, PROGRAM } from './facts'
import { commandLine } from './flags'
import { promptFor } from './prompt'

/** It has no code for a failure, and not always a status in the message. */
const KINDS: [AgentFailure['kind'], RegExp][] = [
  ['model', /model_not_found|\bmodel\b.{0,80}\b(?:not (?:supported|found|available)|does not exist)/i],
  ['sign-in', /missing environment variable|not logged in|(?:log|sign) in again/i],
  ['rate-limit', /usage limit|quota exceeded|out of credits/i],
  ['outage', /high demand|at capacity|stream disconnected|connection failed|error sending request/i],
]

const ADVICE: Advice = {
  'sign-in': 'Codex is not signed in. Run `codex login`, or set CODEX_API_KEY.',
  'rate-limit': 'Codex is rate-limited or out of quota. Try again later.',
}

const NO_SANDBOX =
  "Codex's own sandbox does not start here, so it can run no command. It needs user namespaces, and a home outside /tmp."

interface Transcript {
  reply: string
  thread?: string
  /** Of `turn.completed`, which alone shows that it finished. Items of the type `error` can be mere warnings. */
  usage?: Data
  error?: string
  startedOthers?: true
  /** Why its own sandbox did not start. It then goes on without a shell, and exits with 0. */
  sandboxFault?: string
  hasShell?: true
}

export function createCodexRunner(launch: Launch): Runner {
  return createRunner(launch, {
    host: 'codex',
    command: locateHost(launch, PROGRAM),
    home: HOME,
    advice: ADVICE,
    invoke,
  })
}

async function invoke(start: Start, call: AgentCall): Promise<AgentAnswer> {
  if (call.continues && !call.thread) return LOST
  const transcript: Transcript = { reply: '' }
  const ended = await start.run({
    argv: commandLine(start, call),
    env: { ...withoutTokens(start.env), [GIVEN.variable]: '1' },
    input: promptFor(start, call),
    onLine: line => follow(transcript, parseData(line) ?? {}, call),
  })
  const { reply, thread, usage, startedOthers } = transcript
  if (call.thread && !thread && /no rollout found/.test(ended.stderr)) return LOST
  const failure = failureOf(transcript, ended)
  const tokens = Number(usage?.input_tokens) + Number(usage?.output_tokens)
  return {
    reply,
    // It counts the conversation's earlier calls, but not its members, and names no price.
    ...(tokens >= 0 && { tokens, cachedTokens: Number(usage?.cached_input_tokens) || 0, costsMore: startedOthers }),
    failure,
  }
}

function follow(transcript: Transcript, event: Data, { onProgress, onThread }: AgentCall): void {
  const item = isData(event.item) ? event.item : {}
  if (event.type === 'thread.started') {
    transcript.thread = String(event.thread_id)
    onThread?.(transcript.thread)
  }
  if (event.type === 'turn.completed') transcript.usage = isData(event.usage) ? event.usage : {}
  if (event.type === 'turn.failed' && isData(event.error)) transcript.error = textField(event.error.message)
  if (item.type === 'agent_message') transcript.reply = textField(item.text) ?? transcript.reply
  if (item.type === 'command_execution' && event.type === 'item.completed') {
    const fault = item.exit_code !== 0 && /^bwrap: .*/.exec(String(item.aggregated_output))?.[0]
    Object.assign(transcript, fault ? { sandboxFault: fault } : { hasShell: true })
  }
  if (item.tool === 'spawn_agent') transcript.startedOthers = true
  if (event.type !== 'item.started') return
  const paths = Array.isArray(item.changes) ? item.changes.filter(isData).map(({ path }) => path) : []
  onProgress(textField(item.command ?? item.tool ?? item.query) ?? `${String(item.type)} ${paths.join(' ')}`)
}

function failureOf(
  { thread, usage, error, sandboxFault, hasShell }: Transcript,
  { code, stderr }: ProcessResult,
): AgentFailure | undefined {
  if (sandboxFault && !hasShell) return { kind: 'outage', message: sandboxFault, advice: NO_SANDBOX }
  if (code === 0 && usage) return undefined
  // With no event at all, it refused its flags or settings, or did not start.
  if (!thread && stderr.trim()) return { kind: 'outage', message: stderr.slice(-1000) }
  const message = error ?? 'Codex ended before it had finished.'
  const status = Number(/\bstatus"?:? ?(\d{3})\b/.exec(message)?.[1])
  return {
    kind: KINDS.find(([, pattern]) => pattern.test(message))?.[0] ?? kindOfStatus(status, message) ?? 'error',
    message,
  }
}
