import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { withoutTokens } from '../../adapters/process/tokens'
import type { AgentAnswer, AgentCall, Runner } from '../../runtime/ports'
import { createRunner, locateCommand, type Launch, type Start } from '../launch'

/** EX_TEMPFAIL, from sysexits.h. */
const TRY_LATER = 75

export function createCommandRunner(launch: Launch): Runner {
  return createRunner(launch, {
    host: 'command',
    command: locateCommand(launch.root, launch.command ?? [], 'Check run.agentCmd or --agent-cmd.'),
    can: { loadAgent: false, resume: false, beReadOnly: false, pickModels: false, reportUsage: false },
    invoke,
  })
}

/** Any program as the agent: `<command> <flags> -p <path of the brief>`, unless the command has `{file}` or `{prompt}`. */
async function invoke({ command, squad, env, scratch, run }: Start, call: AgentCall): Promise<AgentAnswer> {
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
  const { code, stdout, stderr } = await run({ argv, env: variables })
  if (code === 0) return { reply: stdout }
  const ending = code === null ? 'was killed' : `ended with exit code ${code}`
  const message = `It ${ending}. ${(stderr.trim() || stdout.trim()).slice(-800)}`
  return { reply: stdout, failure: { kind: code === TRY_LATER ? 'outage' : 'error', message } }
}
