import { expect, test } from 'vitest'
import { teamFor } from '../../support/agent'
import { builtRepo, program } from '../../support/repo'

/** Plays a host that reports usage: each call changes a file, and brings the conversation's total up by 2,200 tokens. */
const METERED = `#!/bin/sh
while [ "$1" != --usage-output-file ]; do shift; done
echo call >> "$0.calls"
cp "$0.calls" a.txt
echo "{ \\"modelMetrics\\": { \\"m\\": { \\"usage\\": { \\"inputTokens\\": $(($(wc -l < a.txt) * 2200)), \\"outputTokens\\": 0 } } } }" > "$2"
echo '{ "type": "result" }'
`

test.each([
  ['perAgentSpawn', 'dev'],
  ['perSession', 'budget.perSession'],
])('budget.%s warns, and stops the next invocation', async (key, name) => {
  const host = program('copilot', METERED)
  const settings = { defaults: { budget: { [key]: 4000, warnAt: 0.5 } }, run: { verify: 'exit 1' } }
  const project = await builtRepo(teamFor({ command: [host.path('copilot')] }, settings))
  const { stdout, stderr } = await project.squad('run', 'Do it', '--json')
  expect(stderr).toContain(`2200 of the 4000 tokens in ${name}`)
  expect(JSON.parse(stdout)).toMatchObject({
    outcome: 'blocked',
    reason: expect.stringContaining('4400 of 4000 tokens'),
  })
  expect(host.read('copilot.calls')).toBe('call\ncall\n')
})
