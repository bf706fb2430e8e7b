import { randomInt, randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Ledger, LedgerEntry } from '../../runtime/connected'
import { Refused } from '../../runtime/forge'
import { compareText, createQueue, isData, parseData, SquadError, type Data } from '../../text'
import { createGit, fields, identity, withIndex } from './git'
import type { Origin } from './origin'
import { createRemote } from './remote'

const BRANCH = 'squad/ledger'

/** Each lost race is another machine's write, so this many in a row mean a fault. */
const TRIES = 30

/** By key, the id of each entry's blob, which is its version. */
type Versions = ReadonlyMap<string, string>

interface Snapshot {
  tip?: string
  versions: Versions
}

/** With no `blob`, the entry is removed. */
interface Change {
  key: string
  blob?: string
}

/**
 * The ledger as one branch with a file for each entry, for a remote that takes only branches and lets none be rewritten
 * or deleted. Every write is a child of the last, so of two that race, the remote takes one.
 */
export function createBranchLedger(root: string, origin: Origin): Ledger {
  const git = createGit(root)
  const remote = createRemote(root, origin)
  /** By blob. */
  const texts = new Map<string, string>()
  let known: Snapshot = { versions: new Map() }
  let author: NodeJS.ProcessEnv | undefined
  /** One process does not race itself. */
  const inTurn = createQueue()
  /** Removals that are asked for together share a commit. */
  let removal: { entries: [string, string][]; done: Promise<void> } | undefined

  async function refresh(): Promise<Snapshot> {
    const tip = await remote.fetch(BRANCH)
    if (tip === known.tip) return known
    const listed = tip ? fields(await git(['ls-tree', '-r', '-z', '--full-tree', tip])) : []
    const files = listed.flatMap(line => {
      const [, blob, key] = /^\d+ blob (\w+)\t(.+)\.json$/.exec(line) ?? []
      return blob && key ? [[key, blob] as const] : []
    })
    return (known = { tip, versions: new Map(files) })
  }

  async function read(key: string): Promise<Map<string, LedgerEntry>> {
    const { versions } = await refresh()
    const current = new Set(versions.values())
    for (const blob of texts.keys()) if (!current.has(blob)) texts.delete(blob)
    const wanted = [...versions]
      .filter(([name]) => name === key || name.startsWith(`${key}/`))
      .toSorted(([a], [b]) => compareText(a, b))
    const missing = wanted.flatMap(([, blob]) => (texts.has(blob) ? [] : blob))
    if (missing.length > 0) {
      const output = await git(['cat-file', '--batch=\u0001%(objectname)'], { input: `${missing.join('\n')}\n` })
      for (const part of output.split('\u0001').slice(1))
        texts.set(part.slice(0, part.indexOf('\n')), part.slice(part.indexOf('\n')))
    }
    const valueOf = (blob: string): Data => {
      const value = parseData(texts.get(blob) ?? '')?.value
      return isData(value) ? value : {}
    }
    return new Map(wanted.map(([name, version]) => [name, { version, value: valueOf(version) }]))
  }

  async function commitOn({ tip }: Snapshot, changes: readonly Change[], carry: string | undefined): Promise<string> {
    const tree = await withIndex(async env => {
      if (tip) await git(['read-tree', tip], { env })
      const input = changes.map(
        ({ key, blob }) => `${blob ? `100644 ${blob}` : `0 ${'0'.repeat(tip?.length ?? 0)}`}\t${key}.json\0`,
      )
      await git(['update-index', '-z', '--index-info'], { env, input: input.join('') })
      return git(['write-tree'], { env })
    })
    const parents = [tip, carry].flatMap(parent => (parent ? ['-p', parent] : []))
    // The user's own name, since a server may have a rule for the authors of a branch's commits.
    author ??= await identity(git)
    const message = `Update ${changes.length > 1 ? 'records' : changes[0]?.key} [skip ci]`
    return git(['commit-tree', '--no-gpg-sign', tree, ...parents, '-m', message], { env: author })
  }

  /** Pushes what `decide` makes of the entries, until that lands or it makes nothing of them. It tries what it last saw first. */
  async function update(decide: (versions: Versions) => Change[], carry?: string): Promise<Versions> {
    for (let tries = 0; tries < TRIES; tries++) {
      const before = tries === 0 ? known : await refresh()
      const changes = decide(before.versions)
      if (changes.length === 0 && tries > 0) return before.versions
      const tip = changes.length > 0 && (await commitOn(before, changes, carry))
      if (tip && (await origin.swap(`refs/heads/${BRANCH}`, tip, before.tip).catch(explainRefusal))) {
        const versions = new Map(before.versions)
        for (const { key, blob } of changes) void (blob ? versions.set(key, blob) : versions.delete(key))
        known = { tip, versions }
        return versions
      }
      if (tries > 0) await sleep(randomInt(50 * tries))
    }
    throw new SquadError(`The branch ${BRANCH} kept changing on the remote.`)
  }

  async function removeAll(entries: [string, string][]): Promise<void> {
    removal = undefined
    await update(versions => entries.flatMap(([key, version]) => (versions.get(key) === version ? { key } : [])))
  }

  return {
    refOf: () => BRANCH,
    read: key => inTurn(() => read(key)),
    async swap(key, version, value, carry) {
      // The id tells our write from one with the same value, when its reply was lost.
      const text = `${JSON.stringify({ id: randomUUID(), value })}\n`
      const blob = await git(['hash-object', '-w', '--stdin'], { input: text })
      const carried = carry && (await git.maybe(['cat-file', '-e', carry])) !== undefined ? carry : undefined
      if (carried) await origin.uploadLargeFiles(carried)
      const after = await inTurn(() =>
        update(versions => (versions.get(key) === version ? [{ key, blob }] : []), carried),
      )
      texts.set(blob, text)
      return after.get(key) === blob ? blob : undefined
    },
    remove(key, version) {
      const entries: [string, string][] = []
      removal ??= { entries, done: inTurn(() => removeAll(entries)) }
      removal.entries.push([key, version])
      return removal.done
    },
  }
}

function explainRefusal(error: unknown): never {
  if (!(error instanceof Refused)) throw error
  throw new Refused(
    error.message,
    `Claims are kept on the branch ${BRANCH}, which this account has to be able to create and push to.`,
  )
}
