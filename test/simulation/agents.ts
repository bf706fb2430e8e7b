import { existsSync, readFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { MINUTE } from '../../src/text/duration'
import { fakeRunner, fakeShell, type Turn } from '../fakes/agents'

/** An issue's title says how its agent will fare. */
export const TITLES = ['Easy', 'Easy', 'Right the second time', 'Declined', 'Hopeless']

export const PASSING = 'passes\n'

export const workFile = (issue: number) => `issue-${issue}.txt`

/** The `Runner` and `Shell` of one process. What a run's agent learned goes in `learned`, by session. */
export function agentPorts({ dice, scheduler, faults, forge, learned, note }) {
  function answer({ purpose, prompt, heard, cwd, issue, write }: Turn) {
    if (purpose === 'review') return { outcome: 'approved' }
    if (purpose === 'select') {
      const listed = forge.issues.filter(({ number }) => prompt.includes(`### #${number},`))
      const decline = listed.filter(({ title }) => title === 'Declined').slice(0, 1)
      return {
        decline: decline.map(({ number }) => number),
        take: listed.filter(each => !decline.includes(each)).map(({ number }) => number),
      }
    }
    const { title } = forge.issues.find(({ number }) => number === issue)
    const file = join(cwd, workFile(issue))
    if (title !== 'Declined')
      write(workFile(issue), title === 'Easy' || (title !== 'Hopeless' && existsSync(file)) ? PASSING : 'fails\n')
    const session = basename(cwd)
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

  return {
    runner: fakeRunner(async turn => {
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
