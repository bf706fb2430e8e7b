import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { paragraphs } from '../../text'
import { layTeam } from '../agent/workplace'
import type { Stage } from '../session/session'
import { Stop } from '../stop'
import { absenceHint, copyIgnored } from './ignored'
import { storable } from './limits'
import * as prompts from './prompts'
import { askForRevision, shown, type Running } from './running'
import { commitAsItIs, noteIncidental, noteWork } from './work-in-progress'

// The stages that ready a worktree.

export async function setup(running: Running): Promise<Stage> {
  const failure = await keepingChange(running, prepare)
  if (failure) throw new Stop({ outcome: 'failed', reason: failure, outage: true })
  return running.work.merging ? 'merge' : 'huddle'
}

/** Resolves to why it failed, if it did. */
export async function prepare(running: Running): Promise<string | undefined> {
  const { runtime, work, worktree, signal } = running
  const missing = await worktree.checkOutSubmodules(signal)
  signal.throwIfAborted()
  if (missing.length > 0) runtime.emit({ type: 'submodules-missing', paths: missing })
  layTeam(runtime, worktree)
  await copyIgnored(runtime, work, worktree)
  return runSetup(running)
}

/** After a merge, which may have changed the dependencies too. */
export async function setUpAgain(running: Running): Promise<string | undefined> {
  return running.runtime.team.squad.run.setup && keepingChange(running, runSetup)
}

/** What `setup` writes is no part of the work, and may not replace a file that is. */
async function keepingChange(running: Running, ready: typeof prepare): Promise<string | undefined> {
  const { work, worktree } = running
  try {
    return await ready(running)
  } finally {
    if (work.changes.length > 0) {
      await worktree.mark()
      await worktree.putBack(storable(work.changes))
    }
    await noteIncidental(work, worktree)
  }
}

async function runSetup(running: Running): Promise<string | undefined> {
  const { runtime, worktree, signal } = running
  const command = runtime.team.squad.run.setup
  if (!command) return undefined
  runtime.emit({ type: 'setup-started', command })
  const { ok, output } = await runtime.shell.run(command, worktree.root, signal)
  signal.throwIfAborted()
  if (ok) return undefined
  return paragraphs(
    `run.setup failed:\n${shown(running, output, 2000)}`,
    await absenceHint(runtime, worktree, command + output),
  )
}

/** Merges from the record, so it can be repeated whatever a kill has left in the worktree. Only conflicts need the agent. */
export async function merge(running: Running): Promise<Stage> {
  const { runtime, run, work, step, worktree } = running
  const own = await commitAsItIs(runtime.repository, work, run.title)
  const conflicts = await worktree.merge(own, work.merging ?? own)
  work.tip = own
  layTeam(runtime, worktree, path => existsSync(join(worktree.root, path)))
  await noteWork(work, worktree)
  if (conflicts.length > 0) {
    runtime.emit({ type: 'merge-conflicted', paths: conflicts })
    askForRevision(running, paragraphs(work.feedback, prompts.conflicts(conflicts, step !== undefined)))
    // A conflict is not the author's fault.
    work.revisedFrom = work.revisions
    // The merge has cleared away some of what it made. It may well fail on the conflicts, which stops nothing.
    if (!work.fault) await setUpAgain(running)
  }
  return work.feedback ? 'work' : 'verify'
}
