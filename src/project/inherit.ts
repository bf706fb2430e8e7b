import { markdownTeamIn, needsMigration } from '../config/dialect/detect'
import { isOriginalOutput, isSameSkill } from '../config/dialect/outputs'
import { refusals, type Change, type Plan } from '../output/plan'

/**
 * The plan for a config of the original Squad's. What the original's build wrote from it is backed up and replaced.
 * Markdown that people wrote beside it is part of the team too, and only `squad migrate` brings that along.
 */
export function inheritFiles(root: string, plan: Plan, force: boolean = false): Plan {
  const wasBuilt = ({ path, before = '', after = '' }: Change): boolean =>
    isOriginalOutput(path, before) || (path.endsWith('/SKILL.md') && isSameSkill(before, after))
  const changes = plan.changes.map((change): Change =>
    change.author === 'stranger' && wasBuilt(change) ? { ...change, author: 'original' } : change,
  )
  const inherited = { ...plan, changes }
  const folder = force ? undefined : markdownTeamIn(root)
  const [first] = refusals(inherited)
  if (folder && (first || !changes.some(({ path, author }) => author === 'original' && path === `${folder}/team.md`))) {
    throw needsMigration(
      `This team is more than its config: ${first?.path ?? `${folder}/team.md`} was not built from it, and a build would leave that behind.`,
    )
  }
  return inherited
}
