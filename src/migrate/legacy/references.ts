import { memberKey } from '../../model'
import { unique } from '../../text'
import { bare } from './markdown'
import { isSame, type Members } from './members'

export interface Mentions {
  ids: string[]
  /** The parts that name nobody on the team. */
  unknown: string[]
}

/** Reads a cell such as `Tank 🧪`, `A + B`, `A (review)` or `lead`. */
export type Finder = (text: string | undefined) => Mentions

export function createFinder({ agents, humans, aliases }: Members): Finder {
  const declared = [...Object.entries(agents), ...Object.entries(humans)].map(([id, member]) => ({
    id,
    name: member.name ?? id,
    role: 'status' in member && member.status ? '' : (member.role ?? ''),
    github: 'github' in member ? member.github : undefined,
  }))
  const builtIn = [
    ['scribe', 'scribe'],
    ['ralph', 'ralph'],
    ['copilot', 'coding agent'],
    ['coordinator', 'squad'],
  ] as const
  const everyone = [...declared, ...builtIn.map(([id, name]) => ({ id, name, role: '', github: undefined }))]
  const holds = (text: string, words: string): boolean => `-${memberKey(text)}-`.includes(`-${memberKey(words)}-`)

  const byName = (part: string): string | undefined =>
    everyone.find(({ id, name, github }) => [id, name, github].some(other => isSame(other, part)))?.id ??
    aliases.get(memberKey(part)) ??
    only(declared.filter(({ name }) => isSame(name.split(' ')[0], part)))?.id

  function byRole(part: string): string | undefined {
    const wanted = part.replace(/^the |[ -]only$/gi, '').replace(/^(?:squad|team) lead$/i, 'lead')
    const holders = declared.filter(({ role }) => holds(role, wanted))
    // Several roles may have "Lead" in them. The team's lead is the first on the roster.
    return (holders.find(({ role }) => isSame(role, wanted)) ?? (isSame(wanted, 'lead') ? holders[0] : only(holders)))
      ?.id
  }

  /** "Parker first" or "usually Ripley". A name in lower case is too easily a plain word. */
  const within = (part: string): string | undefined =>
    declared.find(
      ({ name }) => holds(part, name) && (part.includes(name) || memberKey(part).startsWith(memberKey(name))),
    )?.id

  return text => {
    const whole = bare(text)
    // A name or a role may have "&" or "/" in it, and a nickname in quotes after it.
    const title = whole.replace(/\s["“][^"”]*["”]$/, '')
    const exact = byName(title) ?? declared.find(({ role }) => role && isSame(role, title))?.id
    if (exact) return { ids: [exact], unknown: [] }
    // Those named in "not Ford" or "all except Ford" are the ones who are not meant.
    const [meant = '', excluded] = whole.split(/(?<!\([^)]*)\b((?:not|never|except|excluding|without)\s.*)/i)
    const parts = meant
      .replace(/\([^)]*\)/g, aside => aside.replace(/[+/,&;→]|\b(?:and|or|then|with)\b/g, ' '))
      .split(/\s*(?:[+/,&;→]|->|\s(?:and|or|then|with)\s)\s*/i)
      .map(bare)
      .filter(Boolean)
    const found = parts.map(part => {
      const [main = '', aside = ''] = part.split(/\s*[()]\s*/)
      return byName(main) ?? byName(aside) ?? byRole(main) ?? within(main)
    })
    const unknown = [...parts.filter((_, index) => !found[index]), ...(excluded ? [excluded] : [])]
    return { ids: unique(found.flatMap(id => id ?? [])), unknown }
  }
}

function only<T>(items: readonly T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined
}
