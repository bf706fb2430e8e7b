import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { prose } from './prose'
import { compare, type Case } from './timing'
import { CHECKOUT, CLI, createRepo, writeFiles, type Workspace } from './workspace'

const TASKS = 1000
const RULES = 200
const AGENTS = 20

/** Times `diff` after an upgrade of a preset that gives one rule in ten to another agent. */
export function benchDiff(workspace: Workspace): void {
  const cwd = createRepo(workspace, 'diff', {
    '.gitignore': 'node_modules\n',
    'squad.config.ts': `export default { extends: ['org'], routing: { fallback: 'best-fit' } }`,
    'node_modules/org/package.json': '{ "name": "org" }',
    'node_modules/org/index.js': preset(0),
  })
  const options = { cwd, env: workspace.env }
  execFileSync(process.execPath, [CLI, 'build'], options)
  execFileSync('git', ['add', '--all'], options)
  execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', 'commit', '-qm', 'Team'], options)
  writeFiles(cwd, { 'node_modules/org/index.js': preset(1), ...sessions() })

  const diff: Case = {
    label: `diff, ${TASKS} tasks and ${RULES} rules (target: 2,000 ms)`,
    cwd,
    args: [CLI, 'diff', '--json'],
    verify(stdout) {
      const { moved, replayed } = JSON.parse(stdout) as { moved: unknown[]; replayed: { tasks: number } }
      if (replayed.tasks !== TASKS || moved.length < TASKS / 20)
        throw new Error(`diff replayed ${replayed.tasks} tasks, and found ${moved.length} that move.`)
    },
  }
  console.log('\ndiff')
  compare(workspace, [diff], [])
}

function preset(shift: number): string {
  const agents = Array.from({ length: AGENTS }, (_, index) => [
    `dev${index}`,
    { role: 'Developer', charter: prose(index, 150) },
  ])
  const rules = Array.from({ length: RULES }, (_, index) => ({
    pattern: `topic${index}|area ${index}|widget${index}*`,
    labels: [`area:${index}`],
    paths: [`packages/p${index}/**`],
    agents: [`dev${(index + (index % 10 === 0 ? shift : 0)) % AGENTS}`],
  }))
  return `export default ${JSON.stringify({ agents: Object.fromEntries(agents), routing: { rules }, run: { reviewer: 'dev0' } })}`
}

/** One task in five matches no rule. Each has a body of 150 words, and a change to five files. */
function sessions(): Record<string, string> {
  const stored = readFileSync(join(CHECKOUT, 'test/compatibility/stored/session-1.json'), 'utf8')
  const model = JSON.parse(stored) as { changes: object[] }
  return Object.fromEntries(
    Array.from({ length: TASKS }, (_, index) => {
      const id = `20260101-000000-${String(index).padStart(6, '0')}`
      const title = `${prose(index, 6)} ${index % 5 === 4 ? '' : `topic${index % RULES}`}`
      const task = { title, body: `${prose(index + 1e6, 150)} See src/part${index}/index.ts.`, labels: ['bug'] }
      const changes = [0, 1, 2, 3, 4].map(file => ({
        ...model.changes[0],
        path: `packages/p${index % 300}/${file}.ts`,
      }))
      return [`.squad/sessions/${id}.json`, JSON.stringify({ ...model, id, issue: index + 1, title, task, changes })]
    }),
  )
}
