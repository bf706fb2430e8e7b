import { expect, test } from 'vitest'
import { commandLine } from '../../src/hosts/copilot/flags'
import { copilotHost } from '../../src/hosts/copilot/host'
import { newOwner } from '../../src/io/owner'
import { program } from '../support/repo'
import { team } from '../support/team'

/** Calls a Copilot that is this shell script. */
async function invoke(script: string, agent = {}, env = {}) {
  const home = program('copilot', `#!/bin/sh\n${script}`)
  const squad = team({ agents: { dev: { role: 'Dev', ...agent } }, run: { agentCmd: './copilot' } })
  const runner = await copilotHost.unattended.openRunner({
    root: home.root,
    squad,
    command: squad.run.agentCmd,
    owner: newOwner(),
    extraEnv: () => env,
  })
  return runner.invoke({
    purpose: 'work',
    agent: squad.agents[0],
    prompt: 'x',
    cwd: home.root,
    conversation: 'c',
    signal: new AbortController().signal,
    onProgress() {},
  })
}

test.each([
  [true, 'copilot'],
  [true, 'gh copilot'],
  [true, '/opt/bin/my-copilot --yolo'],
  [true, 'npx -y @github/copilot@1.0.102'],
  [true, 'copilot.cmd'],
  [false, 'claude'],
  [false, 'node copilot agent.js'],
  [false, 'copilot -p {prompt}'],
])('is Copilot: %s for "%s"', (expected, command) => {
  expect(copilotHost.unattended.isStartedBy(command.split(' '))).toBe(expected)
})

// The real Copilot takes a minute to give up on a rate limit, so these replay the events that it prints.
test.each([
  [
    'rate-limit',
    1,
    [
      { type: 'session.error', data: { errorType: 'rate_limit', statusCode: 429, message: 'Slow down' } },
      { type: 'result' },
    ],
  ],
  [
    'outage',
    1,
    [{ type: 'session.error', data: { errorType: 'query', statusCode: 500, message: 'Oops' } }, { type: 'result' }],
  ],
  [
    'model',
    1,
    [
      {
        type: 'session.error',
        data: { errorType: 'query', statusCode: 400, message: '400 The requested model is not supported.' },
      },
    ],
  ],
  ['error', 0, [{ type: 'assistant.message', data: { content: 'Half' } }, { type: 'abort' }, { type: 'result' }]],
  ['error', 0, []],
])('a failure of kind %s, with exit code %i', async (kind, code, events) => {
  const script = `cat <<'END'\n${events.map(event => JSON.stringify(event)).join('\n')}\nEND\nexit ${code}`
  expect(await invoke(script)).toMatchObject({ failure: { kind }, tokens: undefined })
})

test('a model that refuses the reasoning effort is asked without it; if that cannot be left out, it is no outage', async () => {
  const refuses = `echo 'Error: Model "m" does not support reasoning effort configuration.' >&2; exit 1`
  const agent = { reasoningEffort: 'high' }
  expect(
    (await invoke(`case "$*" in *--reasoning-effort*) ${refuses};; esac; echo '{"type":"result"}'`, agent)).failure,
  ).toBeUndefined()
  expect((await invoke(refuses, agent)).failure.kind).toBe('error')
})

test("a refused sign-in names the variable that hides the user's login", async () => {
  const script = `echo '{"type":"session.error","data":{"statusCode":403,"message":"Forbidden"}}'; exit 1`
  expect((await invoke(script, {}, { GH_TOKEN: 'narrow' })).failure).toEqual({
    kind: 'sign-in',
    advice: expect.stringContaining('copilot login'),
    message: expect.stringMatching(/GH_TOKEN before your login.*Copilot Requests/),
  })
})

test.each([
  'Error: Run `copilot --model gpt-5.4` in interactive mode to enable this model',
  'Execution failed: No model available. Check policy enablement under GitHub Settings > Copilot',
  'Error: No supported model available',
  'No supported models available',
  'Run "copilot --model gpt-5.4" in interactive mode to enable it',
  'You do not have access to model gpt-5.4',
  'Model gpt-4 is no longer available',
  'Model "gpt-5" is not available. It may be disabled by your organization\'s policy.',
  'Model call failed: {"message":"no endpoints available for this \n   model under your current plan and policies"}',
  '400 model "gpt-5.4" is not accessible via the /chat/completions endpoint',
  "error: option '--model <model>' argument 'gpt-9' is invalid. Allowed choices are gpt-5.",
])('the next model is tried after %j, on stderr or as an event', async message => {
  const event = JSON.stringify({ type: 'session.error', data: { errorType: 'query', message } })
  for (const script of [`cat >&2 <<'END'\n${message}\nEND\nexit 1`, `cat <<'END'\n${event}\nEND\nexit 1`])
    expect((await invoke(script)).failure.kind).toBe('model')
})

test.each(['Failed to load models: fetch failed', 'Model call failed: connect ETIMEDOUT'])(
  "%j is no model's fault",
  async message => expect((await invoke(`echo '${message}' >&2; exit 1`)).failure.kind).toBe('outage'),
)

const lineFor = (call, flags: string[], command = ['copilot']) =>
  commandLine({ agent: { copilotName: 'dev' }, conversation: 'c', ...call }, { command, flags }, 'usage', [])

test("GitHub's MCP server is off for work on an issue, and stays for a task that the user gave", () => {
  expect(
    [{ issue: 1 }, { readOnly: true }, {}].map(call => lineFor(call, []).includes('--disable-builtin-mcps')),
  ).toEqual([true, true, false])
})

test.each([
  ['--available-tools=bash,view', 'view'],
  ['--available-tools bash view --available-tools=builtin:grep', 'view,grep'],
  ['--available-tools=bash', 'none'],
  ['--available-tools= --excluded-tools skill,rg task_complete', 'view,grep,glob'],
  ['--yolo --allow-all-paths --add-dir /etc --allow-tool shell write --available-tools view', 'view'],
  ['--additional-mcp-config=@a.json --enable-all-github-mcp-tools --share --available-tools view', 'view'],
])(
  '%s leaves a read-only call the tools %s, from the flags or the command, and other calls as they are',
  (text, tools) => {
    const words = [...text.split(' '), '--log-level', 'info']
    const plain = lineFor({ readOnly: true }, ['--log-level', 'info'])
    const expected = plain.map(word => word.replace(/(?<=^--available-tools=).*/, tools))
    expect(lineFor({ readOnly: true }, words)).toEqual(expected)
    expect(lineFor({ readOnly: true }, [], ['copilot', ...words]).sort()).toEqual(expected.sort())
    expect(lineFor({}, words).slice(-words.length)).toEqual(words)
  },
)
