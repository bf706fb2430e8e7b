import { existsSync, readFileSync } from 'node:fs'
import { builtRepo, folder } from './repo'

/**
 * A stand-in agent: a real program, whose behaviour is the body of an async function. That sees `task`, `agent`, `issue`,
 * `brief`, `turn` (how often it has been called for this kind of task and issue), `write`, `reply`, `hang` and `fs`.
 */
export function scriptAgent(body: string) {
  const home = folder({
    'agent.mjs': `
      import fs from 'node:fs'
      import * as processes from 'node:child_process'
      import { dirname, join } from 'node:path'
      const { SQUAD_TASK: task, SQUAD_AGENT: agent, SQUAD_ISSUE: issue } = process.env
      const args = process.argv.slice(2)
      const brief = args.includes('-p') ? fs.readFileSync(args[args.indexOf('-p') + 1], 'utf8') : ''
      const home = import.meta.dirname
      const record = join(home, 'calls.jsonl')
      fs.appendFileSync(record, JSON.stringify({ task, agent, issue, brief, args, pid: process.pid, cwd: process.cwd(), env: process.env }) + '\\n')
      const turn = fs.readFileSync(record, 'utf8').trim().split('\\n').map(JSON.parse).filter(call => call.task === task && call.issue === issue).length
      const write = (path, text) => (fs.mkdirSync(dirname(path), { recursive: true }), fs.writeFileSync(path, text))
      const reply = block => console.log('My report.\\n\\n\`\`\`json\\n' + JSON.stringify(block) + '\\n\`\`\`')
      const hang = () => new Promise(() => setInterval(() => {}, 1000))
      await (async () => { ${body} })()`,
  })
  return {
    home,
    command: [process.execPath, home.path('agent.mjs')],
    calls(task?: string) {
      const lines = existsSync(home.path('calls.jsonl'))
        ? readFileSync(home.path('calls.jsonl'), 'utf8').split('\n').slice(0, -1)
        : []
      return lines.map(line => JSON.parse(line)).filter(call => !task || call.task === task)
    },
  }
}

export const AGENTS = {
  lead: { role: 'Lead', name: 'Lee' },
  dev: { role: 'Developer', name: 'Dee', charter: 'Small diffs.' },
  qa: { role: 'Tester', name: 'Quinn' },
}

/** The text of a config in which `dev` gets every task, and is played by `agent`. */
export function teamFor(agent, settings: Record<string, object> = {}) {
  return JSON.stringify({
    agents: AGENTS,
    ...settings,
    routing: { defaultAgent: 'dev', ...settings.routing },
    run: { agentCmd: agent?.command, ...settings.run },
  })
}

export async function repoWithAgent(body: string, settings = {}, files = {}) {
  const agent = scriptAgent(body)
  return { agent, project: await builtRepo(teamFor(agent, settings), files) }
}

export function isRunning(pid: number) {
  try {
    return (
      process.kill(pid, 0) && !(process.platform === 'linux' && /\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8')))
    )
  } catch {
    return false
  }
}

/** The files that a run's commit changes. */
export const filesOf = (project, { commit }) =>
  project.git('diff-tree', '--no-commit-id', '--name-only', '-r', commit).split('\n')
