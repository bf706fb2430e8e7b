import { randomBytes } from 'node:crypto'
import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { openOrigin } from '../../../src/adapters/git/origin'
import { createRemote } from '../../../src/adapters/git/remote'
import { Refused } from '../../../src/runtime/forge'
import { repo } from '../../support/repo'

const remoteOf = ({ root }, stop?) => createRemote(root, openOrigin(root, { credentials: () => ({}), stop }))

function cloned() {
  const origin = repo({ 'a.txt': 'a' })
  origin.commit()
  return { origin, project: origin.clone() }
}

test('each object is fetched once, by any process, and the refs for that are few and our own', async () => {
  const { origin, project } = cloned()
  project.git('config', 'fetch.unpackLimit', '1')
  const users = () => project.git('for-each-ref', 'refs/heads', 'refs/remotes', 'refs/tags')
  const before = users()
  for (let push = 0; push < 4; push++) {
    origin.write(`${push}.bin`, randomBytes(1000))
    origin.commit()
    await remoteOf(project).fetch('main')
  }
  const stored = project.git('cat-file', '--batch-all-objects', '--batch-check').split('\n').length
  const packed = Number(/in-pack: (\d+)/.exec(project.git('count-objects', '-v'))[1])
  // A pack repeats the tree that its deltas stand on.
  expect(packed).toBeLessThanOrEqual(stored)
  for (let issue = 0; issue < 21; issue++) {
    origin.git('branch', `squad/issue-${issue}`)
    await remoteOf(project).fetch(`squad/issue-${issue}`)
  }
  expect([users(), project.git('for-each-ref', 'refs/squadkit').split('\n').length]).toEqual([before, 20])
})

test('a push that another branch is in the way of is refused with that cause', async () => {
  const { origin, project } = cloned()
  origin.git('branch', 'squad')
  const error = await remoteOf(project)
    .push('squad/issue-1', project.git('rev-parse', 'HEAD'), undefined)
    .catch(thrown => thrown)
  expect([error instanceof Refused, error.message]).toEqual([
    true,
    expect.stringContaining("'refs/heads/squad' exists"),
  ])
})

test('after a stop, a server that hangs is given up on, and nothing stays connected to it', async () => {
  const { project } = cloned()
  const stop = new AbortController()
  let open = 0
  const server = createServer(socket => {
    open++
    socket.resume().on('close', () => open--)
    stop.abort()
  })
  await new Promise(resolve => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  project.git('remote', 'set-url', 'origin', `http://127.0.0.1:${server.address().port}/repo.git`)
  const remote = remoteOf(project, stop.signal)
  for (const branch of ['main', 'other']) await expect(remote.fetch(branch)).rejects.toThrow('did not answer')
  await expect.poll(() => open).toBe(0)
})
