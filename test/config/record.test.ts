import { expect, test } from 'vitest'
import { BUILT_IN_PRESETS } from '../../src/presets/built-in'
import { builtRepo, config, repo } from '../support/repo'

const RECORD = '.squad/presets.yml'
const PACKAGE = 'node_modules/org/index.js'
const preset = (body: string) => `export default { agents: { dev: { role: 'Developer' } }, ${body} }`
const withPreset = (body: string, own = '') =>
  builtRepo(`{ extends: ['org'], ${own} }`, {
    'node_modules/org/package.json': '{ "name": "org" }',
    [PACKAGE]: preset(body),
  })

test.each([
  [`watch: { execute: true }`, '+    watch.execute: true'],
  [`run: { setup: 'make all' }`, '+    run.setup: make all'],
  [`run: { timeout: '2h' }`, '+    run.timeout: 2h'],
  [`locked: ['hooks']`, '+      - hooks'],
  [`team: { name: 'Overridden' }`, '+    team.name: Overridden'],
])('an upgrade that sets %s fails the check, with a diff', async (body, line) => {
  const project = await withPreset('', `team: { name: 'Ours' }`)
  project.write(PACKAGE, preset(body))
  const { code, stdout } = await project.squad('build', '--check')
  expect([code, stdout]).toEqual([1, expect.stringContaining(line)])
  await project.squad('build')
  expect(project.git('diff', RECORD)).toContain(line)
})

test("the project's own values may come from the environment, also where they hide a preset's", async () => {
  const project = await withPreset(
    `run: { agentCmd: 'theirs' }`,
    `run: { agentCmd: process.env.AGENT }, watch: { execute: !!process.env.AGENT }`,
  )
  project.env.AGENT = 'ours'
  expect((await project.squad('build', '--check')).code).toBe(0)
})

test('no secret and no path of this machine is recorded', async () => {
  const secrets = [
    `ghp_${'a1'.repeat(18)}`,
    'hunter2',
    'opensesame',
    'letmein',
    'swordfish',
    'from-the-environment',
    'in quotes',
  ]
  const project = repo({
    'node_modules/org/package.json': '{ "name": "org" }',
    [PACKAGE]: `export default {
      agents: { dev: { role: 'Developer', mcpServers: { db: { command: 'db', env: { DB_PASSWORD: 'swordfish', TOKEN: '\${TOKEN}' } } } } },
      run: {
        setup: 'GH=${secrets[0]} NPM_TOKEN=hunter2 install --password opensesame --api-key="in quotes" --token $KEPT',
        copilotFlags: ['--api-key', 'letmein', '--with', process.env.DEPLOY_KEY],
        agentCmd: [process.execPath, __dirname + '/agent.js'],
      },
    }`,
    'squad.config.ts': config(`{ extends: ['org'], agents: { dev: { mcpServers: { db: false } } } }`),
  })
  project.env.DEPLOY_KEY = 'from-the-environment'
  await project.squad('build')
  const text = project.read(RECORD)
  expect([...secrets, project.root, process.execPath].filter(secret => text.includes(secret))).toEqual([])
  expect(text).toMatch(/\$\{TOKEN\}[^]*--token \$KEPT[^]*\.\/node_modules\/org\/agent\.js/)
  project.commit()
  const clone = project.clone()
  clone.env.DEPLOY_KEY = 'another-one-on-this-machine'
  expect((await clone.squad('build', '--check')).code).toBe(0)
})

test('a team with only built-in presets has no record, since all that those set is compiled', async () => {
  const project = await withPreset('')
  expect(JSON.parse(project.read('.squad/manifest.json')).files[RECORD], '0.1.0 would refuse it there').toBeUndefined()
  project.write('squad.config.ts', config(`{ extends: ['squadkit/presets/minimal'] }`))
  await project.squad('build')
  expect(project.exists(RECORD)).toBe(false)
  expect(new Set(Object.values(BUILT_IN_PRESETS).flatMap(Object.keys))).toEqual(
    new Set(['agents', 'routing', 'ceremonies']),
  )
})
