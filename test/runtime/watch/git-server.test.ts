import { expect, test } from 'vitest'
import { queueMemory, publishMemory } from '../../../src/runtime/ledger/memory-branch'
import { INBOX, LOG, oldDecisions } from '../../memory/logs'
import { isRunning } from '../../support/agent'
import { program } from '../../support/repo'
import { FIXES, onGitHub, watcherIn } from '../../support/watch'

test('SIGTERM ends a watcher whose git server hangs, with what git had started', async () => {
  const { project } = await onGitHub()
  const server = program('hang', '#!/bin/sh\necho $$ > "$0.tmp"; mv "$0.tmp" "$0.pid"; exec sleep 600\n')
  project.git('config', 'remote.origin.uploadpack', server.path('hang'))
  const { child, done } = project.start('watch')
  await expect.poll(() => server.exists('hang.pid')).toBe(true)
  child.kill('SIGTERM')
  await done
  await expect.poll(() => isRunning(Number(server.read('hang.pid')))).toBe(false)
})

test('the memory pull request does not bring back what was archived on the default branch meanwhile', async () => {
  const hub = await onGitHub(FIXES, {}, { [LOG]: `# Decisions\n\n${oldDecisions(100).trimEnd()}\n` })
  const person = hub.checkout()
  const { runtime } = await watcherIn(hub.project)
  const publish = async (name: string) => {
    await queueMemory(runtime, [{ path: `${INBOX}/${name}.md`, content: `### ${name}\nYes\n` }])
    await publishMemory(runtime)
  }
  await publish('First')
  for (const command of [['decide', 'Later', '--by', 'dev'], ['nap']]) {
    await person.squad(...command)
    person.commit()
  }
  person.git('push')
  await publish('Second')
  const headings = hub.origin.git('show', `squad/memory:${LOG}`).match(/(?<=^###.* )[A-Z].*/gm)
  expect(headings.sort()).toEqual(['First', 'Later', 'Second'])
})
