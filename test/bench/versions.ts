import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { prose } from './prose'
import { CLI, createRepo, writeFiles, type Workspace } from './workspace'

export interface Version {
  name: string
  cli: string
}

const DAY = 86_400_000

/** This checkout, and then the release, if one was named. */
export function versionsOf({ release }: Workspace): Version[] {
  return [{ name: 'this', cli: CLI }, ...(release ? [{ name: 'release', cli: join(release, 'dist/cli.mjs') }] : [])]
}

/** A repository whose team this version has set up with its own `init`. Returns its root. */
export function initTeam(workspace: Workspace, { name, cli }: Version, label: string, preset: string): string {
  const cwd = createRepo(workspace, join(label, name, 'shop'), { 'total.js': 'export const total = 1\n' })
  execFileSync(process.execPath, [cli, 'init', '--preset', preset, '--yes'], { cwd, env: workspace.env, stdio: 'pipe' })
  return cwd
}

/** Gives the team `entries` decisions, and as many entries in the history of each member, on the member's own subjects. */
export function addMemory(root: string, subjects: Record<string, string[]>, entries: number, first: string = ''): void {
  const ids = Object.keys(subjects)
  const log = (entry: (index: number) => string): string =>
    Array.from({ length: entries }, (_, index) => {
      const date = new Date(Date.UTC(2025, 0) + index * DAY).toISOString().slice(0, 10)
      return `### ${date}: ${entry(index)}\n\n`
    }).join('')
  const decisions = log(
    at =>
      `${prose(at, 5)}\n**By:** ${ids[at % ids.length]}\n**What:** ${prose(at + 1e6, 40)}.\n**Why:** ${prose(at + 2e6, 40)}.`,
  )
  const histories = Object.entries(subjects).map(([id, words], member) => [
    `.squad/agents/${id}/history.md`,
    `# History\n\n${log(at => `${words[at % words.length]} ${prose(at + member * 1e4, 4)}\n${prose(at + member * 1e4 + 3e6, 60)}.`)}`,
  ])
  writeFiles(root, { '.squad/decisions.md': `# Decisions\n\n${first}${decisions}`, ...Object.fromEntries(histories) })
}
