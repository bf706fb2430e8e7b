import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runProcess } from '../../adapters/process/process'
import { withoutTokens } from '../../adapters/process/tokens'
import type { AgentAnswer, AgentCall } from '../../runtime/ports'
import type { Launch } from '../launch'

/** EX_TEMPFAIL, from sysexits.h. */
const TRY_LATER = 75

/** Any program as the agent: `<command> <flags> -p <path of the brief>`, unless the command has `{file}` or `{prompt}`. */
export async function invokeCommand(
  { owner, command, flags, env, scratch }: Launch,
  call: AgentCall,
): Promise<AgentAnswer> {
  const file = join(scratch, 'brief.md')
  writeFileSync(file, call.prompt)
  const placeholder = /\{(file|prompt)\}/g
  const filled = command.map(word =>
    word.replace(placeholder, (_, name) => (name === 'file' ? file : call.prompt.replaceAll('\0', ''))),
  )
  const { code, stdout, stderr } = await runProcess({
    owner,
    cwd: call.cwd,
    signal: call.signal,
    argv: command.some(word => word.search(placeholder) >= 0)
      ? [...filled, ...flags]
      : [...command, ...flags, '-p', file],
    env: { ...withoutTokens(env), SQUAD_MODEL: call.model },
  })
  if (code === 0) return { reply: stdout }
  const ending = code === null ? 'was killed' : `ended with exit code ${code}`
  return {
    reply: stdout,
    failure: {
      kind: code === TRY_LATER ? 'outage' : 'error',
      message: `It ${ending}. ${(stderr.trim() || stdout.trim()).slice(-800)}`,
    },
  }
}
