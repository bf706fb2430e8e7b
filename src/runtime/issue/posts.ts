import { clip, defuse, redact } from '../../text'
import type { ConnectedRuntime } from '../connected'
import type { Account, Comment, Forge } from '../forge'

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
  return body.includes(MARK) && (account.mayBeUs(author) || account.canWrite(author))
}

/** Whether someone with write permission wrote this. What Ralph posts with a person's token is not that person's word. */
export async function isMaintainers(account: Account, post: Pick<Comment, 'author' | 'body'>): Promise<boolean> {
  return !(await isOurPost(account, post)) && account.canWrite(post.author)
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
