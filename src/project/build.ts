import type { FindOptions } from '../config/load/find'
import { hostNames } from '../hosts/compile'
import { builtHosts } from '../hosts/choice'
import { relativePath } from '../io/files'
import { findGitRoot } from '../io/git'
import type { Squad } from '../model'
import { applyPlan } from '../output/apply'
import { planMoves } from '../output/moves'
import { hasDrift, planWrites, refusals, type Change, type Move, type Plan } from '../output/plan'
import { withMerge, type BuildRecord } from '../output/record'
import { compileSquad } from '../targets'
import { openProject, type Project } from './load'

export interface BuildOptions extends FindOptions {
  /** Write nothing, and fail if a generated file differs from the config. */
  check?: boolean
  /** Write nothing, and report what a build would do. */
  dryRun?: boolean
  /** Replace files that someone edited or wrote, after backing them up. */
  force?: boolean
}

export interface BuildResult extends Project {
  /** False if the build was refused, or if `check` found drift. */
  ok: boolean
  written: boolean
  changes: Change[]
  moves: Move[]
  /** The changes that stopped the build, because they would lose what someone wrote. */
  refused: Change[]
  unchanged: number
  /** Where the replaced files went, from the root. */
  backup?: string
}

/** Compiles the config and brings the files in line with it. A check, a dry run and a build share one plan. */
export async function buildProject(options: BuildOptions = {}): Promise<BuildResult> {
  const { root, draft, record, ...loaded } = await openProject(options)
  const planFor = (squad: Squad, known: BuildRecord): Plan =>
    planWrites(root, compileSquad(squad), known, planMoves(root, squad.agents))

  let { squad, warnings } = loaded
  let plan = planFor(squad, record)
  // Asking git takes time, which a build with nothing to do can save.
  const merged = hasDrift(plan) ? withMerge(root, record) : undefined
  if (merged) {
    ;({ squad, warnings } = await draft.resolve(merged.registry))
    plan = planFor(squad, merged)
  }
  if (draft.layers[0]?.source.dialect) plan = (await import('./inherit')).inheritFiles(root, plan, options.force)

  const refused = options.force ? [] : refusals(plan)
  const ok = refused.length === 0 && !(options.check && hasDrift(plan))
  const written = ok && !options.check && !options.dryRun
  const backup = written ? applyPlan(root, plan) : undefined
  const { changes, moves, unchanged } = plan
  return { root, squad, warnings, ok, written, changes, moves, refused, unchanged, backup }
}

/** What is lost because the team is not at the top of its repository, if it is not. */
export function nestedWarning(root: string, squad: Squad): { message: string; fix: string } | undefined {
  const top = findGitRoot(root)
  if (!top || top === root) return undefined
  return {
    message: `This team is in ${relativePath(top, root)}, so only ${hostNames(builtHosts(squad)).host} started in that folder finds it.`,
    fix: 'For editors and GitHub.com, move the config to the top of the repository.',
  }
}
