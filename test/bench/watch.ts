import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { startBusyGitHub } from './busy-github'
import { ownConfig, SMALL } from './configs'
import { median } from './timing'
import { CLI, createRepo, type Workspace } from './workspace'

const ISSUES = 5000
const ROUNDS = 200
const SPAN = 50

interface Round {
  issues: number
  resident: number
  peak: number
}

export async function benchWatch(workspace: Workspace): Promise<void> {
  console.log(`\nwatch, ${ISSUES} open issues (target: sees all, under 150 MB, not growing)`)
  if (process.platform !== 'linux') return console.log('Left out: memory is read from /proc, which only Linux has.')
  const github = await startBusyGitHub(ISSUES)
  const rounds = await watchRounds(workspace, github.url).finally(github.close)
  console.table(
    Object.fromEntries(
      Array.from({ length: ROUNDS / SPAN }, (_, index) => {
        const span = rounds.slice(index * SPAN, (index + 1) * SPAN)
        return [
          `rounds ${index * SPAN + 1} to ${(index + 1) * SPAN}`,
          {
            'fewest issues seen': Math.min(...span.map(({ issues }) => issues)),
            'median resident MB': median(span.map(({ resident }) => resident)),
            'peak MB so far': span.at(-1)?.peak,
          },
        ]
      }),
    ),
  )
}

async function watchRounds(workspace: Workspace, apiUrl: string): Promise<Round[]> {
  const cwd = createRepo(workspace, 'watch', {
    'squad.config.ts': ownConfig(SMALL).replace('  team:', "  watch: { repo: 'owner/repo' },\n$&"),
  })
  const env = { ...workspace.env, GH_TOKEN: 'owner-token', GITHUB_API_URL: apiUrl }
  execFileSync('git', ['remote', 'add', 'origin', cwd], { cwd, env })
  execFileSync(process.execPath, [CLI, 'build'], { cwd, env })
  const watcher = spawn(process.execPath, [CLI, 'watch', '--interval', '50ms', '--notify-level', 'all'], {
    cwd,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
    timeout: 300_000,
  })
  const ended = once(watcher, 'exit')
  const rounds: Round[] = []
  try {
    for await (const line of createInterface(watcher.stdout)) {
      const [, issues] = /Round \d+: ([\d,]+) issue/.exec(line) ?? []
      if (issues) rounds.push({ issues: Number(issues.replaceAll(',', '')), ...memoryOf(watcher.pid) })
      if (rounds.length === ROUNDS) return rounds
    }
    throw new Error(`Watch ended after ${rounds.length} rounds.`)
  } finally {
    watcher.kill()
    await ended
  }
}

function memoryOf(pid: number | undefined): Omit<Round, 'issues'> {
  const status = readFileSync(`/proc/${pid}/status`, 'utf8')
  const megabytes = (field: string): number =>
    Math.round((Number(new RegExp(`${field}:\\s+(\\d+) kB`).exec(status)?.[1]) * 1024) / 1e6)
  return { resident: megabytes('VmRSS'), peak: megabytes('VmHWM') }
}
