import { askGit } from '../io/git'
import { recordDecision } from '../memory/decisions'
import { setsRule, type Decision } from '../memory/format'
import { tallyRules, type RuleTally } from '../memory/rules'
import { listMembers, memberFinder } from '../model'
import { nearest, REDACTED, UsageError } from '../text'
import { useProject, type AppRequest } from './wiring/request'

export interface Recorded {
  ok: true
  path: string
  entry: string
  member: string | null
  replaces: string | null
  redacted: boolean
  /** `meant` is the member whose name `by` may be a slip for. `rules` is how they fit, if this is one. */
  detail: { author: string; meant?: string; replacesRule: boolean; rules?: RuleTally }
}

export async function decide(request: AppRequest & Decision & { by?: string; replaces?: string }): Promise<Recorded> {
  const { title, what, why, replaces } = request
  const rule = setsRule(request)
  if (!title.trim()) throw new UsageError('The title is empty.', 'Say in one line what was decided.')
  if (replaces?.trim() === '') throw new UsageError('--replaces is empty.', 'Give the title of the earlier decision.')
  const { root, squad } = await useProject(request)
  const author = (request.by ?? askGit(root, ['config', 'user.name']))?.trim()
  if (!author) throw new UsageError('The decision has no author.', "Add --by with a member's id or a person's name.")

  const member = memberFinder(squad)(author)
  const signature = { by: member?.name ?? author, time: Date.now(), scrubPii: squad.hooks.scrubPii }
  const recorded = await recordDecision(root, { title, what, why, replaces, rule }, signature)
  const names = listMembers(squad).flatMap(({ id, name }) => [id, name])
  return {
    ok: true,
    path: recorded.path,
    entry: recorded.entry,
    member: member?.id ?? null,
    replaces: recorded.replaces ?? null,
    redacted: recorded.entry.includes(REDACTED),
    detail: {
      author,
      replacesRule: recorded.replacesRule,
      rules: rule ? tallyRules(root, squad) : undefined,
      meant: !member && request.by ? nearest(author, names) : undefined,
    },
  }
}
