import { posix } from 'node:path'
import { isMemoryPath, PATHS } from '../../model'
import { holdsSecret, pathMatcher } from '../../text'
import { GITLINK, type FileChange, type Runtime } from '../ports'

const MAX_VIOLATIONS = 20

/** Why these changes cannot be delivered. The hook cannot see what a shell command writes, so this is the check that counts. */
export async function findViolations(
  runtime: Runtime,
  base: string,
  changes: readonly FileChange[],
): Promise<string[]> {
  if (changes.length === 0) return []
  const { team, repository } = runtime
  const globs = team.squad.hooks.allowedWritePaths
  const isAllowed = globs ? pathMatcher(globs) : (): boolean => true
  // `**` is how a config says "anywhere", and that should not hand over the guards themselves.
  const isGranted = pathMatcher((globs ?? []).filter(glob => !glob.startsWith('*')))
  const isSquads = squadFiles(runtime)

  const violations = changes.flatMap(change => {
    const path = fromRoot(runtime, change.path)
    if (change.mode === GITLINK)
      return [`${path} is a submodule or a nested repository, whose content no commit here can hold`]
    if (isSquads(path, change.path))
      return isGranted(path) ? [] : [`${path} is one of the squad's own files or a workflow`]
    return isMemoryPath(path) || isAllowed(path) ? [] : [`${path} is outside hooks.allowedWritePaths`]
  })

  const files = changes.filter(({ mode }) => mode !== GITLINK)
  const diff = await repository.diff(base, await repository.commit(base, files, [], 'Check'), 0)
  for (const { path: full, added, removed } of readDiff(diff)) {
    const path = fromRoot(runtime, full)
    // A line that was there before, and only moved or changed, is no new leak.
    if (holdsSecret(added, removed) && !globs?.includes(path)) violations.push(`${path} holds what looks like a secret`)
    const isLog = !path.startsWith(`${PATHS.skills}/`)
    if (isMemoryPath(path) && isLog && removed.split('\n').some(line => !added.includes(line.trim())))
      violations.push(`${path} lost text, and memory is append-only`)
  }
  return violations.length > MAX_VIOLATIONS
    ? [...violations.slice(0, MAX_VIOLATIONS), `and ${violations.length - MAX_VIOLATIONS} more`]
    : violations
}

/** Whether a change is more than a note to the team's memory. */
export function isWork(runtime: Runtime, change: FileChange): boolean {
  return !isMemoryPath(fromRoot(runtime, change.path))
}

function fromRoot({ repository }: Runtime, path: string): string {
  return posix.relative(`/${repository.prefix}`, `/${path}`)
}

function squadFiles({ team }: Runtime): (path: string, fromTop: string) => boolean {
  const generated = team.files.filter(({ kind }) => kind === 'generated').map(({ path }) => path)
  const known = new Set([...team.inputs, PATHS.manifest, ...generated].map(path => path.toLowerCase()))
  return (path, fromTop) =>
    known.has(path.toLowerCase()) ||
    (team.layout.isGenerated(path) && !isMemoryPath(path)) ||
    /^squad\.config\.\w+$/i.test(path) ||
    [path, fromTop].some(team.layout.isGuarded)
}

function readDiff(diff: string): { path: string; added: string; removed: string }[] {
  return diff.split(/^diff --git .*\n/m).flatMap(section => {
    const start = section.search(/^@@/m)
    const path = /^(?:\+\+\+ "?b|--- "?a)\/(.*?)"?\t?$/m.exec(section.slice(0, start))?.[1]
    const lines = (sign: string): string =>
      section
        .slice(start)
        .split('\n')
        .filter(line => line.startsWith(sign))
        .map(line => line.slice(1))
        .join('\n')
    return start < 0 || path === undefined ? [] : [{ path, added: lines('+'), removed: lines('-') }]
  })
}
