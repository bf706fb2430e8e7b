import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { refuseMarkdownTeam } from '../config/dialect/detect'
import { CONFIG_FILE, configIn, findRoot, startFolder } from '../config/load/find'
import { createImporter } from '../config/load/importer'
import { firstHost } from '../hosts/choice'
import { isPathSpecifier, relativePath } from '../io/files'
import { findGitRoot } from '../io/git'
import { COORDINATOR_NAME, PATHS } from '../model'
import { BUILT_IN_PRESETS } from '../presets/built-in'
import { buildProject, type BuildResult } from '../project/build'
import { openProject } from '../project/load'
import { freeNames, invitations, otherAgentsIn, proposeHosts } from '../project/neighbours'
import { starterConfig } from '../project/starter'
import { surveyRepository, type Survey } from '../project/survey'
import { own, some, SquadError, suggest, UsageError } from '../text'
import { castRows, type CastRow } from './cast'
import { refuseOtherConfig, type AppRequest } from './wiring/request'

export interface InitRequest extends AppRequest {
  preset?: string
  /** Lets a person change what the survey proposes. `preset` is the one that they have chosen already. */
  ask?(survey: Survey, preset: string | undefined): Promise<{ name: string; preset: string }>
}

export interface InitResult {
  ok: boolean
  config: string
  preset: string
  detail: {
    build: BuildResult
    /** What could not be read, and what there is to say of the agents that the repository had already. */
    notes: string[]
    found: { stack: string[]; packages: number; codeOwners: string[] }
    cast: CastRow[]
    cwd: string
    inGit: boolean
    isInstalled: boolean
    hasPackage: boolean
  }
}

/** Writes a config that fits the repository, and builds it. */
export async function init(request: InitRequest): Promise<InitResult> {
  refuseOtherConfig('init', request)
  const cwd = startFolder(request)
  const root = findRoot(cwd)
  ensureNoTeam(root)
  const survey = surveyRepository(root)
  const chosen = request.preset && checkedPreset(request.preset, root, cwd)
  const { name, preset } = (await request.ask?.(survey, chosen)) ?? {
    name: survey.name,
    preset: chosen ?? survey.preset,
  }
  const { build, notes } = await buildStarter(root, { ...survey, name, preset })
  const detail = {
    build,
    notes,
    found: {
      stack: survey.stack,
      packages: survey.layout.parts.filter(({ sources }) => sources.length > 0).length,
      codeOwners: survey.codeOwners.map(({ login }) => login),
    },
    cwd,
    cast: castRows(build.squad),
    inGit: findGitRoot(root) !== undefined,
    isInstalled: existsSync(join(root, 'node_modules/squadkit')),
    hasPackage: existsSync(join(root, 'package.json')),
  }
  return { ok: build.ok, config: CONFIG_FILE, preset, detail }
}

/** A config that does not build is taken away again, or the next `init` would take it for a team. */
async function buildStarter(root: string, survey: Survey): Promise<{ build: BuildResult; notes: string[] }> {
  const proposed = proposeHosts(root)
  const hosts = proposed.length > 1 ? proposed.map(({ id }) => id) : undefined
  const others = await otherAgentsIn(root, proposed)
  const notes: string[] = []
  if (survey.unreadable.length > 0)
    notes.push(`${some(survey.unreadable)} could not be parsed, so check \`owns\` and \`run\` in the config.`)
  let result: BuildResult | undefined
  const isBuiltIn = Boolean(own<unknown>(BUILT_IN_PRESETS, survey.preset))
  writeFileSync(join(root, CONFIG_FILE), starterConfig(survey, isBuiltIn ? hosts : undefined), { flag: 'wx' })
  try {
    // Only the loaded preset says who is on the team, and what its author has chosen already.
    if (others.length > 0 || survey.codeOwners.length > 0 || !isBuiltIn) {
      const { squad, draft } = await openProject({ cwd: root })
      const { fallback, defaultAgent } = draft.merged.config.routing ?? {}
      const bestFit = isBuiltIn || (fallback ?? defaultAgent) === undefined
      const names = freeNames(squad, others)
      const hints = invitations(squad, others)
      const run = isBuiltIn ? {} : squad.run
      writeFileSync(
        join(root, CONFIG_FILE),
        starterConfig(survey, draft.merged.config.hosts && !isBuiltIn ? undefined : hosts, {
          squad,
          bestFit,
          run,
          names,
          notes: hints,
        }),
      )
      for (const [id, name] of names)
        notes.push(`The name ${id} is taken, so ${firstHost(squad).name} knows that member as ${name}.`)
      for (const { path } of others.filter(other => other.names.includes(COORDINATOR_NAME)))
        notes.push(`${path} has the coordinator's name, "${COORDINATOR_NAME}". Rename it, or only one of them loads.`)
      notes.push(...hints)
    }
    result = await buildProject({ cwd: root })
    return { build: result, notes }
  } finally {
    if (!result?.ok && !existsSync(join(root, PATHS.team))) rmSync(join(root, CONFIG_FILE))
  }
}

function ensureNoTeam(root: string): void {
  refuseMarkdownTeam(root)
  const config = configIn(root)
  if (config) throw new SquadError(`There is a team here already: ${config}.`, 'Edit it, then run `squad build`.')
  if (existsSync(join(root, PATHS.team)))
    throw new SquadError(`There is a team here already: ${join(root, PATHS.team)}.`, 'init never replaces one.')
}

/** A built-in preset by its short name, or anything else as the config will name it. */
function checkedPreset(preset: string, root: string, cwd: string): string {
  const short = preset.replace(/^squadkit\/presets\//, '')
  if (own<unknown>(BUILT_IN_PRESETS, short)) return short
  const config = join(root, CONFIG_FILE)
  const specifier = isPathSpecifier(preset)
    ? `./${relativePath(root, resolve(cwd, preset))}`.replace(/^\.\/(?=\.\.\/)/, '')
    : preset
  if (createImporter(config).resolve(specifier, config)) return specifier
  throw new UsageError(
    `There is no preset "${preset}".`,
    `${suggest(preset, Object.keys(BUILT_IN_PRESETS))} A package has to be installed first.`,
  )
}
