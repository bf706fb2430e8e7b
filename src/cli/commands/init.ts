import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { refuseMarkdownTeam } from '../../config/dialect/detect'
import { CONFIG_FILE, configIn, findRoot, startFolder } from '../../config/load/find'
import { createImporter } from '../../config/load/importer'
import { isPathSpecifier, relativePath } from '../../io/files'
import { findGitRoot } from '../../io/git'
import { PATHS } from '../../model/paths'
import { BUILT_IN_PRESETS } from '../../presets/built-in'
import { buildProject, type BuildResult } from '../../project/build'
import { starterConfig } from '../../project/starter'
import { surveyRepository, type Survey } from '../../project/survey'
import { own } from '../../text/data'
import { SquadError } from '../../text/errors'
import { suggest } from '../../text/strings'
import { buildAsJson } from '../build-report'
import { printCast } from '../cast-report'
import { command, JSON_ARG, UsageError } from '../command'
import { log, paint, print, printJson } from '../print'

const PRESET_HINTS = {
  'web-app': 'lead, frontend, backend, tester, writer',
  library: 'lead, core developer, tester, writer',
  minimal: 'lead, developer',
}

export default command({
  args: {
    preset: { type: 'string', valueHint: 'name', description: 'web-app, library, minimal, a package or a path' },
    yes: { type: 'boolean', alias: 'y', description: 'Take the proposal without asking' },
    ...JSON_ARG,
  },
  async run({ args }) {
    if (args.config)
      throw new UsageError(
        `init always writes ${CONFIG_FILE}.`,
        'Leave out --config, and move the file afterwards if you like.',
      )
    const cwd = startFolder(args)
    const root = findRoot(cwd)
    ensureNoTeam(root)
    const survey = surveyRepository(root)
    const preset = args.preset && checkedPreset(args.preset, root, cwd)
    const canAsk = !args.yes && !args.json && process.stdin.isTTY && process.stdout.isTTY
    const answers = canAsk ? await ask(survey, preset) : { name: survey.name, preset: preset ?? survey.preset }

    const result = await buildWith(root, starterConfig(root, { ...survey, ...answers }))
    if (args.json) printJson({ ...(await buildAsJson(result)), config: CONFIG_FILE, preset: answers.preset })
    if (!result.ok) {
      log.error(
        `These files are in the way: ${result.refused.map(({ path }) => path).join(', ')}.\n  Move them, and run \`squad init\` again. Nothing was written.`,
      )
      return false
    }
    log.success(`Wrote ${relativePath(cwd, join(root, CONFIG_FILE))}, with the ${answers.preset} preset.`)
    if (root !== cwd) print('  It is at the top of the repository, where every Copilot client looks for agents.')
    log.success(`Built ${result.squad.team.name} into .squad and .github/agents.\n`)
    printCast(result.squad)
    print(`\n${nextSteps(root)}`)
    return true
  },
})

/** A config that does not build is taken away again, or the next `init` would take it for a team. */
async function buildWith(root: string, config: string): Promise<BuildResult> {
  let result: BuildResult | undefined
  writeFileSync(join(root, CONFIG_FILE), config, { flag: 'wx' })
  try {
    return (result = await buildProject({ cwd: root }))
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

async function ask(survey: Survey, chosen: string | undefined): Promise<{ name: string; preset: string }> {
  const { consola } = await import('consola')
  const answered = <T>(answer: T | null): T => {
    if (answer === null) throw new SquadError('Cancelled. Nothing was written.')
    return answer
  }
  if (survey.stack.length > 0) print(`Found ${survey.stack.join(', ')}.`)
  const name = answered(
    await consola.prompt('Team name', { type: 'text', default: survey.name, placeholder: survey.name, cancel: 'null' }),
  )
  const options = Object.entries(PRESET_HINTS).map(([value, hint]) => ({ value, label: value, hint }))
  const preset =
    chosen ??
    answered(await consola.prompt('Team', { type: 'select', options, initial: survey.preset, cancel: 'null' }))
  return { name: name.trim() || survey.name, preset }
}

function nextSteps(root: string): string {
  const installed = existsSync(join(root, 'node_modules/squadkit'))
  const autocomplete = existsSync(join(root, 'package.json'))
    ? 'For autocomplete in the config, add squadkit as a dev dependency.'
    : 'For autocomplete in the config, run `npm install --no-save <squadkit tarball>`\nhere and have git ignore node_modules. Building does not need it.'
  return [
    `Talk to the team:  ${paint('cyan', 'copilot --agent squad')}, or choose "squad" in your editor`,
    `Change it:         edit ${CONFIG_FILE}, then ${paint('cyan', 'squad build')}`,
    findGitRoot(root)
      ? 'Share it:          commit the config, .squad and .github'
      : 'This folder is not a git repository. The team works, but nothing keeps its history.',
    ...(installed ? [] : ['', paint('dim', autocomplete)]),
  ].join('\n')
}
