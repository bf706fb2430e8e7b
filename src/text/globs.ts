import picomatch from 'picomatch'

/** In picomatch's expressions, a `*` and the single characters between it and the next `*` of the same name. */
const STAR_TO_STAR =
  /\[\^\/\]\*\?(?:[^\\/()[\]{}|*+?.^$]|\\[^\w/]|\[\^[\w-]*\/\]|\[-?(?:\w-\w|\w)+-?\])+(?=\[\^\/\]\*\?)/g

/** A rule's globs meet every task. */
const matchers = new WeakMap<readonly string[], (path: string) => boolean>()

/** Whether a path from the project root lies under one of `globs`. A folder covers what is in it. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  let matcher = matchers.get(globs)
  if (!matcher) matchers.set(globs, (matcher = compile(globs)))
  return matcher
}

/** The globs as the sources of regular expressions, for code that has no glob library. */
export function globSources(globs: readonly string[]): { include: string[]; exclude: string[] } {
  const expand = (glob: string): string[] => {
    // A folder in parentheses, such as a Next.js route group, is a name and not a group of alternatives.
    const bare = glob
      .replace(/(?<=^|\/)\(([^|()/]*)\)/g, '\\($1\\)')
      .replace(/^\.?\//, '')
      .replace(/\/$/, '')
      .replace(/^\.?$/, '**')
    // As in .gitignore, `*.css` holds at any depth.
    const anchored = glob.includes('/') || !bare.includes('*') ? bare : `**/${bare}`
    return [anchored, `${anchored}/**`]
  }
  const sources = (list: string[]): string[] =>
    list
      .flatMap(expand)
      .filter(Boolean)
      .map(glob => withoutBacktracking(picomatch.makeRe(glob, { dot: true, windows: false }).source))
  return {
    include: sources(globs.filter(glob => !glob.startsWith('!'))),
    exclude: sources(globs.filter(glob => glob.startsWith('!')).map(glob => glob.slice(1))),
  }
}

function compile(globs: readonly string[]): (path: string) => boolean {
  const { include, exclude } = globSources(globs)
  const [included, excluded] = [include, exclude].map(sources => sources.map(source => new RegExp(source)))
  // Most globs start with a folder, which settles nearly every path far more quickly than its whole expression.
  const starts = globs
    .filter(glob => !glob.startsWith('!'))
    .map(glob => /^[\w/-]+(?=\/[\w./*-]*$)/.exec(glob)?.[0].replace(/^\//, '') ?? '')
  const start = new RegExp(`^(?:${starts.join('|')})`)
  return path =>
    start.test(path) && Boolean(included?.some(glob => glob.test(path)) && !excluded?.some(glob => glob.test(path)))
}

/**
 * Against `a-a-a-…`, the expression for `*-*-*-*.sql` tries every choice of three dashes. The first place where each
 * part fits is always as good as a later one, and a lookahead never goes back on what it found.
 */
function withoutBacktracking(source: string): string {
  return source.replace(STAR_TO_STAR, (part, at: number) => `(?=(?<s${at}>${part}))\\k<s${at}>`)
}

/** The words of a text that look like file paths, as in "see `src/a.ts:12`" or a link to a file on a forge. */
export function pathsIn(text: string): string[] {
  return text
    .split(/[\s"'`<>,;:#|]+|\]\(/)
    .filter(word => word.length < 300)
    .map(word =>
      word
        .replaceAll('\\', '/')
        .replace(/^.*\/blob\/[^/]+\//, '')
        .replace(/^[*[(]+(?:\.?\/)?|^\.?\/|[.!?*\])/]+$/g, ''),
    )
    .filter(word => /[./]|file$/.test(word))
}
