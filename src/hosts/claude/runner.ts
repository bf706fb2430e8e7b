import { join } from 'node:path'
import type { ProcessResult } from '../../adapters/process/process'
import { withoutTokens } from '../../adapters/process/tokens'
import { readText } from '../../io/files'
import type { AgentAnswer, AgentCall, AgentFailure, Runner, Usage } from '../../runtime/ports'
import { isData, parseData, textField, type Data } from '../../text'
import { kindOfStatus } from '../failure'
import { GIVEN } from '../hook-groups'
import { createRunner, locateHost, LOST, type Advice, type Launch, type Start } from '../launch'
import { HOME, PROGRAM } from './facts'
import { commandLine } from './flags'

/** By its own word for what went wrong. */
const KINDS: Record<string, AgentFailure['kind']> = {
  authentication_failed: 'sign-in',
  billing_error: 'rate-limit',
  rate_limit: 'rate-limit',
  model_not_found: 'model',
  server_error: 'outage',
}

const ADVICE: Advice = {
  'sign-in': 'Claude Code is not signed in. Run `claude auth login`, or set ANTHROPIC_API_KEY.',
  'rate-limit': 'Claude Code is rate-limited or out of quota. Try again later.',
}

interface Transcript {
  error?: string
  /** The last: a member that runs in the background adds one. */
  result?: Data
}

export function createClaudeRunner(launch: Launch): Runner {
  return createRunner(launch, {
    host: 'claude',
    command: locateHost(launch, PROGRAM),
    home: HOME,
    advice: ADVICE,
    invoke,
  })
}

async function invoke(start: Start, call: AgentCall): Promise<AgentAnswer> {
  if (call.continues && !call.thread) return LOST
  const transcript: Transcript = {}
  const ended = await start.run({
    argv: commandLine(start, call),
    env: {
      // Its ten retries of a refused key take three minutes.
      CLAUDE_CODE_MAX_RETRIES: '3',
      ANTHROPIC_API_KEY: storedKey(start),
      ...withoutTokens(start.env),
      [GIVEN.variable]: '1',
      CLAUDECODE: undefined,
      CLAUDE_CODE_DISABLE_BACKGROUND_TASKS: '1',
      // The team's memory is in git.
      CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
      // These say how to do the work, and a selection does none.
      ...(call.purpose === 'select' && { CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1' }),
    },
    input: asMessage(call.prompt),
    onLine: line => follow(transcript, parseData(line) ?? {}, call),
  })
  const { result } = transcript
  if (result?.startup_failure_reason === 'resume_target_not_found') return LOST
  const failure = failureOf(transcript, ended)
  const denials = Array.isArray(result?.permission_denials) ? result.permission_denials.filter(isData) : []
  const denied = denials.map(({ tool_name: name, tool_input: input }) => describeUse(name, input))
  return { reply: (!failure && textField(result?.result)) || '', ...usageOf(result), denied, failure }
}

/**
 * In the last block of a message, `@/any/path` has that file sent, and a leading `/` runs a command. The blocks before it
 * are only text, so the prompt needs no escapes, which would spoil the code in it.
 */
function asMessage(prompt: string): string {
  const content = [prompt, 'Do as the text above says.'].map(text => ({ type: 'text', text }))
  return `${JSON.stringify({ type: 'user', message: { role: 'user', content } })}\n`
}

function follow(transcript: Transcript, event: Data, { onProgress, onThread }: AgentCall): void {
  if (event.subtype === 'init') onThread?.(String(event.session_id))
  if (event.type === 'result') transcript.result = event
  if (event.type !== 'assistant') return
  if (!event.parent_tool_use_id) transcript.error = textField(event.error)
  const blocks = isData(event.message) && Array.isArray(event.message.content) ? event.message.content : []
  for (const { name, input } of blocks.filter(isData).filter(({ type }) => type === 'tool_use'))
    onProgress(describeUse(name, input))
}

function describeUse(tool: unknown, input: unknown): string {
  const { command, file_path: path, pattern, description } = isData(input) ? input : {}
  return `${String(tool)} ${textField(command ?? path ?? pattern ?? description) ?? ''}`
}

/** A login to Anthropic's console leaves its key in a file that also has much else, which stays out of the sandbox. */
function storedKey({ sandbox, env }: Start): string | undefined {
  if (!sandbox?.isBubblewrap) return undefined
  return textField(parseData(readText(join(env[HOME.variable] || env.HOME || '', '.claude.json')) ?? '')?.primaryApiKey)
}

/** Neither the exit code nor `subtype` tells: it is 0 after an interrupt, and `success` after an error of the API. */
function failureOf({ error, result }: Transcript, { code, stderr }: ProcessResult): AgentFailure | undefined {
  if (code === 0 && result?.is_error === false && (result.terminal_reason ?? 'completed') === 'completed')
    return undefined
  // With no result, it refused its flags or did not start.
  if (!result && stderr.trim()) return { kind: 'outage', message: stderr }
  const said = result?.is_error ? (textField(result.result) ?? [result.errors].flat().join(' ')) : ''
  const kind = kindOfStatus(Number(result?.api_error_status), said) ?? KINDS[error ?? ''] ?? 'error'
  return { kind, message: said || 'Claude Code ended before it had finished.' }
}

/** Unlike `usage`, these count its members and the conversation's earlier calls. */
function usageOf(result: Data | undefined): Usage {
  if (!isData(result?.modelUsage)) return {}
  const models = Object.values(result.modelUsage).filter(isData)
  const total = (...keys: string[]): number =>
    models.flatMap(model => keys.map(key => Number(model[key]) || 0)).reduce((sum, amount) => sum + amount, 0)
  return {
    tokens: total('inputTokens', 'outputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'),
    cachedTokens: total('cacheReadInputTokens'),
    bill: typeof result.total_cost_usd === 'number' ? { dollars: result.total_cost_usd } : undefined,
  }
}
