import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { config, folder, PACKAGE_ROOT, repo, start } from './support/repo'

async function npm(cwd: string, ...args: string[]) {
  const env = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' }
  const result = await start('npm', args, { cwd, env }).done
  expect(result.code, result.output).toBe(0)
  return result.stdout
}

test("the playground's presets install from tarballs, and an upgrade of one shows in --check and diff", async () => {
  const [sources, project] = [folder(), repo({ 'package.json': '{}', '.gitignore': 'node_modules\n' })]
  cpSync(join(PACKAGE_ROOT, 'playground/project'), project.root, { recursive: true })
  for (const name of ['preset', 'team-preset'])
    cpSync(join(PACKAGE_ROOT, 'playground', name), sources.path(name), { recursive: true })
  cpSync(sources.path('preset'), sources.path('next'), { recursive: true })
  sources.edit('next/package.json', '1.0.0', '1.1.0')
  sources.edit(
    'next/index.js',
    '    hooks:',
    `    run: { setup: 'npm ci' },\n    watch: { execute: true, dailyBudget: 5e6 },\n    hooks:`,
  )
  await npm(sources.root, 'pack', './preset', './team-preset', './next')
  const tarball = (name: string) => sources.path(`squad-preset-example-${name}.tgz`)

  await npm(project.root, 'install', tarball('1.0.0'), tarball('team-1.0.0'))
  await project.spawn('build')
  project.commit()
  expect(project.read('.github/agents/dev.agent.md')).toMatch(/At Example.*\n\nThe payments team.*\n\nPlain JavaScript/)
  expect(await project.spawn('build', '--check')).toMatchObject({ code: 0 })

  await npm(project.root, 'install', tarball('1.1.0'))
  expect(await project.spawn('build', '--check')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('+    watch.execute: true'),
  })
  const source = 'squad-preset-example'
  expect(JSON.parse((await project.spawn('diff', '--json')).stdout).changes).toEqual([
    { key: 'run.setup', from: null, to: 'npm ci', source, kind: 'commands' },
    { key: 'watch.execute', from: false, to: true, source, kind: 'spending' },
    { key: 'watch.dailyBudget', from: null, to: 5e6, source, kind: 'spending' },
  ])

  project.edit('squad.config.ts', `paths: { append: ['src/refunds/**'] }`, 'enabled: false')
  expect((await project.spawn('build')).stderr).toContain(`${source} locks routing.rules.security`)
})

test('a new preset tests, builds, packs and is extended with no edits', async () => {
  const home = folder()
  const { files, name } = await home.json('preset', 'new', '@acme/House Rules')
  const preset = folder({}, home.path('@acme/House Rules'))
  expect([name, Object.keys(preset.snapshot()).sort()]).toEqual(['@acme/house-rules', files.sort()])

  // In place of `npm install`, which would fetch TypeScript. `.ci/check-package` runs the real one.
  const { devDependencies } = JSON.parse(preset.read('package.json'))
  mkdirSync(preset.path('node_modules/.bin'), { recursive: true })
  symlinkSync(preset.path(devDependencies.squadkit.replace('file:', '')), preset.path('node_modules/squadkit'))
  symlinkSync(join(PACKAGE_ROOT, 'node_modules/typescript/bin/tsc'), preset.path('node_modules/.bin/tsc'))
  const [tested] = await Promise.all([npm(preset.root, 'test'), npm(preset.root, 'pack')])
  expect(tested).toMatch(/pass 3\b/)

  const example = /```ts\n([^]*?)```/.exec(preset.read('README.md'))[1]
  const project = repo({ 'package.json': '{}', 'squad.config.ts': example })
  await npm(project.root, 'install', preset.path('acme-house-rules-0.1.0.tgz'))
  expect(project.read('node_modules/@acme/house-rules/index.d.ts')).toMatch(
    /Preset<"dev" \| "reviewer", "review-checklist">[^]*sensitivePaths\?/,
  )
  expect(await project.json('build')).toMatchObject({ ok: true, warnings: [] })
  expect(project.read('.github/agents/reviewer.agent.md')).toContain('Read the whole change')
})

test('a new preset can be extended by its path before anything is installed', async () => {
  const project = repo({ 'squad.config.ts': config(`{ extends: ['./ours'] }`) })
  await project.squad('preset', 'new', 'ours', '--name', '@acme/ours')
  expect(JSON.parse(project.read('ours/package.json')).name).toBe('@acme/ours')
  expect((await project.json('route', 'A password leaks')).agents).toEqual(['dev', 'reviewer'])
})

test.each([
  [['new', 'full'], 1, 'is not empty'],
  [['new', 'full/index.js'], 1, 'is a file'],
  [['new', 'x', '--name', 'No Good'], 2, 'cannot be the name'],
  [['new'], 2, 'The folder is missing'],
  [['make', 'x'], 2, 'Unknown action'],
])('preset %j writes nothing', async (args, code, message) => {
  const home = folder({ 'full/index.js': 'Mine' })
  expect(await home.squad('preset', ...args)).toMatchObject({ code, stderr: expect.stringContaining(message) })
  expect(home.snapshot()).toEqual({ 'full/index.js': 'Mine' })
})
