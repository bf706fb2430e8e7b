import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { expect, test } from 'vitest'
import { folder } from '../support/repo'
import { compiled, team } from '../support/team'

const agents = { dev: { role: 'Developer' } }
const hooks = {
  blockedCommands: ['terraform destroy', 'git push --force', 'rm -rf /', `echo '*/ "\${x}`],
  allowedWritePaths: ['src/**', '!src/vendor/**'],
  maxAskUser: 1,
}
const project = folder(compiled({ agents, hooks }))

/** Runs the hook as Copilot does. */
function decide(call, env = {}) {
  const { bash } = JSON.parse(project.read('.github/hooks/squad.json')).hooks.preToolUse[0]
  const { status, stdout, stderr } = spawnSync('/bin/sh', ['-c', bash], {
    cwd: project.root,
    env: { ...process.env, ...env },
    input: JSON.stringify({ cwd: project.root, ...call }),
    encoding: 'utf8',
  })
  expect([status, stderr]).toEqual([0, ''])
  return stdout ? JSON.parse(stdout).permissionDecision : 'allow'
}

test.each([
  ['deny', 'cd infra && /usr/bin/terraform  "destroy" -auto-approve'],
  ['deny', 'terraform -chdir=infra destroy'],
  ['deny', 'git -C app push origin main --force'],
  ['deny', 'echo $(rm -rf /)'],
  ['allow', 'terraform plan; echo destroy'],
  ['allow', 'git push --force-with-lease'],
  ['allow', 'rm -rf /tmp/build'],
])('%s: %s', (decision, command) => {
  expect(decide({ toolName: 'bash', toolArgs: { command } })).toBe(decision)
})

test.each([
  ['allow', 'edit', { path: 'src/a.ts' }],
  ['allow', 'create', { path: '.squad/agents/dev/history.md' }],
  ['allow', 'create', { path: '.squad/log/today.md' }],
  ['allow', 'view', { path: 'README.md' }],
  ['deny', 'edit', JSON.stringify({ path: 'src/../README.md' })],
  ['deny', 'create', { path: 'src/vendor/a.ts' }],
  ['deny', 'edit', { path: '.squad/agents/dev/charter.md' }],
  ['deny', 'apply_patch', '*** Begin Patch\n*** Update File: src/a.ts\n*** Move to: lib/a.ts\n*** End Patch'],
])('%s: %s %j', (decision, toolName, toolArgs) => {
  expect(decide({ toolName, toolArgs, agentType: 'dev' })).toBe(decision)
})

test('questions are counted by session', () => {
  const [one, two] = [randomUUID(), randomUUID()]
  expect([one, one, two].map(sessionId => decide({ toolName: 'ask_user', sessionId }))).toEqual([
    'allow',
    'deny',
    'allow',
  ])
})

test('a teammate with no Node is not locked out', () => {
  expect(decide({ toolName: 'bash', toolArgs: { command: 'terraform destroy' } }, { PATH: folder().root })).toBe(
    'allow',
  )
})

test("with nothing to guard there is no hook, and a preset's blocked commands cannot be dropped", () => {
  expect(Object.keys(compiled({ agents, hooks: { scrubPii: true } })).filter(path => path.includes('hooks'))).toEqual(
    [],
  )
  expect(
    team([{ hooks: { blockedCommands: ['b'] } }, { agents, hooks: { blockedCommands: ['a', 'b'] } }]).hooks
      .blockedCommands,
  ).toEqual(['b', 'a'])
})
