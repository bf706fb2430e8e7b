import { randomUUID } from 'node:crypto'
import { readFileSync, readlinkSync } from 'node:fs'
import { hostname } from 'node:os'
import { codeOf, hashOf, orUndefined } from '../text'

/** A squad process, named well enough for another to tell whether it still runs. */
export interface Owner {
  /** Unique to the process. Everything that it starts carries this in its environment. */
  id: string
  pid: number
  /** Hashed, since it is pushed to the remote. Equal only where process ids mean the same. */
  machine: string
  /** Tells the process from a later one with the same pid. Linux only. */
  started?: string
}

export function newOwner(): Owner {
  return { id: randomUUID(), pid: process.pid, machine: thisMachine(), started: processStatus(process.pid)?.started }
}

/** Undefined for a process on another machine. */
export function isAlive({ pid, machine, started }: Owner): boolean | undefined {
  if (machine !== thisMachine()) return undefined
  if (started !== undefined) {
    const status = processStatus(pid)
    return status?.started === started && !status.zombie
  }
  try {
    return process.kill(pid, 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}

export interface ProcessStatus {
  parent: number
  started: string
  zombie: boolean
}

/** From /proc, where there is one. What that has of a process can vanish, or be another user's, at any moment. */
export function processStatus(pid: number): ProcessStatus | undefined {
  const stat = orUndefined(() => readFileSync(`/proc/${pid}/stat`, 'utf8'))
  const fields = stat?.slice(stat.lastIndexOf(')') + 2).split(' ')
  return fields && { parent: Number(fields[1]), started: fields[19] ?? '', zombie: fields[0] === 'Z' }
}

function thisMachine(): string {
  const parts = [
    hostname(),
    orUndefined(() => readFileSync('/etc/machine-id', 'utf8')),
    orUndefined(() => readlinkSync('/proc/self/ns/pid')),
  ]
  return hashOf(parts.join(), 12)
}
