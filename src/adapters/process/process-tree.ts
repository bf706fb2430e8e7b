import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { listFolder } from '../../io/files'
import { processStatus } from '../../io/owner'
import { orUndefined } from '../../text'
import { endChildrenOf, endTree } from './windows'

/**
 * Every process that we start has this variable, and hands it down. A host may give each shell a session of its own, and
 * a daemon loses its parent, so neither the process group nor the tree finds them all.
 */
export const TAG = 'SQUAD_PROCESS'

const GRACE_MS = 2000

interface Listed {
  pid: number
  parent: number
  tagged: boolean
}

/** Ends `leader`, each process whose tag starts with `tag`, and all their descendants: politely, then by force. A leader that `endsLast` is not asked. */
export async function endProcesses(tag: string | undefined, leader?: number, endsLast?: boolean): Promise<void> {
  if (process.platform === 'win32') return leader ? endTree(leader) : undefined
  // One that has cleared its environment is known only through its parent, so it is remembered from pass to pass.
  let known = new Set(leader ? [leader] : [])
  const asked = new Set(leader && endsLast ? [leader] : [])
  const started = performance.now()
  while (performance.now() - started < 3 * GRACE_MS) {
    known = withDescendants(listProcesses(tag), known)
    const force = performance.now() - started >= GRACE_MS
    if (leader && (asked.size === 0 || force)) orUndefined(() => process.kill(-leader, force ? 'SIGKILL' : 'SIGTERM'))
    if (known.size === 0) return
    for (const pid of known)
      if (force || !asked.has(pid)) orUndefined(() => process.kill(pid, force ? 'SIGKILL' : 'SIGTERM'))
    for (const pid of known) asked.add(pid)
    await sleep(50)
  }
}

/** The same for a `leader` that began at `since` and has ended. Windows shows no tags, so there its children are looked for. */
export async function endLeftovers(tag: string, leader: number | undefined, since: number): Promise<void> {
  if (process.platform !== 'win32') await endProcesses(tag, leader)
  else if (leader) await endChildrenOf(leader, since)
}

function withDescendants(processes: Listed[], known: Set<number>): Set<number> {
  const found = new Set(processes.filter(({ pid, tagged }) => tagged || known.has(pid)).map(({ pid }) => pid))
  for (const pid of found) for (const child of processes) if (child.parent === pid) found.add(child.pid)
  found.delete(process.pid)
  return found
}

function listProcesses(tag: string | undefined): Listed[] {
  const isTagged = (environment: string = ''): boolean => tag !== undefined && environment.includes(`${TAG}=${tag}`)
  if (process.platform === 'linux') {
    return listFolder('/proc').flatMap(({ name }) => {
      const status = /^\d+$/.test(name) ? processStatus(Number(name)) : undefined
      if (!status || status.zombie) return []
      const tagged = isTagged(orUndefined(() => readFileSync(`/proc/${name}/environ`, 'latin1')))
      return [{ pid: Number(name), parent: status.parent, tagged }]
    })
  }
  const { stdout } = spawnSync('ps', ['axeww', '-o', 'pid=,ppid=,stat=,command='], {
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  })
  return [...(stdout ?? '').matchAll(/^\s*(\d+)\s+(\d+)\s+[^Z\s](.*)$/gm)].map(([, pid, parent, rest]) => ({
    pid: Number(pid),
    parent: Number(parent),
    tagged: isTagged(rest),
  }))
}
