import { TO_THE_TEAM, type Squad, type Task } from '../../model'
import { clip, oneLine } from '../../text'

const MAX_CHARS = 72

const TYPED = /^(?:build|chore|ci|docs|feat|fix|perf|refactor|revert|style|test)(?:\([^()]+\))?!?: /i

/** The type of a change in which every file is of one kind. */
const BY_FILES = {
  ci: /^\.[\w-]+\/workflows\//,
  test: /(?:^|\/)(?:tests?|__tests__|specs?|e2e)\/|[._](?:test|spec)\.\w+$|(?:^|\/)test_[^/]+$/,
  docs: /(?:^|\/)docs?\/|\.(?:mdx?|rst|adoc)$/i,
}

/** Otherwise by its title and labels. The verb that a title opens with says more than its other words. */
const BY_WORDS = [
  ['feat', /^(?:add|allow|create|implement|introduce|support)\b/i],
  ['refactor', /^(?:refactor|rename|simplify|extract|move|restructure|clean ?up)\b/i],
  ['perf', /^(?:speed up|optimi[sz]e)\b/i],
  ['chore', /^(?:bump|upgrade)\b/i],
  ['revert', /^revert\b/i],
  ['fix', /^(?:revise|repair|correct|mend)\b|\b(?:fix(?:e[sd])?|bugs?|crash(?:es)?|broken|fails?|regression|typo)\b/i],
] as const

/** The title of a commit or a pull request, in the team's style. `files` are those that it changes. */
export function titleFor(
  { run }: Pick<Squad, 'run'>,
  { title, labels = [], team }: Task,
  files: readonly string[],
  most: number = MAX_CHARS,
): string {
  const bare = oneLine(team ? title.replace(TO_THE_TEAM, '').replace(/^./, first => first.toUpperCase()) : title)
  if (run.commitStyle === 'plain') return clip(bare, most)
  if (TYPED.test(bare))
    return clip(
      bare.replace(/^\w+/, type => type.toLowerCase()),
      MAX_CHARS,
    )
  const type =
    Object.entries(BY_FILES).find(([, kind]) => files.length > 0 && files.every(file => kind.test(file)))?.[0] ??
    BY_WORDS.find(([, words]) => words.test([bare, ...labels].join('\n')))?.[0] ??
    'feat'
  // "API" and "README" keep their capitals.
  const subject = bare.replace(/^\p{Lu}(?!\S*\p{Lu})/u, first => first.toLowerCase()).replace(/\.$/, '')
  return clip(`${type}: ${subject.replace(new RegExp(`^${type} (?=\\S+ )`), '')}`, MAX_CHARS)
}

/** For a commit that only keeps the team's memory. */
export function choreTitle({ run }: Pick<Squad, 'run'>, title: string): string {
  return run.commitStyle === 'plain' ? title : clip(`chore: ${title[0]?.toLowerCase()}${title.slice(1)}`, MAX_CHARS)
}

export function withoutType(title: string): string {
  return title.replace(TYPED, '')
}
