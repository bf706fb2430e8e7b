import { listMembers, memberKey, type Member } from './members'
import type { Squad } from './squad'

/** No list of names is longer. */
const OPENING_CHARS = 200

const GREETING = /^(?:hey|hi|hello|dear|ok|okay|please),? /
const HONORIFIC = / ?(?:さん|くん|ちゃん|様|님|씨)$/
const DECORATION = /[*\p{Extended_Pictographic}\p{Emoji_Modifier}]|\uFE0F|\u200D/gu
const AND = / (?:and|&) /

/** What sets a name off from the task. `Link::new` and `Link:12` are code. */
const AFTER_NAME = /[,、،—]|:(?![:\d/])| [-–] |! | (?:please|(?:can|could|would|will) you) |$/g
const AFTER_HANDLE = /[ ,、،—:]|[.!?](?: |$)|$/g

/**
 * The members that a title opens by addressing: `Bo, …`, `Bo and Ada: …` or `@api …`. Without an `@` only a name
 * counts, and only with a mark or a request after it, since "Link the docs" and "api: add paging" speak to nobody.
 */
export function addressees(roster: Pick<Squad, 'agents' | 'humans'>, title: string): Member[] {
  const opening = spoken(title.slice(0, OPENING_CHARS)).replace(GREETING, '')
  const isMention = opening.startsWith('@')
  const heads = [...opening.matchAll(isMention ? AFTER_HANDLE : AFTER_NAME)]
    .filter(([mark]) => mark || isMention)
    .map(({ index }) => opening.slice(0, index).trim())
  if (heads.length === 0) return []

  const members = listMembers(roster)
  const logins = new Map(roster.humans.map(({ id, github }) => [id, github]))
  const called = new Map([
    // "Copilot: …" opens many a report about Copilot.
    ...members.filter(({ kind }) => kind !== 'cloud').map(member => [spoken(member.name), member] as const),
    ...members.flatMap(member =>
      [spoken(member.name), memberKey(member.name), logins.get(member.id)].flatMap(handle =>
        handle ? [[`@${handle.toLowerCase()}`, member] as const] : [],
      ),
    ),
    ...members.map(member => [`@${member.id.toLowerCase()}`, member] as const),
  ])
  // The longest first: a name may have a space, a comma or an "and" in it.
  for (const head of heads.reverse()) {
    const found = (called.has(head) ? [head] : head.split(AND)).map(
      name => called.get(name) ?? called.get(name.replace(HONORIFIC, '')),
    )
    if (found.every(member => member !== undefined)) return found
  }
  return []
}

function spoken(text: string): string {
  return text.normalize('NFKC').toLowerCase().replace(DECORATION, '').replace(/\s+/g, ' ').trim()
}
