import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { AgentCall, AgentFailure, Runner, Shell } from '../../src/runtime/ports'

/** One turn of a fake agent. `heard` is all that it has been told, and `write` does nothing in a read-only call. */
export interface Turn extends AgentCall {
  heard: string
  write(path: string, text: string): void
}

/** A host that can do everything, with no process. `play` gives the agent's reply. Models named `gone…` are refused. */
export function fakeRunner(play: (turn: Turn) => Promise<string | AgentFailure>): Runner {
  const conversations = new Map<string, string[]>()
  return {
    host: 'fake',
    can: { loadAgent: true, resume: true, beReadOnly: true, pickModels: true, reportUsage: true },
    async invoke(call) {
      if (call.model?.startsWith('gone')) return { reply: '', failure: { kind: 'model', message: 'No such model.' } }
      const prompts = [...(conversations.get(call.conversation) ?? []), call.prompt]
      conversations.set(call.conversation, prompts)
      const write = (path: string, text: string) => void (call.readOnly || writeFileSync(join(call.cwd, path), text))
      const said = await play({ ...call, write, heard: [call.agent.charter, ...prompts].join('\n') })
      if (call.signal.aborted) return { reply: '', failure: { kind: 'error', message: 'It was ended.' } }
      return typeof said === 'string' ? { reply: said, tokens: 100 * prompts.length } : { reply: '', failure: said }
    },
  }
}

export const onOneHost = (play: Parameters<typeof fakeRunner>[0]) => {
  const runner = fakeRunner(play)
  return () => runner
}

/** A shell with no process. `passes` plays the command. */
export function fakeShell(passes: (command: string, cwd: string, signal: AbortSignal) => Promise<boolean>): Shell {
  return {
    async run(command, cwd, signal) {
      return { ok: (await passes(command, cwd, signal)) && !signal.aborted, output: `${command} ran.` }
    },
    async endOrphans() {},
  }
}
