import picomatch from 'picomatch'

/** Whether a path from the project root lies under one of `globs`. A folder covers what is in it. */
export function pathMatcher(globs: readonly string[]): (path: string) => boolean {
  const expand = (glob: string): string[] => {
    const bare = glob.replace(/^\.?\//, '').replace(/\/$/, '')
    // As in .gitignore, `*.css` holds at any depth.
    const anchored = glob.includes('/') || !bare.includes('*') ? bare : `**/${bare}`
    return [anchored, `${anchored}/**`]
  }
  const include = globs.filter(glob => !glob.startsWith('!')).flatMap(expand).filter(Boolean)
  const ignore = globs.filter(glob => glob.startsWith('!')).flatMap(glob => expand(glob.slice(1))).filter(Boolean)
  const matches = picomatch(include, { dot: true, ignore })
  return path => matches(path)
}

/** The words of a text that look like file paths, as in "see `src/a.ts:12`" or a GitHub file link. */
export function pathsIn(text: string): string[] {
  return text
    .split(/[\s"'`<>(),;:#|]+/)
    .filter(word => word.length < 300)
    .map(word => word.replaceAll('\\', '/').replace(/^.*\/blob\/[^/]+\//, '').replace(/^[*[]*\.?\//, '').replace(/^[*[]+|[.!?*\]/]+$/g, ''))
    .filter(word => /[./]|file$/.test(word))
}
