import { join } from 'node:path'
import spawn from 'cross-spawn'
import type { ProcessResult } from '../../adapters/process/process'
import { tokenVariables } from '../../adapters/process/tokens'
import type { Telemetry } from '../../config/sections/telemetry'
import { findProgram } from '../../io/programs'
import type { AgentAnswer, AgentCall, AgentFailure, Runner } from '../../runtime/ports'
import { isData, oneLine, parseData, textField, type Data } from '../../text'
import { createRunner, locateHost, type Advice, type Launch, type Start } from '../launch'
import { HOME, PROGRAM } from './facts'
import { commandLine } from './flags'
import { toolsAskedFor } from './tools'
import { readUsage } from './usage'

const EFFORT_REFUSED = /reasoning[ _-]effort/i

/** How Copilot and its API say that this account cannot have a model. */
const MODEL_REFUSED = [
  /\bmodel\b.{0,80}\b(?:(?:not|isn't|no longer) (?:found|supported|available|enabled|accessible|allowed)|unavailable|does not exist|is disabled|(?:disabled|blocked) by|requires enablement)/i,
  /\bno (?:(?:supported |available )models?|models? (?:is |are )?available|endpoints available for this model)\b/i,
  /\b(?:(?:enable|access to)(?: this| the)?|unknown|unsupported|invalid) model\b/i,
  /--model\b.{0,80}\b(?:is invalid|to enable)|\binvalid value .{0,80}--model\b/i,
  /\b(?:model_not_(?:supported|found|available)|no_available_model|unsupported_api_for_model)/,
]

const ADVICE: Advice = {
  'sign-in': 'Copilot is not signed in. Run `copilot login`, or set COPILOT_GITHUB_TOKEN.',
  'rate-limit': 'Copilot is rate-limited or out of quota. Try again later.',
}

interface Transcript {
  reply: string
  error?: Data
  /** Copilot exits with 0 even when it is interrupted, so only its last event shows that it finished. */
  finished: boolean
  aborted: boolean
}

export function createCopilotRunner(launch: Launch): Runner {
  const command = locateHost({ ...launch, command: launch.command ?? throughGh() }, PROGRAM)
  return createRunner(launch, { host: 'copilot', command, home: HOME, advice: ADVICE, invoke })
}

function throughGh(): string[] | undefined {
  const gh = !findProgram('copilot') && findProgram('gh')
  return gh && spawn.sync(gh, ['copilot', '--help'], { timeout: 30_000 }).status === 0 ? ['gh', 'copilot'] : undefined
}

async function invoke(start: Start, call: AgentCall): Promise<AgentAnswer> {
  const answer = await invokeOnce(start, call)
  // A model without levels of effort refuses the flag, and a chain may hold both kinds.
  if (!call.agent.reasoningEffort || !EFFORT_REFUSED.test(answer.failure?.message ?? '')) return answer
  call.onProgress(`the model has no reasoning effort "${call.agent.reasoningEffort}", and goes on with its own`)
  return invokeOnce(start, { ...call, agent: { ...call.agent, reasoningEffort: undefined } })
}

async function invokeOnce(
  { command, squad, env: inherited, scratch, run }: Start,
  call: AgentCall,
): Promise<AgentAnswer> {
  const usageFile = join(scratch, 'usage.json')
  // Unattended, Copilot runs the repository's hooks only with this variable.
  const env = { ...inherited, ...telemetryEnv(squad.telemetry), GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: 'true' }
  const user = { command, flags: squad.run.copilotFlags }
  const transcript: Transcript = { reply: '', finished: false, aborted: false }
  const result = await run({
    env,
    argv: commandLine(call, user, usageFile, tokenVariables(env), toolsAskedFor(squad, call, env)),
    // `-p` takes text and not a path, and an argument cannot pass 128 KiB.
    input: call.prompt,
    onLine: line => follow(transcript, parseData(line) ?? {}, call.onProgress),
  })
  const failure = failureOf(transcript, result)
  if (failure?.kind === 'sign-in') failure.message = `${explainToken(env)}${failure.message}`
  return { reply: transcript.reply, ...readUsage(usageFile), failure }
}

/** `copilot login` cannot help while one of these is set. */
function explainToken(env: NodeJS.ProcessEnv): string {
  const name = ['COPILOT_GITHUB_TOKEN', 'GH_TOKEN', 'GITHUB_TOKEN'].find(variable => env[variable])
  return name ? `It takes ${name} before your login, and that token needs the permission Copilot Requests. ` : ''
}

function follow(transcript: Transcript, event: Data, onProgress: (line: string) => void): void {
  const data = isData(event.data) ? event.data : {}
  if (event.type === 'tool.execution_start') {
    const { description, path, pattern, command } = isData(data.arguments) ? data.arguments : {}
    onProgress(`${String(data.toolName)} ${textField(command ?? path ?? pattern ?? description) ?? ''}`)
  }
  if (event.agentId) return
  if (event.type === 'assistant.message') transcript.reply = textField(data.content) ?? transcript.reply
  // With --autopilot, the last word is the summary of the `task_complete` tool.
  if (event.type === 'session.task_complete') transcript.reply += `\n\n${textField(data.summary) ?? ''}`
  if (event.type === 'session.error') transcript.error = data
  if (event.type === 'abort') transcript.aborted = true
  if (event.type === 'result') transcript.finished = true
}

function failureOf(
  { error, finished, aborted }: Transcript,
  { code, stderr }: ProcessResult,
): AgentFailure | undefined {
  if (code === 0 && finished && !aborted) return undefined
  const message = textField(error?.message) ?? (stderr.trim() || 'Copilot ended before it had finished.')
  const status = Number(error?.statusCode)
  if (error?.errorType === 'authentication' || status === 401) return { kind: 'sign-in', message }
  if (error?.errorType === 'rate_limit' || error?.errorType === 'quota' || status === 429 || status === 402)
    return { kind: 'rate-limit', message }
  if (EFFORT_REFUSED.test(message)) return { kind: 'error', message }
  // A long message is wrapped over several lines.
  const said = oneLine(`${message} ${textField(error?.errorCode) ?? ''}`)
  if (status === 404 || MODEL_REFUSED.some(pattern => pattern.test(said))) return { kind: 'model', message }
  if (status === 403 || (!error && /no authentication|not (?:logged|signed) in/i.test(message)))
    return { kind: 'sign-in', message }
  // With no event at all, it refused its flags or did not start.
  const isOutage = error
    ? status >= 500 || (Number.isNaN(status) && /connect|network|timed? ?out|fetch failed/i.test(message))
    : !finished && !aborted && stderr.trim() !== ''
  return { kind: isOutage ? 'outage' : 'error', message }
}

/** Copilot has no sampler, so whole invocations are sampled. */
function telemetryEnv({ enabled, endpoint, serviceName, sampleRate = 1 }: Telemetry): NodeJS.ProcessEnv {
  if (!enabled) return {}
  if (Math.random() >= sampleRate) return { COPILOT_OTEL_ENABLED: undefined, OTEL_EXPORTER_OTLP_ENDPOINT: undefined }
  return {
    COPILOT_OTEL_ENABLED: 'true',
    ...(endpoint && { OTEL_EXPORTER_OTLP_ENDPOINT: endpoint }),
    ...(serviceName && { OTEL_SERVICE_NAME: serviceName }),
  }
}
