import { join } from 'node:path'
import { CONFIG_FILE } from '../../config/load/find'
import { readBytes, readText } from '../../io/files'
import { buildProject } from '../../project/build'
import { hashOf, isData, parseData, refuseNewer, some, SquadError } from '../../text'
import type { Outcome } from '../install'
import type { Note } from '../notes'
import { JOURNAL, planSteps, removeEmptied, takeSteps, type Edits, type Step } from '../transaction'

const VERSION = 1

/** A migration that has begun. Once it has replaced a file, the tree no longer says what the whole team was. */
export interface Journal {
  backup?: string
  notes: Note[]
  steps: Entry[]
}

interface Entry {
  path: string
  /** The hash of what the file held. */
  before?: string
  /** What it is to hold, as base64. */
  after?: string
  mode?: number
}

export function formatJournal(steps: readonly Step[], notes: Note[], backup: string | undefined): string {
  const entries = steps.map(({ path, before, after }): Entry => ({
    path,
    before: hashOfFile(before?.bytes),
    after: after?.bytes.toString('base64'),
    mode: after?.mode,
  }))
  return JSON.stringify({ version: VERSION, ...({ backup, notes, steps: entries } satisfies Journal) })
}

/** Undefined too if the old team is still whole, or was put back: it may have changed since, so it is read afresh. */
export function readJournal(root: string): Journal | undefined {
  const data = parseData(readText(join(root, JOURNAL)) ?? '')
  refuseNewer(JOURNAL, data?.version, VERSION)
  if (
    !Array.isArray(data?.notes) ||
    !Array.isArray(data.steps) ||
    !data.steps.every(step => isData(step) && typeof step.path === 'string')
  )
    return undefined
  const journal = data as unknown as Journal
  const hasBegun = journal.steps.some(
    entry => (entry.before !== undefined || entry.path === CONFIG_FILE) && stateOf(root, entry) === 'taken',
  )
  return hasBegun ? journal : undefined
}

/** Takes the steps that are left, and builds. A file that has changed since is someone's work, and stays. */
export async function finishMigration(root: string, { backup, notes, steps: entries }: Journal): Promise<Outcome> {
  const changed = entries.filter(entry => stateOf(root, entry) === 'changed')
  const edits: Edits = new Map(
    entries
      .filter(entry => !changed.includes(entry))
      .map(({ path, after, mode }) => [
        path,
        after === undefined ? undefined : { bytes: Buffer.from(after, 'base64'), mode },
      ]),
  )
  await takeSteps(root, planSteps(root, edits), async () => {})
  removeEmptied(
    root,
    entries.filter(({ after }) => after === undefined).map(({ path }) => join(root, path)),
  )

  const { ok, squad, refused } = await buildProject({ cwd: root })
  if (!ok) {
    throw new SquadError(
      `The interrupted migration is finished but for ${some(refused.map(({ path }) => path))}, which changed in the meantime.`,
      `Take those edits to ${CONFIG_FILE} or the files that it names, then run \`squad build --force\`, which backs them up.`,
    )
  }
  const message = `${some(changed.map(({ path }) => path))}: changed after the migration began, so it left them alone.`
  const kept = changed.length > 0 ? [{ about: 'interrupted migration', message }] : []
  const taken = entries
    .filter(({ path }) => edits.has(path))
    .map(
      ({ path, before, after }) =>
        ({ path, action: after === undefined ? 'remove' : before ? 'update' : 'create' }) as const,
    )
  return { root, squad, written: true, changes: taken, notes: [...kept, ...notes], backup }
}

function stateOf(root: string, { path, before, after }: Entry): 'taken' | 'waiting' | 'changed' {
  const bytes = readBytes(join(root, path))
  if (bytes?.toString('base64') === after) return 'taken'
  return hashOfFile(bytes) === before ? 'waiting' : 'changed'
}

function hashOfFile(bytes: Buffer | undefined): string | undefined {
  return bytes && hashOf(bytes)
}
