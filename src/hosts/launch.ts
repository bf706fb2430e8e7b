import { mkdtempSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { runProcess, type ProcessRequest, type ProcessResult } from '../adapters/process/process'
import type { HostHome } from '../adapters/sandbox/homes'
import type { Sandbox } from '../adapters/sandbox/sandbox'
import { findGitRoot } from '../io/git'
import type { Owner } from '../io/owner'
import { fileNamedBy, findProgram } from '../io/programs'
import { allowsTool, canChangeFiles, PATHS, type CompiledFile, type Squad } from '../model'
import type { Abilities, AgentAnswer, AgentCall, AgentFailure, Runner } from '../runtime/ports'
import { ignoredFolder } from '../runtime/session/store'
import { SquadError } from '../text'
import type { Program } from './host'
import { serverTools } from './servers'

/** What a runner is made from. */
export interface Launch {
  root: string
  squad: Squad
  /** The compiled team. */
  files: readonly CompiledFile[]
  /** `run.agentCmd`, if it is this runner's. */
  command?: readonly string[]
  owner: Owner
  sandbox?: Sandbox
  /** Asked on each call, since a token can be renewed. */
  extraEnv(): NodeJS.ProcessEnv
}

/** What one call has to itself. */
export interface Start extends Launch {
  command: readonly string[]
  env: NodeJS.ProcessEnv
  /** A folder that is gone after the call. */
  scratch: string
  /** Runs the program in the call's worktree, and in the sandbox if there is one. */
  run(request: Pick<ProcessRequest, 'argv' | 'env' | 'input' | 'onLine'>): Promise<ProcessResult>
}

/** What to do about a failure that has no advice of its own. */
export type Advice = Partial<Record<AgentFailure['kind'], string>>

/** What is particular to a runner. */
interface Kind {
  host: string
  command: readonly string[]
  home?: HostHome
  can?: Abilities
  advice?: Advice
  invoke(start: Start, call: AgentCall): Promise<AgentAnswer>
}

export const LOST: AgentAnswer = { reply: '', failure: { kind: 'lost', message: 'The conversation is gone.' } }

const CONFINED = 'If it works without run.sandbox, let in the files that it needs, or give its key in the environment.'

const EVERYTHING: Abilities = { loadAgent: true, resume: true, beReadOnly: true, pickModels: true, reportUsage: true }

export function createRunner(launch: Launch, { host, command, home, can = EVERYTHING, advice, invoke }: Kind): Runner {
  const { root, owner, sandbox, extraEnv } = launch
  return {
    host,
    can,
    async invoke(call) {
      const { purpose, agent, issue, cwd, signal } = call
      const readOnly = call.readOnly || !canChangeFiles(agent)
      // Such a conversation went with an earlier worktree, and not every host says so.
      if (sandbox?.isBubblewrap && !sandbox.noteConversation(cwd, call.conversation) && call.continues) return LOST
      const scratch = mkdtempSync(join(sandbox?.stateOf(cwd) ?? ignoredFolder(root, PATHS.scratch), 'call-'))
      const env = {
        ...process.env,
        ...extraEnv(),
        SQUAD_TASK: purpose,
        SQUAD_AGENT: agent.id,
        // For the memory hook, which must not run the config or the squadkit of a worktree that an agent has edited.
        SQUAD_ROOT: root,
        SQUAD_ISSUE: issue?.toString(),
      }
      const run: Start['run'] = request =>
        runProcess({
          owner,
          cwd,
          signal,
          ...request,
          ...sandbox?.confine({ ...request, cwd, command, home, scratch, readOnly }),
        })
      try {
        const answer = await invoke({ ...launch, command, env, scratch, run }, call)
        const failure = answer.failure && { advice: advice?.[answer.failure.kind], ...answer.failure }
        if (sandbox && (failure?.kind === 'sign-in' || failure?.kind === 'outage'))
          failure.advice = `${failure.advice ?? 'The agent could not be reached.'} ${CONFINED}`
        return failure ? { ...answer, failure } : answer
      } finally {
        rmSync(scratch, { recursive: true, force: true })
      }
    },
  }
}

/** Whether the agent may start other agents in this call. */
export function startsOthers({ agent, delegates, fleet }: AgentCall): boolean {
  return Boolean(delegates || fleet || (agent.tools && allowsTool(agent.tools, 'agent')))
}

/** The MCP tools of a call: its agent's, and those of whoever that may start. */
export function servedTools(squad: Squad, call: AgentCall): [string, string][] {
  return (startsOthers(call) ? [call.agent, ...squad.agents] : [call.agent]).flatMap(serverTools)
}

/** For a team below the top of its repository: that top, since a host keeps to the folder that it is started in. */
export function worktreeAbove(cwd: string): string | undefined {
  return [findGitRoot(cwd)].find(top => top !== cwd)
}

/** The user's command for a host, or else its own program. */
export function locateHost({ root, command }: Launch, program: Program): string[] {
  const hint = `Install it with \`${program.install}\`, or name another agent with run.host or run.agentCmd.`
  if (!command && !findProgram(program.command[0])) throw new SquadError(`${program.title} is not installed.`, hint)
  return locateCommand(root, command ?? [program.command[0]], hint)
}

/** The agent runs in a worktree, where a script that was never committed is missing, and one that was can be edited. */
export function locateCommand(root: string, [program = '', ...args]: readonly string[], hint: string): string[] {
  const file = findProgram(program, root)
  if (!file) throw new SquadError(`The agent command "${program}" was not found, or is not executable.`, hint)
  const rest = args.map(word => fileNamedBy(word, root) ?? word)
  // gh takes flags that come before `--` for its own.
  const needsDashes = /^gh(?:\.exe)?$/i.test(basename(file)) && rest[0] === 'copilot' && !rest.includes('--')
  return [file, ...(needsDashes ? rest.toSpliced(1, 0, '--') : rest)]
}
