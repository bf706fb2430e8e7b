import { mkdtempSync, rmSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import spawn from 'cross-spawn'
import { isFile } from '../io/files'
import type { Owner } from '../io/owner'
import { findProgram } from '../io/programs'
import { PATHS } from '../model/paths'
import type { Telemetry } from '../model/settings'
import type { Squad } from '../model/squad'
import type { AgentHost } from '../runtime/ports'
import { ignoredFolder } from '../runtime/session/store'
import { SquadError } from '../text/errors'
import { invokeCommand } from './command/runner'
import { invokeCopilot } from './copilot/runner'

export interface Launch {
  owner: Owner
  command: readonly string[]
  flags: readonly string[]
  env: NodeJS.ProcessEnv
  telemetry: Telemetry
  /** A folder for this call alone. */
  scratch: string
}

const INSTALL_HINT = 'Install it with `npm install -g @github/copilot`, or name another agent with run.agentCmd.'

/** Throws if the agent's program is not there. `extraEnv` is asked on each call, since a token can be renewed. */
export function createAgentHost(
  root: string,
  { run, telemetry }: Squad,
  owner: Owner,
  extraEnv: () => NodeJS.ProcessEnv = () => ({}),
): AgentHost {
  const words = run.agentCmd ?? defaultCommand()
  const isCopilot = isCopilotCommand(words)
  const command = located(root, words)
  return {
    isCopilot,
    async invoke(call) {
      const scratch = mkdtempSync(join(ignoredFolder(root, PATHS.scratch), 'call-'))
      const env = {
        ...process.env,
        ...extraEnv(),
        SQUAD_TASK: call.purpose,
        SQUAD_AGENT: call.agent.id,
        SQUAD_ISSUE: call.issue?.toString(),
      }
      try {
        return await (isCopilot ? invokeCopilot : invokeCommand)(
          { owner, command, flags: run.copilotFlags, env, telemetry, scratch },
          call,
        )
      } finally {
        rmSync(scratch, { recursive: true, force: true })
      }
    },
  }
}

/** `copilot`, `gh copilot`, `npx @github/copilot@1`, or a wrapper whose last word before its flags ends in `copilot`. */
export function isCopilotCommand(words: readonly string[]): boolean {
  const isCopilot = (word: string): boolean => /copilot(?:@[\w.^~-]+|\.(?:exe|cmd|bat))?$/i.test(word)
  const index = words.findLastIndex(isCopilot)
  return (
    index >= 0 && (words[index + 1]?.startsWith('-') ?? true) && !words.some(word => /\{(?:file|prompt)\}/.test(word))
  )
}

function defaultCommand(): string[] {
  if (findProgram('copilot')) return ['copilot']
  const gh = findProgram('gh')
  if (gh && spawn.sync(gh, ['copilot', '--help'], { timeout: 30_000 }).status === 0) return ['gh', 'copilot']
  throw new SquadError('Copilot CLI is not installed.', INSTALL_HINT)
}

/** The agent runs in a worktree, where a script that was never committed is missing, and one that was can be edited. */
function located(root: string, [program = '', ...args]: readonly string[]): string[] {
  const file = findProgram(program, root)
  if (!file)
    throw new SquadError(
      `The agent command "${program}" was not found, or is not executable.`,
      /copilot/.test(program) ? INSTALL_HINT : 'Check run.agentCmd or --agent-cmd.',
    )
  const rest = args.map(word =>
    /[./\\]/.test(word) && !word.startsWith('-') && word.length < 250 && isFile(resolve(root, word))
      ? resolve(root, word)
      : word,
  )
  // gh takes flags that come before `--` for its own.
  return [
    file,
    ...(/^gh(?:\.exe)?$/i.test(basename(file)) && rest[0] === 'copilot' && !rest.includes('--')
      ? rest.toSpliced(1, 0, '--')
      : rest),
  ]
}
