import { redact } from '../../text/secrets'
import { clip } from '../../text/strings'
import { defuse } from '../../text/untrusted'
import type { Comment, Ralph } from '../forge'

const MARK = '<!-- squadkit:'

/** Text that came from an agent or a command, ready for GitHub. */
export function postable({ team }: Pick<Ralph, 'team'>, text: string, most: number = 20_000): string {
  return defuse(clip(redact(text, team.squad.hooks), most))
}

export function mark(id: string): string {
  return `${MARK}${id} -->`
}

/** Ralph often posts with a person's token, so the author alone does not tell. The mark alone could be forged. */
export function isRalphs(
  { tracker }: Pick<Ralph, 'tracker'>,
  { author, body }: Pick<Comment, 'author' | 'body'>,
): Promise<boolean> | boolean {
  return (
    body.includes(MARK) && (author === tracker.account.login || author.endsWith('[bot]') || tracker.canWrite(author))
  )
}

/** Safe to repeat, after a crash or a reply that was lost. */
export async function commentOnce(
  ralph: Pick<Ralph, 'tracker'>,
  issue: number,
  id: string,
  text: string,
): Promise<void> {
  for (const comment of await ralph.tracker.comments(issue)) {
    if (comment.body.includes(mark(id)) && (await isRalphs(ralph, comment))) return
  }
  await ralph.tracker.comment(issue, `${text}\n\n${mark(id)}`)
}
