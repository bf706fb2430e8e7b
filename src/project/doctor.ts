import { join } from 'node:path'
import spawn from 'cross-spawn'
import { compileSquad } from '../compile/compile'
import { nestedWarning, type FindOptions } from '../config/load/find'
import { describeProblem, formatPlace } from '../config/problems'
import { checkActions } from '../forges/github/doctor'
import { isFile, listFolder, readText } from '../io/files'
import { findGitRoot, gitVersionFault, ignoredAmong } from '../io/git'
import { findProgram } from '../io/programs'
import { workers } from '../model/members'
import { PATHS } from '../model/paths'
import type { Squad } from '../model/squad'
import { SquadError } from '../text/errors'
import { readFrontmatter, textField } from '../text/frontmatter'
import { clip, count, some } from '../text/strings'
import { buildProject, type BuildResult } from './build'
import type { Check } from './check'

export async function examine(options: FindOptions): Promise<{ checks: Check[]; squad?: Squad }> {
  let build: BuildResult
  try {
    build = await buildProject({ ...options, check: true })
  } catch (error) {
    if (!(error instanceof SquadError)) throw error
    return { checks: [{ name: 'config', status: 'fault', message: error.message, fix: error.hint }, checkCopilot()] }
  }
  return {
    squad: build.squad,
    checks: [
      ...checkConfig(build),
      checkDrift(build),
      ...checkGit(build),
      ...checkOtherAgents(build),
      ...checkActions(build.root, build.squad),
      ...checkAgentCommand(build),
      checkCopilot(),
    ],
  }
}

function checkConfig({ squad, warnings }: BuildResult): Check[] {
  return [
    {
      name: 'config',
      status: 'ok',
      message: `${squad.configFile} is valid: ${count(workers(squad).length, 'agent')}, ${count(squad.routing.rules.length, 'rule')}.`,
    },
    ...warnings.map((problem): Check => ({
      name: 'config',
      status: 'warning',
      message: `${formatPlace(problem)} ${describeProblem(problem)}`,
    })),
  ]
}

function checkDrift({ ok, changes, refused }: BuildResult): Check {
  if (ok) return { name: 'drift', status: 'ok', message: 'The generated files match the config.' }
  const paths = (refused.length > 0 ? refused : changes).map(({ path }) => path)
  return refused.length > 0
    ? {
        name: 'drift',
        status: 'fault',
        message: `Edited or written by hand: ${some(paths, 3)}`,
        fix: '`squad build` shows each edit and where it belongs in the config.',
      }
    : { name: 'drift', status: 'fault', message: `Out of date: ${some(paths, 3)}`, fix: 'Run `squad build`.' }
}

function checkGit({ root, squad }: BuildResult): Check[] {
  const warn = (message: string, fix: string): Check[] => [{ name: 'git', status: 'warning', message, fix }]
  if (!findProgram('git'))
    return warn('git is not installed.', 'Install it: the team is shared, and its memory kept, through git.')
  const old = gitVersionFault()
  if (old) return warn(old.message, old.fix)
  if (!findGitRoot(root))
    return warn(
      'This is not a git repository.',
      'Run `git init`: the team is shared, and its memory kept, through git.',
    )
  const shared = [squad.configFile, PATHS.manifest, ...compileSquad(squad).map(({ path }) => path)]
  const ignored = ignoredAmong(root, shared)
  if (ignored.length > 0)
    return warn(
      `git ignores ${some(ignored, 3)}`,
      'Teammates will not get these. `git check-ignore -v <path>` names the rule to remove.',
    )
  const nested = nestedWarning(root)
  return nested
    ? warn(nested, 'For GitHub.com, move the config to the top of the repository.')
    : [{ name: 'git', status: 'ok', message: 'git will share the whole team.' }]
}

/** Copilot loads every Markdown file in the folder, and drops a broken or doubled one with only a log line. */
function checkOtherAgents({ root, squad }: BuildResult): Check[] {
  const ours = new Set([
    'squad',
    ...squad.agents.filter(({ status }) => status === 'active').map(({ copilotName }) => copilotName),
  ])
  const files = listFolder(join(root, PATHS.copilotAgents))
    .map(({ name }) => name)
    .filter(name => name.endsWith('.md') && !ours.has(name.replace(/\.agent\.md$/, '')))
  return files.flatMap((file): Check[] => {
    const path = `${PATHS.copilotAgents}/${file}`
    const { data } = readFrontmatter(isFile(join(root, path)) ? (readText(join(root, path)) ?? '') : '')
    const twin = [file.replace(/(?:\.agent)?\.md$/, ''), textField(data.name) ?? ''].find(name =>
      ours.has(name.toLowerCase()),
    )
    if (twin)
      return [
        {
          name: 'agents',
          status: 'fault',
          message: `${path} has the same name as the team's "${twin}", so Copilot loads only one.`,
          fix: 'Rename it.',
        },
      ]
    if (textField(data.description)) return []
    return [
      {
        name: 'agents',
        status: 'warning',
        message: `${path} is not a valid agent.`,
        fix: 'Begin it with frontmatter that has a description, or move it out of that folder.',
      },
    ]
  })
}

function checkAgentCommand({ root, squad }: BuildResult): Check[] {
  const [program] = squad.run.agentCmd ?? []
  if (!program) return []
  if (findProgram(program, root))
    return [{ name: 'run', status: 'ok', message: `Runs use "${program}", which is there. It was not started.` }]
  return [
    {
      name: 'run',
      status: 'fault',
      message: `run.agentCmd starts "${program}", which is not there or not executable.`,
      fix: 'Install it, or correct the path.',
    },
  ]
}

function checkCopilot(): Check {
  const program = findProgram('copilot')
  if (!program) {
    return {
      name: 'copilot',
      status: 'warning',
      message: 'Copilot CLI is not on PATH. Editors can use the team without it.',
      fix: 'Install it with `npm install -g @github/copilot`.',
    }
  }
  const { status, stdout, stderr } = spawn.sync(program, ['--no-auto-update', '--version'], {
    encoding: 'utf8',
    timeout: 60_000,
  })
  const version = status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined
  if (version)
    return { name: 'copilot', status: 'ok', message: `Copilot CLI ${version} starts. Its sign-in was not checked.` }
  return {
    name: 'copilot',
    status: 'fault',
    message: `${program} does not start. ${clip(stderr?.trim() ?? '', 200)}`,
    fix: 'Install it again with `npm install -g @github/copilot`.',
  }
}
