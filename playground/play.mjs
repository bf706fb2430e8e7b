import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { parseArgs } from 'node:util'
import { createJiti } from 'jiti'
import { answerFor, makeHistory } from './history.mjs'
import { startGitHub } from './stand-ins/github.mjs'
import { startModel } from './stand-ins/model.mjs'
import { script } from './stand-ins/script.mjs'
import { trustRoots } from './stand-ins/trust.mjs'

const { values: flags } = parseArgs({ options: { ui: { type: 'boolean' }, 'no-open': { type: 'boolean' } } })

// Works on a copy, with a home of its own, so that playing touches neither this checkout nor any account.
const checkout = join(import.meta.dirname, '..')
const home = realpathSync(mkdtempSync(join(tmpdir(), 'squadkit-play-')))
const FOLDERS = {
  project: 'project',
  preset: 'node_modules/squad-preset-example',
  'team-preset': 'node_modules/squad-preset-example-team',
}
for (const [from, to] of Object.entries(FOLDERS))
  cpSync(join(import.meta.dirname, from), join(home, to), { recursive: true })
const [cwd, origin] = [join(home, 'project'), join(home, 'origin.git')]
const [github, model] = await Promise.all([
  startGitHub(origin),
  startModel(request => answerFor(request) ?? script(request)),
])
const env = {
  PATH: join(checkout, 'node_modules/.bin') + delimiter + process.env.PATH,
  ...Object.fromEntries(['TERM', 'NO_COLOR', 'TMPDIR', 'SystemRoot'].map(name => [name, process.env[name]])),
  HOME: home,
  XDG_CACHE_HOME: join(checkout, 'node_modules/.cache'),
  GH_TOKEN: 'owner-token',
  GITHUB_API_URL: github.url,
  COPILOT_OFFLINE: 'true',
  COPILOT_PROVIDER_BASE_URL: model.url,
  COPILOT_MODEL: 'scripted',
  ...trustRoots(home),
}

const git = (...args) =>
  execFileSync('git', ['-c', 'user.name=Playground', '-c', 'user.email=playground@example.com', ...args], {
    cwd,
    env,
    encoding: 'utf8',
  })

function start(args, stdout = 'inherit') {
  console.log(`\n$ squad ${args.map(arg => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`)
  return spawn(process.execPath, [join(checkout, 'dist/cli.mjs'), ...args], {
    cwd,
    env,
    stdio: ['inherit', stdout, 'inherit'],
  })
}

async function squad(...args) {
  const [code] = await once(start(args), 'exit')
  if (code !== 0) process.exit(1)
}

/** With a watcher beside it, until Ctrl+C. The browser is started from here, since it needs the user's own home. */
async function showPage() {
  await makeHistory({ squad, github })
  await squad('status')
  const children = [start(['watch', '--notify-level', 'none']), start(['ui', '--no-open', '--json'], 'pipe')]
  const { url } = JSON.parse((await once(children[1].stdout, 'data'))[0])
  console.log(`The team is at ${url}\nCtrl+C stops it.`)
  if (!flags['no-open']) (await createJiti(import.meta.url).import('../src/web/browser.ts')).openBrowser(url)
  for (const name of ['SIGINT', 'SIGTERM']) process.on(name, () => children.forEach(child => child.kill()))
  await Promise.all(children.map(child => once(child, 'exit')))
}

const title = 'Totals are a cent off after rounding'
git('init', '--quiet', '--initial-branch=main')
await squad('build')
await squad('cast')
await squad('route', title)

git('add', '--all')
git('commit', '--quiet', '--message', 'Add the team')
git('clone', '--quiet', '--bare', '.', origin)
git('remote', 'add', 'origin', origin)
await github.api('POST', '/issues', { title, labels: ['squad'] })
console.log(`
Now an issue is filed. Copilot CLI is the real one, offline. The rest are stand-ins:
GitHub is an emulator, the remote is a folder, and the model follows a script.`)
await squad('watch', '--once', '--execute', '--notify-level', 'all')

const [pull] = await github.api('GET', '/pulls')
console.log(
  `\nPull request #${pull.number}: ${pull.title}\n\n${pull.body.replace(/\n+<!--.*/, '')}\n\n${git('-C', origin, 'diff', 'main', pull.head.ref)}`,
)
await squad('ceremony', 'run', 'retro')
await squad('run', 'Team, add discounts, with a test and docs')
if (flags.ui) await showPage()

model.close()
await github.close()
console.log(`\nThe project is in ${cwd}.`)
