import { COMMIT_STYLES, isBranchName, type CommitStyle, type RunnerId } from '../../model'
import { isText, parseDuration } from '../../text'
import { choice, either, filledList, line, list, object, refine, text } from '../checks'
import { fill, type Context, type Filled, type Lookup } from '../context'
import { commandLine, duration, wordsOf, type Duration } from '../values'
import { runnerSchema } from './hosts'
import { resolveSandbox, sandboxSchema, type SandboxConfig, type SandboxSettings } from './sandbox'

export interface VerifyConfig {
  /** A shell command. Required. */
  run: string
  /** Globs. The command runs only if the change touches one. @default always */
  paths?: readonly string[]
}

export interface RunConfig<Ref extends string = string> {
  /** The host that runs agents unattended. @default the first of `hosts` that can */
  host?: RunnerId
  /** The program that is the agent, or that starts `host`. It is run without a shell. @default the host's own */
  agentCmd?: string | readonly string[]
  /** More flags for Copilot, or for a custom command. @default [] */
  copilotFlags?: string | readonly string[]
  /** The longest that one run may take, gates included. @default 30 */
  timeout?: Duration
  /** The branch that work starts from and pull requests go to. @default HEAD, or for an issue the default branch */
  base?: string
  /** A shell command that prepares a new worktree, such as `npm ci`. @default none */
  setup?: string
  /** Globs of ignored files to copy into each worktree, such as `.env`. They are never committed. @default none */
  copy?: readonly string[]
  /** A shell command that has to pass before work is delivered, such as `npm test`, or a list of them by path. @default none */
  verify?: string | readonly (string | VerifyConfig)[]
  /** The agent who has to approve work before it is delivered. @default none */
  reviewer?: Ref
  /** How commits and pull requests are titled: `conventional` gives `fix: …`. @default 'plain' */
  commitStyle?: CommitStyle
  /** Confines the agent, `setup` and `verify` to the worktree, with bubblewrap or a wrapper of your own. @default false */
  sandbox?: boolean | SandboxConfig
}

const DEFAULTS = { copilotFlags: [], timeout: 30, commitStyle: 'plain' } satisfies RunConfig

/** Commands are split into words, and the reviewer is an id. */
export interface RunSettings extends Omit<Filled<RunConfig, typeof DEFAULTS>, 'timeout' | 'sandbox'> {
  agentCmd?: string[]
  copilotFlags: string[]
  timeoutMs: number
  sandbox?: SandboxSettings
}

const branch = refine(line, value =>
  isBranchName(value) ? undefined : ['is not the name of a branch.', 'Give a name such as "develop".'],
)

const verifyEntry = object<VerifyConfig>({ run: text, paths: filledList(line, 'Leave it out to run always.') }, 'run')

export const runSchema = object<RunConfig>({
  host: runnerSchema,
  agentCmd: commandLine("Leave it out for the host's own."),
  copilotFlags: commandLine(),
  timeout: duration(1),
  base: branch,
  setup: text,
  copy: list(line),
  verify: either(Array.isArray, list(either(isText, text, verifyEntry)), text),
  reviewer: line,
  commitStyle: choice(COMMIT_STYLES),
  sandbox: sandboxSchema,
})

export function resolveRun({ config, report }: Context, lookup: Lookup): RunSettings {
  const { agentCmd, copilotFlags, timeout, sandbox, reviewer: reference, ...others } = fill(config.run, DEFAULTS)
  const reviewer = reference === undefined ? undefined : lookup(reference, ['run', 'reviewer'])
  if (reviewer && (reviewer.kind !== 'agent' || !reviewer.active)) {
    const hint = 'Choose an active agent.'
    report(['run', 'reviewer'], `${reviewer.id} is not an active agent, so it cannot review.`, hint)
  }
  return {
    agentCmd: agentCmd === undefined ? undefined : wordsOf(agentCmd),
    copilotFlags: wordsOf(copilotFlags),
    timeoutMs: parseDuration(timeout) ?? 0,
    ...others,
    reviewer: reviewer?.id,
    sandbox: resolveSandbox(sandbox),
  }
}
