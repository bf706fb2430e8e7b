import { expect, test } from 'vitest'
import { redactCommand } from '../../src/text'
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
        verify: 'node ' + __dirname + '/check.js ' + process.env.DEPLOY_KEY,
        agentCmd: [process.execPath, __dirname + '/agent.js'],
      },
    }`,
    'squad.config.ts': config(`{ extends: ['org'], agents: { dev: { mcpServers: { db: false } } } }`),
  })
  project.env.DEPLOY_KEY = 'from-the-environment'
  await project.squad('build')
  const text = project.read(RECORD)
  const committed = text + project.read('.github/agents/squad.agent.md')
  expect([...secrets, project.root, process.execPath].filter(secret => committed.includes(secret))).toEqual([])
  expect(text).toMatch(/\$\{TOKEN\}[^]*--token \$KEPT[^]*\.\/node_modules\/org\/agent\.js/)
  project.commit()
  const clone = project.clone()
  clone.env.DEPLOY_KEY = 'another-one-on-this-machine'
  expect((await clone.squad('build', '--check')).code).toBe(0)
})

test.each([
  'curl -H "X-Api-Key: SECRET" x',
  "curl --header 'Authorization: token SECRET' x",
  'curl -u ci:SECRET x',
  'git clone https://SECRET@git.example/x',
  'npm config set //r.example/:_authToken=SECRET',
  'docker login -u ci -p SECRET r.example',
  'STRIPE_KEY=SECRET npm test',
])('the secret in %s is hidden', command => {
  expect(redactCommand(command.replace('SECRET', 'k3jd92nfk4ls0a9d8f7g'))).toBe(command.replace('SECRET', '[redacted]'))
})

test.each([
  'scan --secret-detection off',
  'NPM_TOKEN="`vault read ci/npm`" npm ci',
  'restore --cache-key deps-v2',
  'agent --token-budget 9000000 --secret-env-vars=NPM_TOKEN,DB_PASSWORD',
  'docker run -u 1000:1000 -p 80:80 app',
  'curl -H "Authorization: Bearer $TOKEN" -H "Accept: text/plain" -u "ci:$PASSWORD" x',
])('%s has no secret, so a change to it shows', command => {
  expect(redactCommand(command)).toBe(command)
})

test('a variable that only has the name of a secret does not change the record', async () => {
  const project = repo({
    'org.js': `export default { agents: { dev: { role: 'Developer' } }, run: { verify: 'scan acme-billing-service' } }`,
    'squad.config.ts': config(`{ extends: ['./org.js'] }`),
  })
  await project.squad('build')
  project.env.SONAR_PROJECT_KEY = 'acme-billing-service'
  expect((await project.squad('build', '--check')).code).toBe(0)
})

test('a verify command that the config spells out builds the same where the environment has its password', async () => {
  const verify = 'DB_PASSWORD=testpassword123 npm test'
  const project = await builtRepo(JSON.stringify({ agents: { dev: { role: 'Developer' } }, run: { verify } }))
  project.env.DB_PASSWORD = 'testpassword123'
  expect((await project.squad('build', '--check')).code).toBe(0)
  expect(project.read('.github/agents/squad.agent.md')).toContain(verify)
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
