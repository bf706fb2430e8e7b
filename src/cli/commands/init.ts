import { join } from 'node:path'
import { init, type InitResult } from '../../app/init'
import { CONFIG_FILE } from '../../config/load/find'
import { builtHosts } from '../../hosts/choice'
import { DEFAULT_HOST } from '../../hosts/list'
import { relativePath } from '../../io/files'
import { verifyCommands } from '../../model'
import type { Survey } from '../../project/survey'
import { clip, count, some, SquadError } from '../../text'
import { buildAsJson } from '../build-report'
import { printCast } from '../cast-report'
import { command } from '../command'
import { reportProblems } from '../failure'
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
  },
  examples: {
    'squad init': 'Propose a team, and ask before writing it',
    'squad init --preset library --yes': 'Start from the team for a library',
  },
  async run({ args }) {
    const canAsk = !args.yes && !args.json && process.stdin.isTTY && process.stdout.isTTY
    const { ok, config, preset, detail } = await init({ ...args, ask: canAsk ? ask : undefined })
    const { build, cwd } = detail
    if (args.json)
      printJson({
        ...(await buildAsJson(build)),
        config,
        preset,
        notes: detail.notes.length > 0 ? detail.notes : undefined,
      })
    if (!ok) {
      const paths = build.refused.map(({ path }) => path).join(', ')
      log.error(
        `These files are in the way: ${paths}.\n  Move them, and run \`squad init\` again. Nothing was written.`,
      )
      return false
    }
    log.success(`Wrote ${relativePath(cwd, join(build.root, config))}, with the ${preset} preset.`)
    for (const line of findings(detail)) print(`  ${line}`)
    if (build.root !== cwd) print(`  It is at the top of the repository, where hosts look for agents.`)
    log.success(
      `Built ${build.squad.team.name} into .squad and ${builtHosts(build.squad)
        .map(host => host.agentsFolder)
        .join(', ')}.\n`,
    )
    reportProblems(build.warnings)
    printCast(detail.cast)
    for (const note of detail.notes) print(`\n${note}`)
    print(`\n${nextSteps(detail)}`)
    return true
  },
})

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

function findings({ found: { stack, packages, codeOwners }, build }: InitResult['detail']): string[] {
  const { setup } = build.squad.run
  const checks = verifyCommands(build.squad).map(check => `\`${check}\``)
  const found = [
    stack.length > 0 && `Found ${stack.join(', ')}${packages > 1 ? ` in ${count(packages, 'package')}` : ''}.`,
    codeOwners.length > 0 && `CODEOWNERS suggests ${some(codeOwners)} as humans, in a comment.`,
  ]
  const gates = [
    setup && `Runs start with \`${clip(setup, 80)}\`.`,
    checks.length > 0
      ? `Work has to pass ${some(checks, 2)}.`
      : 'Nothing checks the work of a run until you set run.verify.',
  ]
  return [found, gates].map(sentences => sentences.filter(Boolean).join(' ')).filter(Boolean)
}

function nextSteps({ build, inGit, isInstalled, hasPackage }: InitResult['detail']): string {
  const hosts = builtHosts(build.squad)
  const chats = hosts
    .map(host => paint('cyan', host.chatCommand) + (host === DEFAULT_HOST ? ', or choose "squad" in your editor' : ''))
    .join(`\n${' '.repeat(19)}`)
  const autocomplete = hasPackage
    ? 'For autocomplete in the config, add squadkit as a dev dependency.'
    : 'For autocomplete in the config, run `npm install --no-save <squadkit tarball>`\nhere and have git ignore node_modules. Building does not need it.'
  return [
    `Talk to the team:  ${chats}`,
    `Change it:         edit ${CONFIG_FILE}, then ${paint('cyan', 'squad build')}`,
    inGit
      ? `Share it:          commit the config, .squad and ${hosts.length > 1 ? 'what else git shows as changed' : hosts[0]?.folder}`
      : 'This folder is not a git repository. The team works, but nothing keeps its history.',
    ...(isInstalled ? [] : ['', paint('dim', autocomplete)]),
  ].join('\n')
}
