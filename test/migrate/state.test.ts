import { rmSync } from 'node:fs'
import { expect, test } from 'vitest'
import { folder, repo, type Repo } from '../support/repo'
import { notesOf } from './teams'

const TEAM = {
  '.squad/team.md': '| Name | Role |\n|-|-|\n| Bo | Lead |\n',
  '.squad/agents/Bo/charter.md': '# Bo — Lead\n',
}
const entry = (day: number, title: string) => `### 2026-01-0${day}: ${title}\n**By:** Bo\n`
const log = (...entries: string[]) => ['# Decisions\n', ...entries].join('\n')

function team(files = {}) {
  const project = repo({ ...TEAM, ...files })
  project.commit()
  return project
}

/** Gives the project a branch `squad-state` with these files, and returns the repository that it was made in. */
function withBranch(project: Repo, files: Record<string, string | Uint8Array>) {
  const state = repo(files)
  state.commit()
  project.git('fetch', '--quiet', state.root, 'main:squad-state')
  return state
}

const recalled = async (project: Repo, words: string) =>
  (await project.json('recall', words)).results.map(({ path }) => path)

test('memory on a branch that is only fetched comes over to the byte, and git no longer ignores it', async () => {
  const block =
    '# Squad: state owned by it\r\n.squad/decisions.md\r\n.squad/agents/*/history.md\r\n# /Squad: state owned by it\r\n'
  const origin = team({ '.gitignore': `dist\r\n${block}` })
  const decisions = `\uFEFF${log(entry(1, 'Tides in metres')).replaceAll('\n', '\r\n')}`
  withBranch(origin, {
    'README.md': 'About this branch',
    'decisions.md': decisions,
    'decisions/inbox/bo-ports.md': entry(2, 'Ports by code'),
    'agents/bo/history.md': '- Gauges drift.\n',
    'identity/chart.png': Buffer.from([0x89, 0, 0xfe]),
    'state/watch.json': '{}',
  })
  const project = origin.clone()
  const said = notesOf(await project.json('migrate'))

  expect(said).toMatch(/origin\/squad-state: 4 files came over[^]*state\/watch\.json: left here/)
  expect(said).not.toContain('git ignores')
  expect([project.read('.squad/decisions.md'), project.snapshot('.squad/identity')]).toEqual([
    decisions,
    { 'chart.png': '\x89\0\xfe' },
  ])
  expect(await recalled(project, 'metres')).toEqual(['.squad/decisions.md'])
  expect(await recalled(project, 'gauges')).toEqual(['.squad/agents/Bo/history.md'])
  expect(project.git('status', '--porcelain', '-uall')).toMatch(/Bo\/history\.md[^]*decisions\.md[^]*bo-ports\.md/)
  expect([project.exists('.squad/README.md'), (await project.squad('build', '--check')).code]).toEqual([false, 0])
})

test('the checkout, the branch and its fetched copy each add their entries, and nothing comes back or twice', async () => {
  const [shared, archived] = [entry(1, 'Shared'), entry(2, 'Archived')]
  const project = team({
    '.squad/config.json': '{"stateBackend":"orphan"}',
    '.squad/decisions.md': log(shared, entry(3, 'On disk')),
    '.squad/decisions-archive.md': archived,
    '.squad/identity/now.md': 'Stale',
  })
  const state = withBranch(project, { 'decisions.md': log(shared, archived), 'decisions/inbox/done.md': 'Folded' })
  project.git('update-ref', 'refs/remotes/behind/squad-state', 'squad-state')
  state.remove('decisions/inbox')
  state.commit()
  for (const [title, ref] of [
    ['Local', 'heads/squad-state'],
    ['Fetched', 'remotes/origin/squad-state'],
  ]) {
    state.write('decisions.md', log(shared, archived, entry(4, title)))
    state.write('identity/now.md', title)
    state.commit()
    project.git('fetch', '--quiet', state.root, `+main:refs/${ref}`)
    state.git('reset', '--quiet', '--hard', 'HEAD~')
  }
  const report = await project.json('migrate')

  expect(project.read('.squad/decisions.md')).toBe(
    log(shared, entry(3, 'On disk'), entry(4, 'Local'), entry(4, 'Fetched')),
  )
  expect(project.exists('.squad/decisions/inbox/done.md')).toBe(false)
  expect(['.squad', `${report.backup}/.squad`].map(top => project.read(`${top}/identity/now.md`))).toEqual([
    'Local',
    'Stale',
  ])
  expect(notesOf(report)).toContain('origin/squad-state: identity/now.md: left here')
})

test("the team's note fills in what the branch lacks, and cannot write outside the team's folder", async () => {
  const project = team()
  withBranch(project, { 'decisions.md': log(entry(1, 'From the branch')) })
  const note = { 'decisions.md': log(entry(1, 'Outranked')), 'agents/bo/history.md': '- Noted.', '../out.md': 'x' }
  project.git('notes', '--ref', 'squad', 'add', '--message', JSON.stringify(note))
  expect(notesOf(await project.json('migrate'))).toContain('../out.md: left here')
  expect([
    project.read('.squad/decisions.md'),
    project.read('.squad/agents/Bo/history.md'),
    project.exists('out.md'),
  ]).toEqual([log(entry(1, 'From the branch')), '- Noted.', false])
})

test("an agent's notes on commits can be recalled, and a branch of that name gives none of its code", async () => {
  const project = team({ 'src/main.js': '' })
  project.git('branch', 'squad-state')
  project.git('notes', '--ref', 'squad/bo', 'add', '--message', '{"decision":"Use harmonics"}')
  await project.squad('migrate')
  expect(await recalled(project, 'harmonics')).toEqual(['.squad/agents/Bo/archive/notes.md'])
  expect(project.exists('.squad/src')).toBe(false)
})

test.skipIf(process.platform !== 'linux')("a team that was moved to the user's profile comes back whole", async () => {
  const project = repo({ '.squad/config.json': '{"stateLocation":"external","projectKey":"tides"}' })
  const profile = folder()
  project.env.XDG_CONFIG_HOME = profile.root
  expect((await project.squad('migrate')).stderr).toContain('squad/projects/tides, where nothing is')
  for (const [path, text] of Object.entries({ ...TEAM, '.squad/decisions.md': log(entry(1, 'Metres')) }))
    profile.write(path.replace('.squad', 'squad/projects/tides'), text)
  expect((await project.json('migrate')).team.agents).toContain('Bo')
  expect(await recalled(project, 'metres')).toEqual(['.squad/decisions.md'])
})

test('a branch that the clone lacks is named, and one that cannot be read stops the migration', async () => {
  const project = team({ '.squad/config.json': '{"stateBackend":"two-layer"}' })
  expect(notesOf(await project.json('migrate', '--dry-run'))).toContain('git fetch origin squad-state:squad-state')
  withBranch(project, { 'decisions.md': log(entry(1, 'Lost')) })
  rmSync(project.path(`.git/objects/${project.git('rev-parse', 'squad-state:decisions.md').replace(/^../, '$&/')}`))
  expect(await project.squad('migrate')).toMatchObject({ code: 1, stderr: expect.stringContaining('cannot be read') })
  expect(project.git('status', '--porcelain')).toBe('')
})
