import { expect, test } from 'vitest'
import { listFiles } from '../../../src/io/files'
import { findProgram } from '../../../src/io/programs'
import { Refused } from '../../../src/runtime/forge'
import { FIXES, onGitHub, WAITS, watcherIn } from '../../support/watch'

const WORKFLOW = '.github/workflows/ci.yml'

/** As GitHub does to a token that may not write workflows: each new commit that ends a line of work has to agree with main. */
const REFUSES_OTHER_WORKFLOWS = `#!/bin/sh
while read old new ref; do
  case $ref in refs/heads/main) continue;; refs/squad/*) new=$(git rev-parse --quiet --verify "$new^") || continue;; esac
  git diff --quiet main "$new" -- .github/workflows && continue
  echo 'refusing to allow a GitHub App to create or update workflow ${WORKFLOW} without workflows permission'
  exit 1
done
`

/** An issue is worked on while a person changes a workflow and `files` on the default branch. */
async function overtaken(files = {}) {
  const hub = await onGitHub(WAITS, {}, { [WORKFLOW]: 'on: push\n' })
  hub.origin.writeProgram('hooks/pre-receive', REFUSES_OTHER_WORKFLOWS)
  await hub.file('Fix it')
  const { begin, settle } = await watcherIn(hub.project)
  await begin()
  await expect.poll(hub.worked).toEqual([1])
  const person = hub.checkout()
  for (const [path, text] of Object.entries({ [WORKFLOW]: 'on: pull_request\n', ...files })) person.write(path, text)
  person.commit()
  person.git('push')
  hub.agent.home.write('go', '')
  return { hub, results: await settle() }
}

test('work is delivered though a workflow changed on the default branch during the run', async () => {
  const { hub, results } = await overtaken()
  expect(results).toMatchObject([{ status: 'delivered' }])
  expect(hub.origin.git('diff', '--name-only', 'main', 'squad/issue-1')).toBe('fix-1.txt')
  expect((await hub.pulls())[0].body).toContain('merged in after the gates')
  expect(hub.project.git('branch', '--format=%(refname:short)')).toBe('main')
})

test('if the default branch also conflicts with it, people are told where the work is', async () => {
  const { hub } = await overtaken({ 'fix-1.txt': 'Mine' })
  const [comment] = await hub.comments(1)
  expect([await hub.pulls(), comment]).toEqual([[], expect.stringContaining('refusing to allow')])
  expect(hub.project.git('show', `${/local branch `(.+?)`/.exec(comment)[1]}:fix-1.txt`)).toBe('turn 1')
})

test('a commit that only another machine has is refused, and not tried for ever', async () => {
  const { runtime } = await watcherIn((await onGitHub()).project)
  const commit = '1'.repeat(40)
  expect(await runtime.ledger.swap('issues/1', undefined, {}, commit)).toBeDefined()
  await expect(runtime.remote.push('squad/issue-1', commit, undefined)).rejects.toBeInstanceOf(Refused)
})

test.skipIf(!findProgram('git-lfs'))('a file in Git LFS goes up with its pointer', async () => {
  const hub = await onGitHub(FIXES, {}, { '.gitattributes': 'fix-*.txt filter=lfs diff=lfs merge=lfs -text\n' })
  hub.project.git('lfs', 'install', '--local')
  hub.project.git('remote', 'set-url', 'origin', `file://${hub.origin.root}`)
  await hub.file('Fix it')
  expect(await hub.project.json('watch', '--once')).toMatchObject({ results: [{ status: 'delivered' }] })
  expect(hub.origin.git('show', 'squad/issue-1:fix-1.txt')).toContain('oid sha256:')
  expect(listFiles(hub.origin.path('lfs/objects')).map(path => hub.origin.read(`lfs/objects/${path}`))).toEqual([
    'turn 1',
  ])
})
