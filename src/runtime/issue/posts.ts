import { clip, defuse, redact } from '../../text'
import type { ConnectedRuntime } from '../connected'
import type { Account, Comment, Forge } from '../forge'
import type { IssueRecord } from '../ledger/issue-record'

const MARK = '<!-- squadkit:'

/** Text that came from an agent or a command, ready for the forge. */
export function postable({ team }: Pick<ConnectedRuntime, 'team'>, text: string, most: number = 20_000): string {
  return defuse(clip(redact(text, team.squad.hooks), most))
}

export function mark(id: string): string {
  return `${MARK}${id} -->`
}

/** Ralph often posts with a person's token, so the author alone does not tell. The mark alone could be forged. */
export async function isOurPost(
  account: Account,
  { author, body }: Pick<Comment, 'author' | 'body'>,
): Promise<boolean> {
  // At the start of a line, since a person's reply may quote ours.
  return `\n${body}`.includes(`\n${MARK}`) && (account.mayBeUs(author) || account.canWrite(author))
}

/** Whether someone with write permission wrote this. What Ralph posts with a person's token is not that person's word. */
export async function isMaintainers(account: Account, post: Pick<Comment, 'author' | 'body'>): Promise<boolean> {
  return !(await isOurPost(account, post)) && account.canWrite(post.author)
}

export interface Remark {
  /** Left out for a notice of ours. */
  author?: string
  body: string
}

/**
 * What maintainers have said on an issue, with our own handovers where they came, so that an answer has its question.
 * The words of ours are taken from the record, since a comment can be forged, edited or deleted.
 */
export async function readThread(forge: Forge, number: number, { asked = [] }: IssueRecord): Promise<Remark[]> {
  const unplaced = new Set(asked)
  const thread: Remark[] = []
  for (const comment of await forge.issues.comments(number)) {
    const ours = [...unplaced].find(({ id }) => comment.body.includes(mark(id)))
    if (ours && unplaced.delete(ours)) thread.push({ body: ours.text })
    if (await isMaintainers(forge.account, comment)) thread.push(comment)
  }
  return [...[...unplaced].map(({ text }) => ({ body: text })), ...thread]
}

/** Safe to repeat, after a crash or a reply that was lost. */
export async function commentOnce(
  forge: Forge,
  [kind, number]: ['issues' | 'pulls', number],
  id: string,
  text: string,
): Promise<void> {
  for (const comment of await forge[kind].comments(number)) {
    if (comment.body.includes(mark(id)) && (await isOurPost(forge.account, comment))) return
  }
  await forge[kind].comment(number, `${text}\n\n${mark(id)}`)
}
