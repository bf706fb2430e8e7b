import { spawnSync } from 'node:child_process'
import { symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { childrenOf, PROCESS_QUERY } from '../../src/adapters/process/windows'
import { findProgram } from '../../src/io/programs'
import { config, folder, PACKAGE_ROOT } from '../support/repo'

const POWERSHELL = findProgram('pwsh')

/** Windows PowerShell reads with the console's code page, and writes ASCII into a pipe. */
const AS_ON_WINDOWS =
  '[Console]::InputEncoding = [Text.Encoding]::GetEncoding(437); $OutputEncoding = [Text.Encoding]::ASCII'

function run(command: string, cwd: string, input = {}) {
  const { status, stdout, stderr } = spawnSync(POWERSHELL, ['-NoProfile', '-Command', `${AS_ON_WINDOWS}; ${command}`], {
    cwd,
    env: { ...process.env, CLAUDE_PROJECT_DIR: cwd, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' },
    input: JSON.stringify({ cwd, ...input }),
    encoding: 'utf8',
  })
  expect([status, stderr]).toEqual([0, ''])
  return stdout
}

async function team(host: string) {
  const hooks = { allowedWritePaths: ['größe/**'], blockedCommands: ['npm publish'] }
  const files = {
    'squad.config.ts': config(JSON.stringify({ hosts: [host], agents: { dev: { role: 'Developer' } }, hooks })),
  }
  const project = folder(files, folder().path("Zoë's project"))
  project.git('init', '--quiet')
  await project.squad('build')
  return project
}

describe.runIf(POWERSHELL)('under PowerShell', () => {
  test("Copilot's guard reads names that are not ASCII", async () => {
    const project = await team('copilot')
    const [{ powershell }] = JSON.parse(project.read('.github/hooks/squad.json')).hooks.preToolUse
    const create = path => run(powershell, project.root, { toolName: 'create', toolArgs: { path }, agentType: 'dev' })
    expect([create('größe/a.ts'), create('büro/a.ts')]).toEqual(['', expect.stringContaining('büro/a.ts is outside')])
  })

  test("Copilot's memory hook briefs a member", async () => {
    const project = await team('copilot')
    project.write('node_modules/.keep', '')
    symlinkSync(PACKAGE_ROOT, project.path('node_modules/squadkit'), 'junction')
    await project.squad('decide', 'Größen are in metres', '--rule', '--by', 'dev')
    const [{ powershell }] = JSON.parse(project.read('.github/hooks/squad-memory.json')).hooks.userPromptSubmitted
    const answer = run(powershell, project.root, { sessionId: 'a', parentAgentId: 'b', agentType: 'dev', prompt: 'Go' })
    expect(answer).toContain('Größen are in metres')
  })

  test.each([
    ['claude', '.claude/settings.json', 'PreToolUse', 'Bash'],
    ['codex', '.codex/hooks.json', 'PreToolUse', 'Bash'],
    ['gemini', '.gemini/settings.json', 'BeforeTool', 'run_shell_command'],
  ])("%s's guard denies a blocked command", async (host, file, event, tool) => {
    const project = await team(host)
    const [{ command }] = JSON.parse(project.read(file)).hooks[event][0].hooks
    // Claude Code makes this change before it starts PowerShell.
    const started = command.replace('${CLAUDE_PROJECT_DIR}', '${env:CLAUDE_PROJECT_DIR}')
    expect(run(started, project.root, { tool_name: tool, tool_input: { command: 'npm publish' } })).toContain('"deny"')
  })

  test('the list of processes is read as it is printed', () => {
    const processes = `function Get-CimInstance { [pscustomobject]@{ ProcessId = 0; ParentProcessId = 0 }; [pscustomobject]@{ ProcessId = 12; ParentProcessId = 8; CreationDate = Get-Date } }`
    const since = Date.now()
    const listing = run(`${processes}; ${PROCESS_QUERY}`, PACKAGE_ROOT)
    expect([childrenOf(listing, 8, since), childrenOf(listing, 8, Date.now() + 1000)]).toEqual([[12], []])
  })
})
