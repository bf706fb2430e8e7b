import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isRun } from '../../src/runtime/session/session'
import { readSessions } from '../../src/runtime/session/store'
import { PASSING, workFile } from './agents'
import type { World } from './world'

/** What may not happen at any time. */
export function findWrongs({ forge, git, crashes, log, machines }: World): string[] {
  const tried = new Set(machines.flatMap(({ root }) => readSessions(root)).map(({ issue }) => issue))
  const wrongs = forge.issues.flatMap(({ number, comments }) => {
    const pulls = pullsOf(forge, number)
    return [
      pulls.length > 1 && `#${number} has a second pull request`,
      pulls.length > 0 &&
        comments.some(({ body }) => !body.includes('needs more work')) &&
        `#${number} is both delivered and handed over`,
      !tried.has(number) &&
        comments.some(({ body }) => body.includes('attempts failed')) &&
        `#${number} is out of attempts, and was never tried`,
      comments.length > 1 && `#${number} has a second comment`,
      pulls.some(({ head }) => git.treeOf(head)[workFile(number)] !== PASSING) &&
        `#${number} has a pull request whose work fails`,
      pulls.some(pull => pull.comments.length > pull.reviews.length) && `A review of #${number} is answered twice`,
      pulls.length === 0 &&
        log.some(line => line.includes(`#${number} is delivered`)) &&
        `#${number} is said to be delivered, and is not`,
    ]
  })
  return [...crashes, ...wrongs.filter(Boolean)]
}

/** What has to be done some time after the faults have stopped, while people merge or review every pull request. */
export function findUnfinished(world: World): string[] {
  return [...lostIssues(world), ...stuckClaims(world), ...lostMemory(world), ...litter(world)]
}

function lostIssues({ forge }: World) {
  return forge.issues
    .filter(
      ({ number, comments, labels }) =>
        !isDelivered(forge, number) && !(comments.length > 0 && labels.includes('status:blocked')),
    )
    .map(({ number }) => `#${number} is lost`)
}

function stuckClaims({ git }: World) {
  return [...git.ledger]
    .filter(([, { value }]) => value.lease || value.delivery)
    .map(([key]) => `The claim on ${key} is stuck`)
}

/** An entry may go only with a machine that never comes back, and then only if Ralph had not yet acted on its run. */
function lostMemory({ git, forge, machines, processes, learned }: World) {
  const main = git.treeOf(git.main())
  const open = forge.pulls.filter(({ state, branch }) => state === 'open' && branch !== 'squad/memory')
  const waiting = open.flatMap(({ head }) => Object.values(git.treeOf(head)))
  const logs = `${main['.squad/decisions.md']}${main['.squad/agents/ada/history.md']}${waiting}`
  return machines.flatMap(machine => {
    const isWatched = processes.some(process => process.machine === machine && !process.dead)
    return readSessions(machine.root)
      .filter(isRun)
      .filter(({ settled, memory, summary }) => (isWatched || settled) && (memory.length > 0 || summary))
      .flatMap(({ id }) =>
        learned
          .get(id)
          .filter(entry => !logs.includes(entry))
          .map(entry => `The memory entry "${entry}" of ${machine.name} is lost`),
      )
  })
}

/** Wherever a watcher still runs, the runs of a delivered issue leave nothing behind. */
function litter({ forge, processes }: World) {
  const watched = new Set(processes.filter(({ dead }) => !dead).map(({ machine }) => machine))
  return [...watched].flatMap(machine =>
    readSessions(machine.root)
      .filter(session => isRun(session) && isDelivered(forge, session.issue))
      .flatMap(({ id, issue, branch }) => [
        existsSync(join(machine.folder, 'worktrees', id)) && `A worktree of #${issue} stays on ${machine.name}`,
        machine.branches.get(branch) && `The branch ${branch} stays on ${machine.name}`,
      ])
      .filter(Boolean),
  )
}

/** It has a pull request, on which every review is answered. */
function isDelivered(forge: World['forge'], issue: number) {
  return pullsOf(forge, issue).some(({ comments, reviews }) => comments.length >= reviews.length)
}

function pullsOf({ pulls }: World['forge'], issue: number) {
  return pulls.filter(({ branch }) => branch === `squad/issue-${issue}`)
}
