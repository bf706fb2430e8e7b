import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import type { AgentCall } from '../../src/runtime/ports'
import { MINUTE } from '../../src/text/duration'

/** An issue's title says how its agent will fare. */
export const TITLES = ['Easy', 'Easy', 'Right the second time', 'Declined', 'Hopeless']

export const PASSING = 'passes\n'

export const workFile = (issue: number) => `issue-${issue}.txt`

/** The `AgentHost` and `Shell` of one process. What a run's agent learned goes in `learned`, by session. */
export function agentPorts({ dice, scheduler, faults, github, learned, note }) {
  function answer({ purpose, prompt, cwd, issue }: AgentCall) {
    if (purpose === 'review') return { outcome: 'approved' }
    if (purpose === 'select') {
      const listed = github.issues.filter(({ number }) => prompt.includes(`### #${number},`))
      const decline = listed.filter(({ title }) => title === 'Declined').slice(0, 1)
      return {
        decline: decline.map(({ number }) => number),
        take: listed.filter(each => !decline.includes(each)).map(({ number }) => number),
      }
    }
    const { title } = github.issues.find(({ number }) => number === issue)
    const file = join(cwd, workFile(issue))
    if (title !== 'Declined')
      writeFileSync(file, title === 'Easy' || (title !== 'Hopeless' && existsSync(file)) ? PASSING : 'fails\n')
    const session = basename(cwd)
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
    host: {
      isCopilot: true,
      async invoke(call: AgentCall) {
        const hangs = faults.strikes('hung agent')
        if (hangs) note('hung agent')
        await scheduler.sleep(hangs ? Infinity : dice.below(2 * MINUTE), call.signal)
        if (call.signal.aborted) return { reply: '', failure: { kind: 'error', message: 'It was ended.' } }
        return { reply: `\`\`\`json\n${JSON.stringify(answer(call))}\n\`\`\``, tokens: 100 }
      },
    },
    shell: {
      async run(_: string, cwd: string, signal: AbortSignal) {
        await scheduler.sleep(dice.below(MINUTE), signal)
        const files = github.issues.map(({ number }) => join(cwd, workFile(number))).filter(file => existsSync(file))
        return {
          ok: !signal.aborted && files.every(file => readFileSync(file, 'utf8') === PASSING),
          output: 'The tests ran.',
        }
      },
      async endOrphans() {},
    },
  }
}
