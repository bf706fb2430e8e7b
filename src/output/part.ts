import { parse as parseToml } from 'smol-toml'
import { takesComments } from '../targets'
import {
  blockMarkers,
  hasHalfBlock,
  messageOf,
  parseData,
  readBlock,
  SquadError,
  withBlock,
  withoutBlock,
} from '../text'
import { ensureJson, placeEntries, type JsonPart } from './json-part'
import type { Entries } from './manifest'
import { saysTheSame } from './wording'

/** A file of the user's with build's part in it. Its texts are the file's bytes as Latin-1. */
export interface Placed extends Partial<JsonPart> {
  /** The marked lines that the file had, as text. JSON has `entries` and an `author` instead. */
  block?: string
}

/** Puts `content` into the file, or with none, takes build's part out. */
export function placePart(
  path: string,
  before: string | undefined,
  content: string | undefined,
  earlier: readonly Entries[] = [],
): Placed {
  if (before?.includes('\0'))
    throw new SquadError(`${path} is saved as UTF-16, which the programs that use it cannot read.`, 'Save it as UTF-8.')
  const part = content && Buffer.from(content).toString('latin1')
  if (path.endsWith('.json')) {
    const wanted = parseData(part ?? '') ?? {}
    ensureJson(path, before ?? '', wanted, takesComments(path) || !part)
    return placeEntries(before, wanted, earlier)
  }
  if (hasHalfBlock(before ?? '')) {
    const [start, end] = blockMarkers(path)
    throw new SquadError(
      `${path} has only one of the two lines that mark squadkit's block.`,
      `Put "${start}" above the block and "${end}" below it, or delete the block.`,
    )
  }
  const found = readBlock(before ?? '')
  const block = found && asText(found)
  const isCurrent = block !== undefined && content !== undefined && saysTheSame(path, block, content)
  const after = isCurrent ? before : part ? withBlock(path, before, part) : before && withoutBlock(before)
  if (path.endsWith('.toml') && (part || block)) ensureToml(path, asText(after ?? ''), block ?? '')
  return { block, after }
}

function asText(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString()
}

/** TOML has no end of a table, so the user's lines can reach into ours. A host does not start on a broken one. */
function ensureToml(path: string, text: string, earlier: string): void {
  const fail = (message: string, hint: string): never => {
    throw new SquadError(`${path} ${message}`, hint)
  }
  try {
    parseToml(text.replace(/^\uFEFF/, ''), { integersAsBigInt: 'asNeeded' })
  } catch (error) {
    const hint = 'Mend it. If it has a server of the same name, rename that or the one in the config.'
    fail(`would not be valid with the team's MCP servers in it. ${messageOf(error).trim()}`, hint)
  }
  const below = text.split(/^# <<< squadkit.*/m)[1] ?? ''
  const next = below
    .split('\n')
    .map(line => line.trim())
    .find(line => line && !line.startsWith('#'))
  if (next && !next.startsWith('['))
    fail(
      "has a key right below squadkit's block, where it belongs to the team's server.",
      'Move it above the first table.',
    )
  const gone = [...earlier.matchAll(/^\[(.+)\]$/gm)].find(
    ([table, name]) => !text.includes(table) && text.includes(`[${name}.`),
  )
  if (gone) fail(`has a table of yours below ${gone[0]}, which the team no longer has.`, 'Remove it.')
}
