import { agentOrCoordinator, type Task } from '../../model'
import { SquadError } from '../../text'
import { fetchBase, type ConnectedRuntime } from '../connected'
import { withSession } from '../session/store'
import { withTimeout } from '../stop'
import { ask, type Question } from './ask'
import type { Reply } from './reply'
import { layTeam, withScratchWorktree } from './workplace'

export interface Consultation extends Pick<Question, 'purpose' | 'fleet' | 'signal'> {
  kind: 'select' | 'fleet'
  title: string
  /** Gets the root of a worktree with the remote's code and memory. */
  prompt(root: string): string
}

/** One read-only call to the coordinator, as a session of its own, so that its cost is counted. */
export async function consultCoordinator(
  runtime: ConnectedRuntime,
  { kind, title, prompt, signal: cancel, ...question }: Consultation,
): Promise<Reply> {
  const { squad } = runtime.team
  const agent = agentOrCoordinator(squad, 'coordinator')
  if (!agent) throw new SquadError('This team has no coordinator.')
  const base = await fetchBase(runtime)
  return withSession(runtime, { kind, title, agent: agent.id, watched: true }, session =>
    withScratchWorktree(runtime, session.id, base, worktree => {
      layTeam(runtime, worktree)
      const task: Task = { title: '', kind: kind === 'fleet' ? 'code' : undefined }
      return withTimeout(squad.run.timeoutMs, cancel, signal =>
        ask(runtime, session, {
          ...question,
          agent,
          task,
          signal,
          cwd: worktree.root,
          readOnly: true,
          prompt: () => prompt(worktree.root),
        }),
      )
    }),
  )
}
