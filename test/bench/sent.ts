import { execFile, execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { promisify } from 'node:util'
import { startModel } from '../../playground/stand-ins/model.mjs'
import { DECIDED, KNOWN, playChat, playRun, roleIn, TASK, type Request } from './players'
import { addMemory, initTeam, versionsOf, type Version } from './versions'
import { CHECKOUT, writeFiles, type Workspace } from './workspace'

interface Scenario {
  label: string
  /** Added to the config that `init` wrote. */
  config?: string
  hasMemory?: boolean
  /** The task falls to the coordinator. */
  isOpen?: boolean
  chat?: { isInstalled: boolean; isDecided: boolean }
}

const COPILOT = join(CHECKOUT, 'node_modules/.bin/copilot')
const SUBJECTS = { lead: ['milestone', 'tradeoff'], dev: ['rounding', 'invoice', 'export', 'login'] }
const WANTED = `### 2024-01-01: Rounding of the total\n**What:** ${KNOWN}.\n\n`

const SCENARIOS: Scenario[] = [
  { label: 'run, new team' },
  { label: 'run, with a skill', config: "skills: { money: { description: 'Amounts', content: 'Use cents.' } }," },
  { label: 'run, with memory', hasMemory: true },
  { label: 'run, with memory and a pick', hasMemory: true, isOpen: true },
  ...[false, true].flatMap(isInstalled =>
    [false, true].map(isDecided => ({
      label: `chat, ${isInstalled ? '' : 'not '}installed, ${isDecided ? 'a' : 'no'} decision`,
      hasMemory: true,
      chat: { isInstalled, isDecided },
    })),
  ),
]

/** Counts the characters that the real Copilot CLI sends to a scripted model, beside the release. */
export async function benchSent(workspace: Workspace): Promise<void> {
  const rows: Record<string, object> = {}
  for (const scenario of SCENARIOS) {
    const sent: Request[][] = []
    for (const version of versionsOf(workspace)) sent.push(await play(workspace, version, scenario))
    const [own = [], released] = sent
    const scribes = (requests: Request[]): Request[] =>
      requests.filter(one => scenario.chat && roleIn(one) === 'scribe')
    rows[scenario.label] = {
      characters: sizeOf(own),
      requests: own.length,
      "Scribe's": sizeOf(scribes(own)),
      ...(released && {
        release: sizeOf(released),
        'its requests': released.length,
        "its Scribe's": sizeOf(scribes(released)),
        ratio: Number((sizeOf(own) / sizeOf(released)).toFixed(3)),
      }),
    }
  }
  console.log('\nsent (target for a run: 0.6)')
  console.table(rows)
}

function sizeOf(requests: Request[]): number {
  return requests.reduce((sum, { size }) => sum + size, 0)
}

async function play(workspace: Workspace, version: Version, scenario: Scenario): Promise<Request[]> {
  const { label, chat } = scenario
  const cwd = prepare(workspace, version, scenario)
  const home = join(cwd, '../copilot')
  // As a person does before a chat. It lets the hooks run.
  writeFiles(home, { 'config.json': JSON.stringify({ trustedFolders: [cwd] }) })
  const model = await startModel((request: Request) => (chat ? playChat(request, chat.isDecided) : playRun(request)))
  const env = {
    ...workspace.env,
    PATH: pathWith(cwd, chat?.isInstalled ? version : undefined),
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: model.url,
    COPILOT_MODEL: 'claude-sonnet-5.5',
    // Copilot unpacks 235 MB on its first start.
    XDG_CACHE_HOME: join(CHECKOUT, 'node_modules/.cache'),
    COPILOT_HOME: home,
  }
  const args = chat
    ? [COPILOT, '--agent', 'squad', '--allow-all-tools', '--no-ask-user', '-p', TASK]
    : [version.cli, 'run', TASK, '--agent-cmd', COPILOT]
  // `run` exits with 0 only if the change was approved and committed.
  await promisify(execFile)(process.execPath, args, { cwd, env, timeout: 300_000 }).finally(() => model.close())
  const has = (path: string, text: string): boolean => readFileSync(join(cwd, path), 'utf8').includes(text)
  if (chat && !has('total.js', '100')) throw new Error(`"${label}" (${version.name}) did not make the change.`)
  if (chat?.isDecided && !has('.squad/decisions.md', DECIDED))
    throw new Error(`"${label}" (${version.name}) did not file the decision.`)
  return model.requests
}

/** A committed team from the preset `minimal`, in which `lead` reviews. */
function prepare(workspace: Workspace, version: Version, scenario: Scenario): string {
  const { label, config = '', hasMemory, isOpen } = scenario
  const cwd = initTeam(workspace, version, label.replace(/\W+/g, '-'), 'minimal')
  const initial = readFileSync(join(cwd, 'squad.config.ts'), 'utf8')
  const written = isOpen
    ? initial.replace("fallback: 'best-fit',", '').replace('routing: {', "$& fallback: 'coordinator',")
    : initial
  // Only the release's `init` writes no `run` for a repository without tests.
  const reviewed = /^ {2}run: \{/m.test(written)
    ? written.replace(/^ {2}run: \{/m, "$& reviewer: 'lead',")
    : written.replace('defineSquad({', "$& run: { reviewer: 'lead' },")
  writeFiles(cwd, { 'squad.config.ts': reviewed.replace('defineSquad({', `$& ${config}`) })
  if (hasMemory) addMemory(cwd, SUBJECTS, 30, WANTED)
  const run = (program: string, ...args: string[]): unknown =>
    execFileSync(program, args, { cwd, env: workspace.env, stdio: 'pipe' })
  run(process.execPath, version.cli, 'build')
  run('git', 'config', 'user.name', 'Bench')
  run('git', 'config', 'user.email', 'bench@example.com')
  run('git', 'add', '--all')
  run('git', 'commit', '--message', 'Start')
  return cwd
}

/** A PATH whose only `squad`, if any, is this version's. */
function pathWith(root: string, installed: Version | undefined): string {
  const bin = join(root, '../bin')
  mkdirSync(bin)
  symlinkSync(process.execPath, join(bin, 'node'))
  if (installed) symlinkSync(installed.cli, join(bin, 'squad'))
  const others = (process.env.PATH ?? '').split(delimiter).filter(folder => !existsSync(join(folder, 'squad')))
  return [bin, ...others].join(delimiter)
}
