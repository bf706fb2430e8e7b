import { expect, test } from 'vitest'
import { importProject } from '../../src/migrate/archive/import'
import { migrateProject } from '../../src/migrate/legacy/migrate'
import { CLI, folder, start, type Repo } from '../support/repo'
import { markdownTeam, notesOf, ROSTER } from './teams'

const FILES = { ...markdownTeam('.ai-team'), '.gitignore': '.squad/decisions/inbox/\n' }

const KILLER = `
const fs = require('node:fs')
for (const name of ['renameSync', 'rmSync']) {
  const real = fs[name]
  fs[name] = (...args) => (args.some(arg => String(arg).endsWith(process.env.KILL_AT)) ? process.kill(process.pid, 'SIGKILL') : real(...args))
}
require('node:module').syncBuiltinESMExports()
`

/** Runs the CLI, and kills it just before it writes or removes `path`. */
async function killedAt(path: string, files: Record<string, string | Uint8Array>, ...args: string[]) {
  const project = folder(files)
  const killer = folder({ 'kill.cjs': KILLER }).path('kill.cjs')
  const { code } = await start(process.execPath, ['--require', killer, CLI, ...args], {
    cwd: project.root,
    env: { KILL_AT: path },
  }).done
  expect(code).toBeNull()
  return project
}

const treeOf = (project: Repo) =>
  Object.entries(project.snapshot())
    .filter(([path]) => !/^\.squad\/(?:backup|scratch)\//.test(path))
    .sort()

test.each(['squad.config.ts', '.squad/casting/registry.json', '.ai-team/routing.md'])(
  'a migration that was killed at %s ends as one that was not',
  async path => {
    const whole = folder(FILES)
    const { notes } = await migrateProject({ cwd: whole.root })
    const project = await killedAt(path, FILES, 'migrate')
    const outcome = await migrateProject({ cwd: project.root })
    expect([treeOf(project), outcome.notes, project.exists('.ai-team')]).toEqual([treeOf(whole), notes, false])
    expect(project.read(`${outcome.backup}/.ai-team/team.md`)).toBe(ROSTER)
    expect((await migrateProject({ cwd: project.root })).changes).toEqual([])
  },
)

test('what was written after the kill stays', async () => {
  const project = await killedAt('.squad/casting/registry.json', FILES, 'migrate')
  project.write('.ai-team/decisions.md', 'Decided since.')
  project.write('squad/charters/mal.md', 'Rewritten.')
  await expect(migrateProject({ cwd: project.root, dryRun: true })).rejects.toThrow('was interrupted')
  expect(notesOf(await migrateProject({ cwd: project.root }))).toContain('.ai-team/decisions.md: changed after')
  expect([project.read('.ai-team/decisions.md'), project.read('.squad/agents/mal/charter.md')]).toEqual([
    'Decided since.',
    expect.stringContaining('Rewritten.'),
  ])
})

test('the journal of a newer squadkit is refused, and nothing changes', async () => {
  const project = await killedAt('.squad/casting/registry.json', FILES, 'migrate')
  project.write(
    '.squad/backup/unfinished.json',
    project.read('.squad/backup/unfinished.json').replace('"version":1', '"version":2'),
  )
  const before = project.snapshot()
  await expect(migrateProject({ cwd: project.root })).rejects.toThrow('format version 2')
  expect(project.snapshot()).toEqual(before)
})

test('an import that was killed is finished by the same command', async () => {
  const files = {
    'team.json': JSON.stringify({ version: '1.0', agents: {}, team_md: ROSTER, decisions_md: 'Decided.' }),
  }
  const [whole, project] = [folder(files), await killedAt('.squad/routing.md', files, 'import', 'team.json')]
  for (const { root } of [whole, project]) await importProject({ cwd: root, file: 'team.json' })
  expect(treeOf(project)).toEqual(treeOf(whole))
  await expect(importProject({ cwd: project.root, file: 'team.json' })).rejects.toThrow('There is a team here already')
})
