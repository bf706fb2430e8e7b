import { getNodeValue, parse, type Node, type ParseError } from 'jsonc-parser'
import { cleanText, compareText, isData, own, SquadError, unique, type Data } from '../text'
import { hasConflict } from './conflicts'
import { addChild, blankInside, nodeAt, removeChild, treeOf, withInside, withoutMark } from './json-edit'
import { digest, type Entries } from './manifest'

// Build's part of a JSON file of the user's. JSON has no comment to mark it with, so the manifest lists its entries.
// An entry is a plain value at the top, or a key of an object at the top. Of a list, only the items that start one of
// our scripts are ours.

const OUR_ITEM = /hooks\/squad-(?:guard|memory)\.cjs/

export interface JsonPart {
  /** Undefined if nothing is left of a file that build made. */
  after?: string
  entries: Entries
  /** Who wrote the entries that are replaced or removed. */
  author: 'build' | 'edit' | 'stranger'
}

/** In `Entries.empty`: the file itself, and the object that it is. */
const [BLANK_FILE, TOP] = ['.', '']

/** Gives the file the entries of `wanted`, and takes out those that earlier builds added. All is in Latin-1. */
export function placeEntries(before: string | undefined, wanted: Data, earlier: readonly Entries[]): JsonPart {
  const values = new Map(entriesOf(wanted))
  const isBlank = !withoutMark(before ?? '').trim()
  const start = isBlank ? '{}\n' : (before ?? '')
  const empty: Entries['empty'] = Object.assign(
    {},
    ...earlier.map(entries => entries.empty),
    emptyIn(before, [...values.keys()]),
  )
  // A value at the top, such as a version, comes first and goes last.
  const stale = unique(earlier.flatMap(({ ours }) => Object.keys(ours))).filter(name => !values.has(name))
  const claims = [...values.keys(), ...stale.sort((a, b) => pathOf(b).length - pathOf(a).length)]
    .map(name => claimOf(start, name, values.get(name), earlier))
    .filter(claim => claim !== undefined)

  const changes = claims.filter(({ isRight }) => !isRight)
  const text = changes.reduce((result, { name, value }) => put(result, pathOf(name), value, empty), start)
  const ours = Object.fromEntries(
    claims.flatMap(({ name, value }) => (value === undefined ? [] : [[name, digestOf(value)]])),
  )
  const isEmptied = withoutMark(text).replace(/\s/g, '') === '{}' && !(TOP in empty && !isBlank)
  return {
    after: isEmptied ? (isBlank ? before : empty[BLANK_FILE]) : text,
    entries: { ours, empty },
    author: changes.find(({ author }) => author !== 'build')?.author ?? 'build',
  }
}

interface Claim {
  name: string
  /** Undefined for one that goes. */
  value: unknown
  isRight: boolean
  author: JsonPart['author']
}

/** Undefined for an entry that the user had first and that serves as it is. It stays theirs. */
function claimOf(text: string, name: string, value: unknown, earlier: readonly Entries[]): Claim | undefined {
  const built = earlier.flatMap(({ ours }) => own(ours, name) ?? [])
  const found = valueIn(text, pathOf(name))
  // A value at the top only starts a file. One that the user has filled has done without it.
  if (found === undefined && pathOf(name).length === 1 && treeOf(text).children?.length) return undefined
  if (found === undefined) return { name, value, isRight: false, author: 'build' }
  const isRight = digestOf(found) === digestOf(value)
  if (built.length > 0) return { name, value, isRight, author: built.includes(digestOf(found)) ? 'build' : 'edit' }
  const serves = !Array.isArray(found) && (isRight || pathOf(name).length === 1)
  return serves ? undefined : { name, value, isRight, author: 'stranger' }
}

/** The white space in each empty list or object that these entries would go into. */
function emptyIn(text: string | undefined, names: readonly string[]): Entries['empty'] {
  if (text === undefined || names.length === 0) return {}
  if (!withoutMark(text).trim()) return { [BLANK_FILE]: text.replace(/[^ \t\r\n]/g, '') }
  const root = treeOf(text)
  const insides = names
    .flatMap(name => holdersOf(pathOf(name)))
    .map(holder => {
      const node = nodeAt(root, holder)
      return [holder.join('/'), node?.children && blankInside(text, node)]
    })
  return Object.fromEntries(insides.filter(([, inside]) => inside !== undefined))
}

function put(text: string, path: readonly string[], value: unknown, empty: Entries['empty']): string {
  if (value !== undefined) return add(remove(text, path, empty), path, value)
  // What the user has added since needs the version too.
  const isNeeded = path.length === 1 && (treeOf(text).children?.length ?? 0) > 1
  return isNeeded ? text : remove(text, path, empty)
}

/** Throws unless the file is JSON with room for these entries. */
export function ensureJson(path: string, text: string, wanted: Data, takesComments: boolean): void {
  if (!withoutMark(text).trim()) return
  if (hasConflict(cleanText(text)))
    throw new SquadError(
      `${path} has a merge conflict.`,
      "Resolve it, with either side of squadkit's entries, and build again.",
    )
  const errors: ParseError[] = []
  parse(withoutMark(text), errors, { allowTrailingComma: takesComments, disallowComments: !takesComments })
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split('\n').length
    const hint = takesComments ? '' : ' Its host passes over a file with a comment, or a comma before a bracket.'
    throw new SquadError(
      `${path} is not valid JSON at line ${line}, and the team needs entries in it.`,
      `Mend it.${hint}`,
    )
  }
  const root = treeOf(text)
  const kinds = entriesOf(wanted).flatMap(([name, value]) =>
    holdersOf(pathOf(name)).map((at, depth) => ({
      at,
      type: depth < pathOf(name).length || isData(value) ? 'object' : Array.isArray(value) && 'array',
    })),
  )
  const wrong = kinds.find(({ at, type }) => type && (nodeAt(root, at)?.type ?? type) !== type)
  if (wrong)
    throw new SquadError(
      `${wrong.at.length > 0 ? `"${wrong.at.join('.')}" in ` : ''}${path} has to be ${wrong.type === 'array' ? 'a list' : 'an object'}.`,
      'Mend it, or remove it.',
    )
}

function entriesOf(data: Data): [string, unknown][] {
  return Object.entries(data).flatMap(([key, value]): [string, unknown][] =>
    isData(value) ? Object.entries(value).map(([inner, entry]) => [`${key}/${inner}`, entry]) : [[key, value]],
  )
}

function pathOf(name: string): string[] {
  return name.split(/\/(.*)/s).slice(0, 2)
}

/** The top of the file, and each step from there to the entry itself. */
function holdersOf(path: readonly string[]): string[][] {
  return [[], ...path.map((_, index) => path.slice(0, index + 1))]
}

/** The entry's value, or of a list, our items. */
function ourNodes(text: string, path: readonly string[]): Node[] {
  const node = nodeAt(treeOf(text), path)
  if (node?.type !== 'array') return node ? [node] : []
  return node.children?.filter(({ offset, length }) => OUR_ITEM.test(text.slice(offset, offset + length))) ?? []
}

function valueIn(text: string, path: readonly string[]): unknown {
  const nodes = ourNodes(text, path)
  const values = nodes.map((node): unknown => getNodeValue(node))
  return nodes[0]?.parent?.type === 'array' ? values : values[0]
}

function add(text: string, path: readonly string[], value: unknown): string {
  const root = treeOf(text)
  const depth = holdersOf(path).findLastIndex(holder => nodeAt(root, holder))
  const parent = nodeAt(root, path.slice(0, depth)) ?? root
  if (depth < path.length) {
    const nested = path.slice(depth + 1).reduceRight((inner, key) => ({ [key]: inner }), value)
    return addChild(text, parent, nested, path[depth])
  }
  const [item, ...others] = value as unknown[]
  return item === undefined ? text : add(addChild(text, parent, item), path, others)
}

/** A list or object that this leaves empty goes too, unless the user had it. */
function remove(text: string, path: readonly string[], empty: Entries['empty']): string {
  let result = text
  for (let node; (node = ourNodes(result, path)[0]);) result = removeChild(result, node)
  if (result === text) return text
  for (const holder of holdersOf(path).reverse()) {
    const node = nodeAt(treeOf(result), holder)
    if (!node) continue
    if (blankInside(result, node) === undefined) break
    const inside = own(empty, holder.join('/'))
    if (inside !== undefined || !node.parent) return withInside(result, node, inside ?? '')
    result = removeChild(result, node)
  }
  return result
}

/** A host may write its settings back with the keys in another order. */
function digestOf(value: unknown): string {
  const sorted = (_: string, inner: unknown): unknown =>
    isData(inner) ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => compareText(a, b))) : inner
  return digest(JSON.stringify(value ?? null, sorted))
}
