import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { COMMANDS } from '../../src/cli/commands'
import { markdownTeam } from '../migrate/teams'
import { scriptAgent, teamFor } from '../support/agent'
import { builtRepo, config, repo } from '../support/repo'
import { FIXES, onGitHub } from '../support/watch'

// Most tests run a command in their own process. These start the built CLI, once for each command.

const TEAM = teamFor(scriptAgent(FIXES), { ceremonies: { sync: { participants: ['dev'] } } })
const withTeam = () => builtRepo(TEAM, { '.squad/decisions.md': '### 2026-01-01: Use cents\nAlways.\n' })

async function withRun() {
  const project = await withTeam()
  await project.squad('run', 'Fix it')
  return project
}

async function withExport() {
  const { file } = await (await withTeam()).json('export')
  return repo({ 'team.json': readFileSync(file) })
}

async function withIssue() {
  const hub = await onGitHub()
  await hub.file('Fix it')
  return hub.project
}

const CALLS = [
  [['init', '--yes'], repo, 'Wrote squad.config.ts'],
  [['build'], () => repo({ 'squad.config.ts': config(TEAM) }), 'Built Squad: 3 agents'],
  [['inspect'], withTeam, 'agents.dev.role'],
  [['diff'], withTeam, 'No value has changed since HEAD.'],
  [['cast'], withTeam, 'Quinn'],
  [['route', 'Fix it'], withTeam, 'Dee (dev)'],
  [['context', 'dev', 'Fix it'], withTeam, 'Small diffs.'],
  [['decide', 'Round up', '--by', 'dev'], withTeam, 'Recorded in .squad/decisions.md'],
  [['recall', 'cents'], withTeam, 'Always.'],
  [['nap'], withTeam, 'Nothing to fold'],
  [['run', 'Fix it'], withTeam, 'done: Fix it'],
  [['sessions'], withRun, '1 done'],
  [['status'], withRun, 'squad sessions apply'],
  // It goes on until it is stopped, so test/ui/ starts it.
  [['ui', '--help'], withTeam, '--no-open'],
  [['watch', '--once'], withIssue, '#1 is delivered'],
  [['ceremony', 'run', 'sync'], withTeam, '# Sync'],
  [['preset', 'new', 'ours'], repo, 'Wrote the package ours'],
  [['migrate'], () => repo(markdownTeam()), 'Migrated'],
  [['export'], withTeam, 'Exported Squad'],
  [['import', 'team.json'], withExport, 'Imported Squad'],
  [['doctor'], withTeam, 'The generated files match the config.'],
] as const

test.each(CALLS)('squad %j', async (args, createProject, expected) => {
  expect(await (await createProject()).spawn(...args)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining(expected),
  })
})

test('no command is left out', () => {
  expect(CALLS.map(([[name]]) => name).sort()).toEqual(Object.keys(COMMANDS).sort())
})
