import { expect, test } from 'vitest'
import { copilotHost } from '../../src/hosts/copilot/host'
import { newOwner } from '../../src/io/owner'
import { program } from '../support/repo'
import { team } from '../support/team'

/** Calls a Copilot that is this shell script. */
async function invoke(script: string, agent = {}, env = {}) {
  const home = program('copilot', `#!/bin/sh\n${script}`)
  const squad = team({ agents: { dev: { role: 'Dev', ...agent } }, run: { agentCmd: './copilot' } })
  const runner = await copilotHost.openRunner({ root: home.root, squad, owner: newOwner(), extraEnv: () => env })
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
  expect(copilotHost.isStartedBy(command.split(' '))).toBe(expected)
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
