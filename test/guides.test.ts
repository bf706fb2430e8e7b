import { mkdirSync, readFileSync, symlinkSync } from 'node:fs'
import { basename, join } from 'node:path'
import { expect, test } from 'vitest'
import { markdownTeam } from './migrate/teams'
import { bash, report, scriptModel } from './support/copilot'
import { follow, INVOICES } from './support/guide'
import { builtRepo, folder, PACKAGE_ROOT, repo } from './support/repo'
import { onAzure, onGitHub } from './support/watch'

// The guide to Claude Code and Codex is in hosts/real/, and the one to upgrading in compatibility/.

/** `.ci/check-package` sets this to a packed squadkit, which the tutorial then installs from the registry. */
const TARBALL = process.env.TARBALL

const FIXED = 'export const total = (cents, tax) => Math.round(cents * (1 + tax))'

/** A developer who fixes the bug of the tutorial, and a lead who approves. */
function developerAndLead({ prompt, results }) {
  if (prompt.includes('# Review')) return report({ outcome: 'approved', summary: 'The new test covers the fix.' })
  if (results.length === 0)
    return bash(`echo '${FIXED}' > total.js; echo 'assert.equal(total(999, 0.25), 1249)' >> total.test.js`)
  return report({
    outcome: 'done',
    summary: 'Totals now round to the nearest cent, and a test covers it.',
    learnings: ['Round a total once, after the tax.'],
  })
}

/** The stand-in's repository is named in the config, and its issues are new. */
const withStandIn = hub => (run, code) =>
  run(code.replace('watch: {', `watch: { ...${JSON.stringify(hub.watch)}, quietPeriod: 0,`))

test('your first team', async () => {
  const home = folder(TARBALL ? { [basename(TARBALL)]: readFileSync(TARBALL) } : {})
  home.write('.gitconfig', '[user]\nname = Test\nemail = test@example.com\n')
  home.env.HOME = home.root
  const model = await scriptModel(home, developerAndLead)
  if (TARBALL) Object.assign(home.env, { npm_config_prefix: folder().root, npm_config_offline: 'false' })
  await follow('first-team', home, TARBALL ? {} : { 'npm install --global': () => {} })

  const project = folder({}, home.path('invoices'))
  expect([project.git('show', 'HEAD:total.js'), project.git('status', '--short')]).toEqual([FIXED, ''])
  expect(model.requests[0].text).toMatch(/Every bug fix comes with a test[^]*Keep every amount in whole cents/)
  expect((await project.squad('context', 'dev', 'Add tax to the total')).stdout).toContain('Round a total once')
})

test('leave it running overnight', async () => {
  const hub = await onGitHub({ command: undefined }, {}, INVOICES)
  await scriptModel(hub.project, developerAndLead)
  await hub.file('Totals are a cent too low')
  let watching
  await follow('overnight', hub.project, {
    defineSquad: withStandIn(hub),
    async '--log-file'(run) {
      watching = run()
      const log = '.squad/log/watch.log'
      await expect.poll(() => hub.project.exists(log) && hub.project.read(log)).toContain('#1 is delivered')
    },
  })
  await watching
  expect((await hub.pulls())[0]).toMatchObject({ draft: true, body: expect.stringContaining('lead') })
})

test('use it on Azure DevOps', async () => {
  const settings = { agents: { dev: { role: 'Developer' } }, run: { verify: 'npm test' } }
  const hub = await onAzure({ command: undefined }, settings, INVOICES)
  await scriptModel(hub.project, developerAndLead)
  await hub.file('Totals are a cent too low')
  await follow('azure-devops', hub.project)
  expect(await hub.pulls()).toMatchObject([{ title: 'Totals are a cent too low' }])
})

test('share a team across repositories', async () => {
  const home = folder()
  const shop = folder({ 'package.json': '{}', '.gitignore': 'node_modules\n' }, home.path('shop'))
  shop.git('init', '--quiet')
  const preset = folder({}, home.path('acme-squad'))
  await follow('share-a-team', home, {
    // `npm install` would fetch TypeScript. `.ci/check-package` runs the real one.
    async 'preset new'(run, code) {
      await run(code.replace('npm install\n', ''))
      mkdirSync(preset.path('node_modules/.bin'), { recursive: true })
      symlinkSync(PACKAGE_ROOT, preset.path('node_modules/squadkit'))
      symlinkSync(join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc'), preset.path('node_modules/.bin/tsc'))
    },
    'npm version'(run) {
      preset.edit('index.js', '    locked:', `    run: { verify: 'npm test' },\n    locked:`)
      return run()
    },
  })
  expect(shop.git('show', 'HEAD:.squad/presets.yml')).toContain('run.verify: npm test')
  expect(shop.read('.github/agents/reviewer.agent.md')).toMatch(/Read the whole change[^]*Card numbers/)
})

test('keep the cost down', async () => {
  const project = await builtRepo(`{ extends: ['squadkit/presets/web-app'], run: { reviewer: 'lead' } }`, INVOICES)
  await scriptModel(project, developerAndLead)
  await project.squad('run', 'The totals endpoint rounds down')
  await follow('cost', project)
  expect(await project.json('route', 'Bump the linter')).toMatchObject({ agents: ['backend'], tier: 'lightweight' })
})

test('coming from Squad', async () => {
  const project = repo(markdownTeam())
  await follow('coming-from-squad', project)
  expect(await project.json('build', '--check')).toMatchObject({ ok: true })
})
