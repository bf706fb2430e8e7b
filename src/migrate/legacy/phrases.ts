import { memberKey } from '../../model'
import { own } from '../../text'
import { bare } from './markdown'

/** Longer than this, a phrase is a sentence, which no task will repeat word for word. */
const MAX_WORDS = 4

/** The original's template names these kinds of work by a word that few tasks use. */
const ASKED_FOR_AS: Record<string, string> = { testing: 'tests', documentation: 'docs' }

/** The things that a cell such as "CI/CD, releases & packaging (npm)" lists, as alternatives of a pattern. */
function phrasesIn(cell: string): string[] {
  return bare(cell)
    .split(/[,;&()|，、—]|\s(?:and|or|[+/–-])\s|(?<=\p{L}{2})\/(?=\p{L}{2})/iu)
    .flatMap(toPhrase)
}

/** "Backend development" is asked for as "backend". */
export function subjectsIn(cell: string): string[] {
  return phrasesIn(cell).map(phrase => phrase.replace(/(?<=\S{2}) (?:development|work|tasks?)$/i, ''))
}

export function synonymsOf(subjects: readonly string[]): string[] {
  return subjects.flatMap(subject => own(ASKED_FOR_AS, subject.toLowerCase()) ?? [])
}

/** The examples that can serve as keywords, and whether those are all that the cell says. */
export function keywordsIn(cell: string): { keywords: string[]; complete: boolean } {
  const separated = bare(cell).split(/[,;，、]/)
  const items = separated.map(bare).filter(Boolean)
  const short = cell.includes(' — ')
    ? []
    : items.filter(item => item.split(' ').length <= MAX_WORDS && !/[()]/.test(item))
  // Split further, "src/api" or "read/write locks" would give words that say nothing alone.
  return { keywords: short.flatMap(toPhrase), complete: short.length === items.length }
}

export function toPattern(phrases: readonly string[]): string {
  return phrases
    .filter((phrase, index) => phrases.findIndex(other => memberKey(other) === memberKey(phrase)) === index)
    .join('|')
}

/**
 * Tells the paths in a cell about work from its words. `source` is the Markdown, where backticks make a path of what
 * might be either.
 */
export function splitPaths(cell: string, source: string): { globs: string[]; words: string } {
  const pathsOf = (text: string): string[] =>
    (text.match(/(?:\{[^\s}]*\}|[^\s,;()，、])+/g) ?? [])
      .map(word => word.replace(/[.:]+$/, ''))
      .filter(word => isPath(word, source.includes(`\`${word}\``)))
  const globs: string[] = []
  const items = cell.split(/([,;，、](?![^{]*\})(?![^(]*\)))/).map(item => {
    if (pathsOf(item).length === 0) return item
    const [wanted = ''] = item.split(/\b(?:except|excluding|outside|not)\b|!/i)
    const paths = pathsOf(wanted)
    globs.push(...paths.flatMap(globsIn))
    // "Schema (db/**)" names its work twice. In "quizzes in docs/**", the words are not the work without the path.
    const rest = paths.reduce((text, path) => text.replace(path, '\uFFFC'), wanted)
    const isSentence = /\b(?:in|under|inside|within|at|of|to|for) \uFFFC|\uFFFC (?!and |or )\p{L}/iu.test(rest)
    return isSentence ? '' : rest.replace(/(?:\b(?:and|or) )?\uFFFC(?: (?:and|or)\b)?/g, ',')
  })
  return { globs, words: items.join('') }
}

/** "CI/CD", "React/Next.js", `auth*` and the route `/users/*` are not. */
function isPath(word: string, isCode: boolean): boolean {
  if (/\/\/|^@|^\/[^*.]*\*?$|^\w+\.\*$|^\W+$/.test(word) || globsIn(word).length === 0) return false
  const isFile = /\/.*\.[a-z]\w*$/.test(word) && (isCode || /^[a-z.]/.test(word))
  return isFile || word.endsWith('/') || (word.includes('*') && /[./]/.test(word))
}

/** The paths in a cell such as "`src/api/`, `*.sql` (migrations)". */
export function globsIn(cell: string): string[] {
  const words = cell
    .replace(/\([^)]*\)/g, ' ')
    .split(/[\s;]+|,(?![^{]*\})/)
    .filter(word => /^[\w.@*{}[\],\\/-]+$/.test(word) && /[/\\*]|\.\w+$/.test(word) && /[\w*]/.test(word))
  return words.map(word =>
    word
      .replaceAll('\\', '/')
      .replace(/^\.?\/|^\*\*(?=\w.*\*\*$)/, '')
      .replace(/\/$/, '/**'),
  )
}

/** Without what a pattern would take for a wildcard or a regular expression. */
function toPhrase(text: string): string[] {
  const phrase = bare(text.replace(/["“”*^$|\\[\]{}?!]/g, ' ')).replace(/^(?:and|or|e\.g\.) |[.:…]+$/gi, '')
  return /[\p{L}\p{N}]/u.test(phrase) && !/^(?:etc|e\.g|i\.e)$/i.test(phrase) ? [phrase] : []
}
