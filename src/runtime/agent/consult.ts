import { agentOrCoordinator } from '../../model/members'
import type { Task } from '../../model/squad'
import { SquadError } from '../../text/errors'
import type { Ralph } from '../forge'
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

export async function fetchDefaultBranch({ remote, tracker }: Ralph): Promise<string> {
  const commit = await remote.fetch(tracker.account.defaultBranch)
  if (!commit) throw new SquadError(`The remote has no branch ${tracker.account.defaultBranch}.`, 'Push it first.')
  return commit
}

/** One read-only call to the coordinator, as a session of its own, so that its cost is counted. */
export async function consultCoordinator(
  ralph: Ralph,
  { kind, title, prompt, signal: cancel, ...question }: Consultation,
): Promise<Reply> {
  const { squad } = ralph.team
  const agent = agentOrCoordinator(squad, 'coordinator')
  if (!agent) throw new SquadError('This team has no coordinator.')
  const base = await fetchDefaultBranch(ralph)
  return withSession(ralph, { kind, title, agent: agent.id, watched: true }, session =>
    withScratchWorktree(ralph, session.id, base, worktree => {
      layTeam(ralph, worktree)
      const task: Task = { title: '', kind: kind === 'fleet' ? 'code' : undefined }
      return withTimeout(squad.run.timeoutMs, cancel, signal =>
        ask(ralph, session, {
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
