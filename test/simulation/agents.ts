import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { MINUTE } from '../../src/text/duration'
import { onOneHost, fakeShell, type Turn } from '../fakes/agents'

/** An issue's title says how its agent will fare. */
export const TITLES = [
  'Easy',
  'Easy',
  'Right the second time',
  'Declined',
  'Hopeless',
  'Team, three steps',
  'Team, the last step fails once',
]

export const PASSING = 'passes\n'

export const workFile = (issue: number) => `issue-${issue}.txt`

/** Several issues add a line to it, so that their pull requests conflict. */
export const SHARED = 'shared.txt'

/** The first two write the same file, so the one that lands later has a conflict. */
const STEPS = [
  { id: 'a', agent: 'ada', task: 'Step a' },
  { id: 'b', agent: 'cy', task: 'Step b' },
  { id: 'c', agent: 'ada', task: 'Step c', after: ['a', 'b'] },
]

const stepIn = (cwd: string) => STEPS[Number(/-step-(\d)$/.exec(cwd)?.[1]) - 1]?.id

export const stepsFile = (issue: number) => `steps-${issue}.txt`

/** The `Runner` and `Shell` of one process. What a run's agent learned goes in `learned`, by session. */
export function agentPorts({ dice, scheduler, faults, git, forge, learned, note, wrongs, stumbled, owner }) {
  function answer({ purpose, prompt, heard, cwd, issue, write }: Turn) {
    if (purpose === 'review') return { outcome: 'approved' }
    if (purpose === 'plan') return { steps: STEPS }
    if (purpose === 'ceremony') return (note('ceremony'), { summary: 'We met.' })
    if (purpose === 'select') {
      const listed = forge.issues.filter(({ number }) => prompt.includes(`### #${number},`))
      const decline = listed.filter(({ title }) => title === 'Declined').slice(0, 1)
      return {
        decline: decline.map(({ number }) => number),
        take: listed.filter(each => !decline.includes(each)).map(({ number }) => number),
      }
    }
    const { title } = forge.issues.find(({ number }) => number === issue)
    const read = (path: string) => (existsSync(join(cwd, path)) ? readFileSync(join(cwd, path), 'utf8') : '')
    const addLine = (path: string, line: string) => {
      const lines = read(path)
        .split('\n')
        .filter(each => /^\w/.test(each))
      write(path, `${[...new Set([...lines, line])].sort().join('\n')}\n`)
    }
    const step = stepIn(cwd)
    if (heard.includes('being merged')) note(step ? 'conflict of steps' : 'conflict with the base')
    if (step === 'c' && title.includes('fails once') && !stumbled.has(issue))
      return (stumbled.add(issue), { outcome: 'broke' })
    if (step) addLine(stepsFile(issue), step)
    if (title === 'Easy' || read(SHARED).includes('<<<')) addLine(SHARED, `issue ${issue}`)
    const passes =
      !['Hopeless', 'Right the second time'].includes(title) || (title !== 'Hopeless' && read(workFile(issue)))
    if (title !== 'Declined') write(workFile(issue), passes ? PASSING : 'fails\n')
    const session = basename(cwd).replace(/-step-\d$/, '')
    if (heard.includes('asks for changes')) write(`revised-${issue}.txt`, session)
    const entries = [`Decision of ${session}`, `Lesson of ${session}`]
    learned.set(session, entries)
    return {
      outcome: title === 'Declined' ? 'declined' : 'done',
      summary: `Looked at ${title}.`,
      decisions: [{ title: entries[0] }],
      learnings: [entries[1]],
    }
  }

  /** What may not be paid for: work that has to wait, or that the ledger has already. */
  function checkIsDue({ purpose, issue, cwd }: Turn) {
    if (issue === undefined || purpose === 'ceremony') return
    const blocker = /Depends on #(\d+)/.exec(forge.issues[issue - 1].body)?.[1]
    if (blocker) note('dependency')
    if (blocker && forge.issues[Number(blocker) - 1].open)
      wrongs.push(`#${issue} was worked on before #${blocker} closed`)
    const { progress, lease } = git.ledger.get(`issues/${issue}`).value
    // One that has lost its claim does not know yet.
    if (!progress || lease?.owner.id !== owner.id) return
    const step = progress.plan.steps.find(({ id }) => id === stepIn(cwd))
    if (purpose === 'plan') wrongs.push(`#${issue} was planned twice, in ${basename(cwd)}`)
    if (step?.state === 'done') wrongs.push(`Step ${step.id} of #${issue} was done twice`)
    if (step && progress.plan.spent.tokens > 0 && stumbled.has(issue)) note('plan taken further')
  }

  return {
    runnerFor: onOneHost(async turn => {
      checkIsDue(turn)
      const hangs = faults.strikes('hung agent')
      if (hangs) note('hung agent')
      await scheduler.sleep(hangs ? Infinity : dice.below(2 * MINUTE), turn.signal)
      return turn.signal.aborted ? '' : `\`\`\`json\n${JSON.stringify(answer(turn))}\n\`\`\``
    }),
    shell: fakeShell(async (_, cwd, signal) => {
      await scheduler.sleep(dice.below(MINUTE), signal)
      const files = forge.issues.map(({ number }) => join(cwd, workFile(number))).filter(file => existsSync(file))
      return files.every(file => readFileSync(file, 'utf8') === PASSING)
    }),
  }
}
