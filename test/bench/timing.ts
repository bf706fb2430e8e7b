import { spawnSync } from 'node:child_process'
import type { Workspace } from './workspace'

export interface Case {
  label: string
  cwd: string
  /** Node's arguments. */
  args: string[]
  /** Runs before each sample, off the clock. */
  prepare?(): void
  /** Runs after each sample, and throws if the work was not done. */
  verify?(stdout: string): void
}

/** In milliseconds. */
export interface Time {
  wall: number
  cpu: number
}

/** Prints the median of each case, and then each pair as a ratio. The cases take turns, so that a busy machine slows all alike. */
export function compare(workspace: Workspace, cases: Case[], ratios: [Case, Case | undefined, target: string][]): void {
  const bare: Case = { label: 'node -e 0', cwd: workspace.folder, args: ['-e', '0'] }
  const all = [bare, ...cases]
  // The first turn builds the projects, and the second fills the caches of a build with nothing to do.
  const turns = Array.from(
    { length: workspace.runs + 2 },
    () => new Map(all.map(one => [one, sample(one, workspace.env)])),
  ).slice(2)
  const timeOf = (one: Case, kind: keyof Time): number => median(turns.map(turn => turn.get(one)?.[kind] ?? Number.NaN))
  const ratio = (one: Case, other: Case, kind: keyof Time): number =>
    Number((timeOf(one, kind) / timeOf(other, kind)).toFixed(2))

  console.table(
    Object.fromEntries(
      all.map(one => [
        one.label,
        {
          'wall ms': timeOf(one, 'wall'),
          'CPU ms': timeOf(one, 'cpu'),
          'wall x node': ratio(one, bare, 'wall'),
          'CPU x node': ratio(one, bare, 'cpu'),
        },
      ]),
    ),
  )
  for (const [one, other, target] of ratios) {
    if (other)
      console.log(
        `${one.label} / ${other.label}: ${ratio(one, other, 'wall')} wall, ${ratio(one, other, 'cpu')} CPU (target: ${target})`,
      )
  }
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)] ?? Number.NaN
}

/** Node cannot tell the CPU time of a child. bash can, with that of the child's own children. */
function sample({ label, cwd, args, prepare, verify }: Case, env: NodeJS.ProcessEnv): Time {
  prepare?.()
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@" 2>&1'
  const { status, stdout, stderr, error } = spawnSync('bash', ['-c', script, 'bash', process.execPath, ...args], {
    cwd,
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  if (status !== 0) throw new Error(`"${label}" failed:\n${error?.message ?? stdout}`)
  verify?.(stdout)
  const [wall = Number.NaN, user = Number.NaN, system = Number.NaN] = stderr
    .trim()
    .split(' ')
    .map(seconds => Math.round(Number(seconds) * 1000))
  return { wall, cpu: user + system }
}
