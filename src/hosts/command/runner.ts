import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { runProcess } from '../../adapters/process/process'
import { withoutTokens } from '../../adapters/process/tokens'
import type { AgentAnswer, AgentCall, Runner } from '../../runtime/ports'
import { locateCommand, withCallSetting, type CallSetting, type Launch } from '../launch'

/** EX_TEMPFAIL, from sysexits.h. */
const TRY_LATER = 75

export function createCommandRunner(launch: Launch): Runner {
  const command = locateCommand(launch.root, launch.squad.run.agentCmd ?? [])
  return {
    can: { loadAgent: false, resume: false, beReadOnly: false, pickModels: false, reportUsage: false },
    invoke: call => withCallSetting(launch, call, setting => invoke({ ...launch, ...setting }, command, call)),
  }
}

/** Any program as the agent: `<command> <flags> -p <path of the brief>`, unless the command has `{file}` or `{prompt}`. */
async function invoke(
  { owner, squad, env, scratch }: Launch & CallSetting,
  command: readonly string[],
  call: AgentCall,
): Promise<AgentAnswer> {
  const flags = squad.run.copilotFlags
  const file = join(scratch, 'brief.md')
  writeFileSync(file, call.prompt)
  const placeholder = /\{(file|prompt)\}/g
  const filled = command.map(word =>
    word.replace(placeholder, (_, name) => (name === 'file' ? file : call.prompt.replaceAll('\0', ''))),
  )
  const hasPlaceholder = command.some(word => word.search(placeholder) >= 0)
  const argv = hasPlaceholder ? [...filled, ...flags] : [...command, ...flags, '-p', file]
  const variables = { ...withoutTokens(env), SQUAD_MODEL: call.model }
  const { code, stdout, stderr } = await runProcess({ owner, cwd: call.cwd, signal: call.signal, argv, env: variables })
  if (code === 0) return { reply: stdout }
  const ending = code === null ? 'was killed' : `ended with exit code ${code}`
  const message = `It ${ending}. ${(stderr.trim() || stdout.trim()).slice(-800)}`
  return { reply: stdout, failure: { kind: code === TRY_LATER ? 'outage' : 'error', message } }
}
