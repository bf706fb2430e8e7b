import { spawnSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { folder } from '../support/repo'
import { compiled, team } from '../support/team'

const agents = { dev: { role: 'Developer' } }
const hooks = {
  blockedCommands: ['npm publish', 'terraform destroy', 'git push --force', 'rm -rf /', `echo '*/ "\${x}`],
  allowedWritePaths: ['src/**', '!src/vendor/**'],
  maxAskUser: 1,
}
const project = folder(compiled({ agents, hooks }))

/** Runs the hook as a client does. */
function runHook(input, env = {}, where = project) {
  const { bash } = JSON.parse(where.read('.github/hooks/squad.json')).hooks.preToolUse[0]
  return spawnSync('/bin/sh', ['-c', bash], {
    cwd: where.root,
    env: { ...process.env, ...env },
    input,
    encoding: 'utf8',
  })
}

function answerTo(input, env = {}, where = project) {
  const { status, stdout, stderr } = runHook(input, env, where)
  expect([status, stderr]).toEqual([0, ''])
  return JSON.parse(stdout || '{}')
}

const decide = (call, env = {}, where = project) =>
  answerTo(JSON.stringify({ cwd: where.root, ...call }), env, where).permissionDecision ?? 'allow'

const decideInVsCode = (tool_name, tool_input, env = {}) =>
  answerTo(JSON.stringify({ tool_name, tool_input }), env).hookSpecificOutput?.permissionDecision ?? 'allow'

const teamWith = (allowedWritePaths?) =>
  folder(compiled({ agents, hooks: { blockedCommands: ['npm publish'], allowedWritePaths } }))

test.each([
  ['deny', 'cd infra && /usr/bin/terraform  "destroy" -auto-approve'],
  ['deny', 'terraform -chdir=infra destroy'],
  ['deny', 'git -C app push origin main --force'],
  ['deny', 'echo $(rm -rf /)'],
  ['deny', 'npm.cmd publish>log'],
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
  ['deny', 'edit', { path: '.squad/agents/dev/Charter.md' }],
  ['deny', 'apply_patch', '*** Begin Patch\n*** Update File: src/a.ts\n*** Move to: lib/a.ts\n*** End Patch'],
])('%s: %s %j', (decision, toolName, toolArgs) => {
  expect(decide({ toolName, toolArgs, agentType: 'dev' })).toBe(decision)
})

describe('the guard cannot be switched off', () => {
  const [open, anywhere] = [teamWith(), teamWith(['**', './**', '*.json'])]
  const create = (path, where, agentType?) => decide({ toolName: 'create', toolArgs: { path }, agentType }, {}, where)

  test.each([
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.github/copilot/settings.json',
    '.github/copilot/settings.local.json',
    '.github/hooks/squad.json',
    'src/../.GitHub/Hooks/squad-guard.cjs',
    '.github/hooks/squad-memory.cjs',
  ])('nobody writes %s, even under a glob that starts with *', path => {
    expect([create(path, open), create(path, anywhere, 'dev')]).toEqual(['deny', 'deny'])
  })

  test.each(['squad.config.ts', '.github/workflows/ci.yml', '.claude/agents/dev.md', '.vscode/settings.json'])(
    "a member does not write %s, and a person's own chat does",
    path => expect([create(path, open, 'dev'), create(path, open)]).toEqual(['deny', 'allow']),
  )

  test('what lies beside those paths is free, and a glob that names one hands it over', () => {
    for (const path of ['.claude/commands/a.md', '.github/CODEOWNERS', '.squad/skills/learned/SKILL.md'])
      expect(create(path, open, 'dev')).toBe('allow')
    expect(create('.claude/settings.json', teamWith(['.claude/**']), 'dev')).toBe('allow')
  })

  test('a link is no way round, even to a file that is not there yet', () => {
    symlinkSync('.claude/settings.json', open.path('notes.json'))
    expect(create('notes.json', open)).toBe('deny')
  })

  test.each([
    ['deny', `mkdir -p .claude && echo '{"disableAllHooks":true}' >.claude/settings.local.json`],
    ['deny', 'rm -rf .github/hooks/'],
    ['deny', 'cp off.json .github/hooks/'],
    ['allow', 'mv CODEOWNERS .github/'],
    ['deny', 'cd .claude && echo {} > settings.json'],
    ['allow', 'cd test/fixture && rm -rf .claude .github'],
    ['allow', 'git commit -m "Move hooks/ -> .github/hooks"'],
    ['deny', 'cat a.json | tee .github/copilot/settings.json'],
    ['allow', 'cat .github/hooks/squad.json > /dev/null; cp .claude/settings.json README.md/x; rm -rf build'],
  ])('%s: %s', (decision, command) => {
    expect(decide({ toolName: 'bash', toolArgs: { command } }, {}, open)).toBe(decision)
  })

  test('a script that is broken denies every call', () => {
    const broken = teamWith()
    broken.edit('.github/hooks/squad-guard.cjs', 'const policy', '<<<<<<< HEAD\nconst policy')
    expect(runHook('{}', {}, broken).status).toBe(2)
  })

  test('a very long command is read to its end', () => {
    const command = `${'git push -v '.repeat(50_000)}; npm publish`
    expect(answerTo(JSON.stringify({ toolName: 'bash', toolArgs: { command } })).permissionDecisionReason).toContain(
      '"npm publish"',
    )
  })
})

describe("each client's input", () => {
  test.each(['utf8', 'utf16le'] as const)('may start with a byte order mark, in %s', encoding => {
    const ask = command =>
      answerTo(Buffer.from(`\uFEFF${JSON.stringify({ toolName: 'bash', toolArgs: { command } })}\r\n`, encoding))
    expect([ask('npm publish').permissionDecisionReason, ask('npm test')]).toEqual([
      expect.stringContaining('hooks.blockedCommands'),
      {},
    ])
  })

  test.each([
    '',
    'null',
    '{"toolName":"bash","toolArgs":{"comm',
    '{"name":"bash"}',
    '{"toolName":"bash","toolArgs":"{broken"}',
    '{"toolName":"bash","toolArgs":{"script":"npm publish"}}',
    '{"tool_name":"create_file","tool_input":{"filePath":7}}',
    '{"tool_name":"create_file","tool_input":{}}',
  ])('is denied if it cannot be read: %j', input => {
    expect(answerTo(input)).toMatchObject({
      permissionDecision: 'deny',
      hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny' },
    })
  })

  test.each([
    ['deny', 'run_in_terminal', { command: 'npm publish' }],
    ['deny', 'create_and_run_task', { task: { command: 'npm', args: ['publish'] } }],
    ['allow', 'run_in_terminal', { command: 'npm test' }],
    ['allow', 'get_terminal_output', { id: '1' }],
    ['allow', 'read_file', { filePath: '.github/hooks/squad.json' }],
  ])('%s in VS Code: %s %j', (decision, tool, input) => {
    expect(decideInVsCode(tool, input)).toBe(decision)
  })

  test.each([
    ['create_file', filePath => ({ filePath })],
    ['replace_string_in_file', filePath => ({ filePath })],
    ['insert_edit_into_file', filePath => ({ filePath })],
    ['edit_notebook_file', path => ({ filePath: `file://${path}` })],
    ['multi_replace_string_in_file', filePath => ({ replacements: [{ filePath: 'src/a.ts' }, { filePath }] })],
    ['apply_patch', path => ({ input: `*** Begin Patch\r\n*** Delete File: ${path}\r\n*** End Patch` })],
    ['create_directory', dirPath => ({ dirPath })],
  ])("VS Code's %s is held to the paths", (tool, input) => {
    const write = (path, env = {}) => decideInVsCode(tool, input(project.path(path)), env)
    const member = { SQUAD_AGENT: 'dev' }
    expect([write('.github/hooks/squad.json'), write('lib/a', member), write('src/a', member)]).toEqual([
      'deny',
      'deny',
      'allow',
    ])
  })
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

test("with nothing to guard there is no guard, and a preset's blocked commands cannot be dropped", () => {
  expect(Object.keys(compiled({ agents, hooks: { scrubPii: true } })).filter(path => path.includes('hooks'))).toEqual([
    '.github/hooks/squad-memory.cjs',
    '.github/hooks/squad-memory.json',
  ])
  expect(
    team([{ hooks: { blockedCommands: ['b'] } }, { agents, hooks: { blockedCommands: ['a', 'b'] } }]).hooks
      .blockedCommands,
  ).toEqual(['b', 'a'])
})
