import { isText, own, parseData, type Data } from '../../text'
import { dig, entriesOf, identity, namesIn, parseYaml, type Commands, type Ecosystem, type Package } from './manifest'
import { chooseScript, GATES, lacking, type Scripts } from './scripts'
import { pathFrom, within, type Folder } from './tree'

interface Manager {
  lock: RegExp
  frozen: string
  /** Installs without writing a lock file. */
  unlocked?: string
  run: string
  /** Runs a script in each member that has it. */
  each: string
}

interface Member {
  /** From the top of its workspace. */
  path: string
  data: Data
}

const MAX_NAMED = 8

const NPM: Manager = {
  lock: /^(?:package-lock|npm-shrinkwrap)\.json$/,
  frozen: 'npm ci',
  unlocked: 'npm install --no-package-lock',
  run: 'npm run',
  each: 'npm run --workspaces --if-present',
}

const MANAGERS: Record<string, Manager> = {
  pnpm: {
    lock: /^pnpm-lock\.yaml$/,
    frozen: 'pnpm install --frozen-lockfile',
    unlocked: 'pnpm install --no-lockfile',
    run: 'pnpm run',
    each: 'pnpm -r run',
  },
  // Its own `workspaces run` fails on a member that lacks the script.
  yarn: {
    lock: /^yarn\.lock$/,
    frozen: 'yarn install --frozen-lockfile',
    unlocked: 'yarn install --no-lockfile',
    run: 'yarn run',
    each: NPM.each,
  },
  berry: {
    lock: /^yarn\.lock$/,
    frozen: 'yarn install --immutable',
    run: 'yarn run',
    each: 'yarn workspaces foreach -A run',
  },
  bun: {
    lock: /^bun\.lockb?$/,
    frozen: 'bun install --frozen-lockfile',
    unlocked: 'bun install --no-save',
    run: 'bun run',
    each: 'bun run --filter "*"',
  },
  npm: NPM,
}

export const node: Ecosystem = {
  id: 'node',
  marker: /^package\.json$/,
  languages: {
    ...Object.fromEntries(['js', 'jsx', 'mjs', 'cjs', 'vue', 'svelte', 'astro'].map(end => [end, 'JavaScript'])),
    ...Object.fromEntries(['ts', 'tsx', 'mts', 'cts'].map(end => [end, 'TypeScript'])),
  },
  read(folder, text) {
    const data = parseData(text)
    if (!data) return undefined
    const uses = [...namesIn(data.devDependencies), ...namesIn(data.peerDependencies)]
    // A file that cannot be parsed still says that this is a workspace.
    const pnpm =
      folder.has('pnpm-workspace.yaml') && (parseYaml(folder.read('pnpm-workspace.yaml')) ?? { packages: ['**'] })
    const hasPage = ['', 'src/', 'src/client/', 'client/'].some(place => folder.has(`${place}index.html`))
    return {
      ...identity(data),
      language: folder.has('tsconfig.json') || uses.includes('typescript') ? 'TypeScript' : undefined,
      needs: namesIn(data.dependencies).join('\n'),
      uses: uses.join('\n'),
      // A program that serves its own page is a web app, however it is installed.
      isPublished: !data.private && Boolean(data.exports ?? data.types ?? (!hasPage && (data.bin ?? data.files))),
      members: namesIn(dig(pnpm, 'packages') ?? dig(data, 'workspaces.packages') ?? data.workspaces),
    }
  },
  commands,
}

function commands(top: Package, members: readonly Package[]): Commands {
  const data = dataOf(top)
  const inner = members.map((member): Member => ({ path: pathFrom(top.path, member.path), data: dataOf(member) }))
  const manager = managerOf(top.folder, data)
  const [scripts, others] = [scriptsOf(data), inner.flatMap(member => scriptsOf(member.data))]
  const choose = (names: string[]): string | undefined => chooseScript(names, scripts, others)
  const test = choose(GATES.test)
  const build = needsBuild(
    scripts,
    inner.map(member => member.data),
  )
    ? choose(['build'])
    : undefined
  const run = (name: string): string => runScript(manager, name)
  const standIn = (names: string[]): string | undefined => (test ? undefined : inMembers(names, manager, inner))
  const shared = standIn(['test'])
  const checks = [GATES.lint, GATES.types].map(names => ({ names, chosen: choose(names) }))
  const hasNeeds = members.length > 0 || Boolean(top.manifest.needs || top.manifest.uses)
  const isLocked = top.folder.names.some(name => manager.lock.test(name))
  return {
    setup: isLocked ? manager.frozen : hasNeeds ? manager.unlocked : undefined,
    gates: [
      ...lacking(test, [(test ?? shared) && build, ...checks.map(({ chosen }) => chosen)], scripts).map(run),
      ...checks.flatMap(({ names, chosen }) => (chosen ? [] : (standIn(names) ?? []))),
    ],
    test: test ? run(test) : shared,
    guess: run('test'),
  }
}

/** The members' own scripts, which stand in where the top has none for the tests. */
function inMembers(names: readonly string[], manager: Manager, members: readonly Member[]): string | undefined {
  const all = members.flatMap(({ data }) => scriptsOf(data))
  const name = names.find(wanted => all.some(([script]) => script === wanted))
  if (!name) return undefined
  if (chooseScript([name], all)) return `${manager.each} ${name}`
  const fit = members.filter(({ data }) => chooseScript([name], scriptsOf(data))).slice(0, MAX_NAMED)
  return fit.map(({ path }) => `(${within(path, runScript(manager, name))})`).join(' && ') || undefined
}

function runScript({ run }: Manager, name: string): string {
  return `${run} ${name}`.replace(/^(p?npm|yarn) run test$/, '$1 test')
}

function managerOf(folder: Folder, data: Data): Manager {
  const [named = '', version] = isText(data.packageManager) ? data.packageManager.split('@') : []
  const locked = Object.entries(MANAGERS).find(([, { lock }]) => folder.names.some(name => lock.test(name)))?.[0]
  const name = own(MANAGERS, named) ? named : (locked ?? (folder.has('pnpm-workspace.yaml') ? 'pnpm' : 'npm'))
  const isBerry = name === 'yarn' && (version ? !version.startsWith('1.') : folder.has('.yarnrc.yml'))
  return MANAGERS[isBerry ? 'berry' : name] ?? NPM
}

/** Whether one member imports another by files that only a build makes. Turborepo and Nx see to that themselves. */
function needsBuild(scripts: Scripts, members: readonly Data[]): boolean {
  const needed = new Set<unknown>(members.flatMap(member => namesIn(member.dependencies)))
  const isBuilt = ({ exports, main }: Data): boolean => {
    const entries = JSON.stringify(exports ?? main ?? '')
    return /"(?:\.\/)?(?:dist|build|out)\//.test(entries) && !/"(?:\.\/)?src\//.test(entries)
  }
  return (
    !scripts.some(([name, text]) => name === 'test' && /\b(?:turbo|nx)\b/.test(text)) &&
    members.some(member => needed.has(member.name) && isBuilt(member))
  )
}

function dataOf({ folder }: Package): Data {
  return parseData(folder.read('package.json')) ?? {}
}

export function scriptsOf({ scripts }: Data): Scripts {
  return entriesOf(scripts).map(([name, text]) => [name, [text].flat().filter(isText).join('\n')])
}
