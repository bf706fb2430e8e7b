import { askGit } from '../../io/git'
import { recordDecision } from '../../memory/decisions'
import { listMembers, memberFinder } from '../../model/members'
import { REDACTED } from '../../text/secrets'
import { nearest } from '../../text/strings'
import { command, JSON_ARG, UsageError } from '../command'
import { log, printJson } from '../print'
import { useProject } from '../project'

export default command({
  args: {
    title: { type: 'positional', required: true, description: 'What was decided, in one line' },
    by: { type: 'string', valueHint: 'who', description: 'A member, or any person. Default: your name in git' },
    what: { type: 'string', valueHint: 'text', description: 'The decision in full' },
    why: { type: 'string', valueHint: 'text', description: 'The reason' },
    replaces: { type: 'string', valueHint: 'title', description: 'The earlier decision that this one replaces' },
    ...JSON_ARG,
  },
  async run({ args }) {
    const { title, what, why, replaces } = args
    if (!title.trim()) throw new UsageError('The title is empty.', 'Say in one line what was decided.')
    if (replaces?.trim() === '') throw new UsageError('--replaces is empty.', 'Give the title of the earlier decision.')
    const { root, squad } = await useProject(args)
    const author = (args.by ?? askGit(root, ['config', 'user.name']))?.trim()
    if (!author) throw new UsageError('The decision has no author.', "Add --by with a member's id or a person's name.")

    const member = memberFinder(squad)(author)
    const by = member?.name ?? author
    const {
      path,
      entry,
      replaces: replaced,
    } = await recordDecision(
      root,
      { title, what, why, replaces },
      { by, time: Date.now(), scrubPii: squad.hooks.scrubPii },
    )
    const meant =
      !member &&
      args.by &&
      nearest(
        author,
        listMembers(squad).flatMap(({ id, name }) => [id, name]),
      )
    if (meant)
      log.warn(`"${author}" is not on the team, and was recorded as written. The nearest member is "${meant}".`)
    const redacted = entry.includes(REDACTED)
    if (args.json)
      printJson({ ok: true, path, entry, member: member?.id ?? null, replaces: replaced ?? null, redacted })
    else
      log.success(
        `Recorded in ${path}${replaced ? `, replacing "${replaced}"` : ''}.${redacted ? ' Parts of it were redacted.' : ''}`,
      )
    return true
  },
})
