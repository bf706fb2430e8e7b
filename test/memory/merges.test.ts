import { expect, test } from 'vitest'
import { foldInbox } from '../../src/memory/inbox'
import { nap } from '../../src/memory/nap'
import { readDecisions } from '../../src/memory/read'
import { repo } from '../support/repo'
import { team } from '../support/team'
import { INBOX, LOG, NOW, oldDecisions } from './logs'

const squad = team({ agents: { api: { role: 'Backend' } } })
const choices = project => project.read(LOG).match(/Choice \d+/g) ?? []

/** A clone with 100 old decisions and a note, whose remote then gets a branch that folds the note and one more. */
async function withMemoryBranch() {
  const origin = repo({
    '.gitattributes': `${LOG} merge=union\n`,
    '.gitignore': '.squad/state\n',
    [LOG]: `# Decisions\n\n${oldDecisions(100).trimEnd()}\n`,
    [`${INBOX}/a.md`]: '### 2026-05-30: Shared\nYes\n',
  })
  origin.commit()
  const project = origin.clone()
  origin.git('switch', '--create', 'memory')
  origin.write(`${INBOX}/b.md`, '### 2026-05-31: Theirs\nYes\n')
  await foldInbox(origin.root, squad)
  origin.commit()
  return project
}

async function napAndMerge(project) {
  await nap(project.root, squad, { now: NOW })
  project.commit()
  project.git('pull', '--no-rebase', '--no-edit', 'origin', 'memory')
}

test.each([
  ['was not fetched', () => {}],
  [
    'is behind main',
    project => (
      project.git('fetch'),
      project.write(LOG, `${project.read(LOG)}\n### 2026-05-01: Later\nYes\n`),
      project.commit()
    ),
  ],
])('what a nap archived stays out of the log when a branch that %s is merged', async (_, prepare) => {
  const project = await withMemoryBranch()
  prepare(project)
  await napAndMerge(project)
  expect([choices(project), project.read(LOG)]).toEqual([['Choice 99'], expect.stringContaining('Theirs')])
})

test('entries that a merge does bring back count as archived, and the next nap drops them with no second copy', async () => {
  const project = await withMemoryBranch()
  project.write(LOG, `${project.read(LOG)}\n### 2026-05-01: Later\nYes\n`)
  project.commit()
  await napAndMerge(project)
  expect(choices(project).length).toBeGreaterThan(90)
  expect(readDecisions(project.root).filter(({ archived }) => archived)).toHaveLength(100)
  await nap(project.root, squad, { now: NOW })
  expect([
    choices(project),
    Object.values(project.snapshot('.squad'))
      .join()
      .match(/Choice \d+/g).length,
  ]).toEqual([[], 100])
})
