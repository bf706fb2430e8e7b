import { mkdtempSync, rmSync } from 'node:fs'
import { basename, join, resolve } from 'node:path'
import { isFile } from '../io/files'
import type { Owner } from '../io/owner'
import { findProgram } from '../io/programs'
import { PATHS, type Squad } from '../model'
import type { AgentCall } from '../runtime/ports'
import { ignoredFolder } from '../runtime/session/store'
import { SquadError } from '../text'
import { INSTALL_HINT } from './copilot/facts'

/** What a runner is made from. */
export interface Launch {
  root: string
  squad: Squad
  owner: Owner
  /** Asked on each call, since a token can be renewed. */
  extraEnv(): NodeJS.ProcessEnv
}

/** What one call has to itself. */
export interface CallSetting {
  env: NodeJS.ProcessEnv
  /** A folder that is gone after the call. */
  scratch: string
}

export async function withCallSetting<T>(
  { root, extraEnv }: Launch,
  { purpose, agent, issue }: AgentCall,
  use: (setting: CallSetting) => Promise<T>,
): Promise<T> {
  const scratch = mkdtempSync(join(ignoredFolder(root, PATHS.scratch), 'call-'))
  const env = {
    ...process.env,
    ...extraEnv(),
    SQUAD_TASK: purpose,
    SQUAD_AGENT: agent.id,
    // For the memory hook, which must not run the config or the squadkit of a worktree that an agent has edited.
    SQUAD_ROOT: root,
    SQUAD_ISSUE: issue?.toString(),
  }
  try {
    return await use({ env, scratch })
  } finally {
    rmSync(scratch, { recursive: true, force: true })
  }
}

/** The agent runs in a worktree, where a script that was never committed is missing, and one that was can be edited. */
export function locateCommand(root: string, [program = '', ...args]: readonly string[]): string[] {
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
  const needsDashes = /^gh(?:\.exe)?$/i.test(basename(file)) && rest[0] === 'copilot' && !rest.includes('--')
  return [file, ...(needsDashes ? rest.toSpliced(1, 0, '--') : rest)]
}
