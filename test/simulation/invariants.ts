import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isRun, worksOf } from '../../src/runtime/session/session'
import { readSessions } from '../../src/runtime/session/store'
import { PASSING, SHARED, stepsFile, workFile } from './agents'
import type { World } from './world'

/** What may not happen at any time. */
export function findWrongs({ forge, git, wrongs: seen, log, machines }: World): string[] {
  const tried = new Set(machines.flatMap(({ root }) => readSessions(root)).map(({ issue }) => issue))
  const wrongs = forge.issues.flatMap(({ number, title, comments }) => {
    const pulls = pullsOf(forge, number)
    const stepsIn = (head: string) =>
      [...git.historyOf(head)].filter(id => {
        const { message, tree, parents } = git.commits.get(id)
        return message.startsWith('Step ') && tree[stepsFile(number)] !== git.treeOf(parents[0])[stepsFile(number)]
      })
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
      pulls.some(
        ({ head }) =>
          title.startsWith('Team') &&
          (git.treeOf(head)[stepsFile(number)] !== 'a\nb\nc\n' || stepsIn(head).length !== 3),
      ) && `#${number} does not have each of its steps once`,
      pulls.some(({ state }) => title === 'Easy' && state === 'merged') &&
        !git.treeOf(git.main())[SHARED].includes(`issue ${number}`) &&
        `A merge has lost the line of #${number}`,
      pulls.some(pull => answersOn(pull) > pull.reviews.length) && `A review of #${number} is answered twice`,
      pulls.length === 0 &&
        log.some(line => line.includes(`#${number} is delivered`)) &&
        `#${number} is said to be delivered, and is not`,
    ]
  })
  return [...seen, ...wrongs.filter(Boolean), ...heldTwice(forge)]
}

/** What has to be done some time after the faults have stopped, while people merge or review every pull request. */
export function findUnfinished(world: World): string[] {
  return [...lostIssues(world), ...stuckClaims(world), ...lostMemory(world), ...lostMinutes(world), ...litter(world)]
}

function lostIssues({ forge, git }: World) {
  const isHandedOver = ({ comments, labels }) => comments.length > 0 && labels.includes('status:blocked')
  const isWaiting = ({ body }) => forge.issues[Number(/Depends on #(\d+)/.exec(body)?.[1]) - 1]?.open
  const isConflicting = ({ state, head }) =>
    state === 'open' && git.mergeTrees(git.main(), head, false).conflicts.length > 0
  const isDone = ({ number }) => isDelivered(forge, number) && !pullsOf(forge, number).some(isConflicting)
  return forge.issues
    .filter(issue => issue.labels.includes('squad') && !isDone(issue) && !isHandedOver(issue) && !isWaiting(issue))
    .map(({ number }) => `#${number} is lost`)
}

const minutesIn = (forge: World['forge']) => forge.issues.filter(({ body }) => body.includes('squadkit:minutes-'))

/** A session's id begins with its date and time. */
function heldTwice(forge: World['forge']) {
  const slots = minutesIn(forge)
    .map(({ body }) => /minutes-(\d+-\d\d)(\d)/.exec(body))
    .map(([, hour, tens]) => `${hour}:${tens < '3' ? '00' : '30'}`)
  return slots
    .filter((slot, index) => slots.indexOf(slot) < index)
    .map(slot => `The ceremony of ${slot} was published twice`)
}

function lostMinutes({ git, forge }: World) {
  const filed = Object.keys(git.treeOf(git.main())).filter(path => path.includes('sync')).length
  return filed === minutesIn(forge).length
    ? []
    : [`${minutesIn(forge).length} minutes are published, and ${filed} are filed`]
}

function stuckClaims({ git }: World) {
  return [...git.ledger]
    .filter(([, { value }]) => value.lease || value.delivery || value.result)
    .map(([key]) => `The claim on ${key} is stuck`)
}

/** An entry may go only with a machine that never comes back, and then only if Ralph had not yet acted on its run. */
function lostMemory({ git, forge, machines, processes, learned }: World) {
  const main = git.treeOf(git.main())
  const open = forge.pulls.filter(({ state, branch }) => state === 'open' && branch !== 'squad/memory')
  const waiting = open.flatMap(({ head }) => Object.values(git.treeOf(head)))
  const logs = `${main['.squad/decisions.md']}${main['.squad/agents/ada/history.md']}${main['.squad/agents/cy/history.md']}${waiting}`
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
      .flatMap(run =>
        worksOf(run).flatMap(({ id, branch }) => [
          existsSync(join(machine.folder, 'worktrees', id, '.git')) &&
            `A worktree of #${run.issue} stays on ${machine.name}`,
          machine.branches.get(branch) &&
            !isLeftToPeople(forge, run) &&
            `The branch ${branch} stays on ${machine.name}`,
        ]),
      )
      .filter(Boolean),
  )
}

/** A revision that never reached the pull request. Its branch has the only copy of the work. */
function isLeftToPeople(forge: World['forge'], { issue, answers, ending }) {
  return answers && ending?.outcome !== 'done' && forge.issues[issue - 1].labels.includes('status:blocked')
}

/** It has a pull request, on which every review is answered. */
function isDelivered(forge: World['forge'], issue: number) {
  return pullsOf(forge, issue).some(pull => answersOn(pull) >= pull.reviews.length)
}

function answersOn({ comments }) {
  return comments.filter(({ body }) => body.includes('in answer')).length
}

function pullsOf({ pulls }: World['forge'], issue: number) {
  return pulls.filter(({ branch }) => branch === `squad/issue-${issue}`)
}
