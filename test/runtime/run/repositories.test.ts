import { describe, expect, test } from 'vitest'
import { filesOf, repoWithAgent } from '../../support/agent'
import { repo } from '../../support/repo'

const WRITES = `write('a.txt', 'a')`

describe('submodules', () => {
  async function withSubmodule(body: string) {
    const add = (to, from, path) => (
      to.git('-c', 'protocol.file.allow=always', 'submodule', 'add', from.root, path),
      to.commit()
    )
    const [inner, library] = [repo({ 'deep.txt': 'deep' }), repo({ 'lib.txt': 'lib' })]
    inner.commit()
    add(library, inner, 'inner')
    const { project } = await repoWithAgent(body, {
      run: { verify: 'cat vendor/lib/lib.txt vendor/lib/inner/deep.txt' },
    })
    add(project, library, 'vendor/lib')
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'update', '--init', '--recursive')
    library.remove('.git')
    return project
  }

  test("come from the checkout, at any depth, and the checkout's own are untouched", async () => {
    const project = await withSubmodule(WRITES)
    const state = () => [project.read('.git/config'), project.git('submodule', 'status', '--recursive')]
    const before = state()
    const run = await project.json('run', 'Do it')
    expect([run.outcome, filesOf(project, run), state()]).toEqual(['done', ['a.txt'], before])
  })

  test.each(['lib.txt', 'new.txt'])('work on %s inside one is not reported as delivered', async name => {
    const project = await withSubmodule(`${WRITES}; write('vendor/lib/${name}', 'mine')`)
    expect((await project.json('run', 'Do it')).reason).toContain('vendor/lib is a submodule')
  })

  test('a merge that moves one is delivered', async () => {
    const project = await withSubmodule(`processes.execSync('git merge bump')`)
    project.git('switch', '--create', 'bump')
    project.git('-C', 'vendor/lib', 'commit', '--allow-empty', '--message', 'Next')
    project.commit()
    project.git('switch', 'main')
    const { commit } = await project.json('run', 'Do it')
    expect(project.git('rev-parse', `${commit}^{tree}`)).toBe(project.git('rev-parse', 'bump^{tree}'))
  })

  test('one that cannot be had is named, and is no change', async () => {
    const project = (await withSubmodule(WRITES)).clone()
    project.edit('squad.config.ts', /cat vendor[^"]*/, 'true')
    expect((await project.squad('run', 'Do it')).output).toContain('The submodule vendor/lib could not be checked out')
    expect(await project.json('sessions', 'show')).toMatchObject({ outcome: 'done', files: ['a.txt'] })
    expect(project.read('.git/config')).not.toContain('submodule')
  })
})

describe('ignored files', () => {
  const files = { '.gitignore': '.env\n*.pem\n', '.env': 'KEY=1', 'certs/dev.pem': 'pem', 'private.pem': 'pem' }

  test('without run.copy, the failure says that they are absent', async () => {
    const { project } = await repoWithAgent(WRITES, { run: { verify: 'test -f .e?v' } }, files)
    const { reason } = await project.json('run', 'Do it')
    expect(reason).toMatch(/ignored files, such as \.env, are absent .* run\.copy/)
  })

  test('run.copy brings them, and they are never committed', async () => {
    const { project } = await repoWithAgent(
      `${WRITES}; write('.env', 'KEY=2'); processes.execSync('git add -f .env certs && git commit -m all')`,
      {
        run: { copy: ['.env', 'certs', 'absent.*'], setup: 'cat .env certs/dev.pem', verify: '! test -f private.pem' },
      },
      files,
    )
    expect((await project.squad('run', 'Do it')).output).toContain('"absent.*" in run.copy matches no ignored file')
    expect([filesOf(project, await project.json('sessions', 'show')), project.read('.env')]).toEqual([
      ['a.txt'],
      'KEY=1',
    ])
  })
})

test('beside a branch called squad, the run takes another name', async () => {
  const { project } = await repoWithAgent(WRITES)
  project.git('branch', 'squad')
  const run = await project.json('run', 'Do it')
  expect([run.outcome, run.branch]).toEqual(['done', expect.stringMatching(/^squad-do-it-/)])
  expect([project.git('rev-parse', run.branch), project.git('worktree', 'list').split('\n').length]).toEqual([
    run.commit,
    1,
  ])
})

describe('signing that fails', () => {
  const failed = {
    outcome: 'failed',
    reason: expect.stringMatching(/^Signing .* commit\.gpgSign in \.git\/config [^]* resume\.$/),
  }

  test('is found before any token is spent', async () => {
    const { project, agent } = await repoWithAgent(WRITES)
    project.git('config', 'commit.gpgSign', 'true')
    project.git('config', 'gpg.program', 'false')
    expect([await project.json('run', 'Do it'), agent.calls()]).toMatchObject([failed, []])
  })

  test('at the end leaves no unsigned commit, and the run resumes without the agent', async () => {
    const { project, agent } = await repoWithAgent(`${WRITES}; processes.execSync('git config commit.gpgSign true')`)
    project.git('config', 'gpg.program', 'false')
    const run = await project.json('run', 'Do it')
    expect([run, project.git('rev-list', '--all', '--count')]).toMatchObject([failed, '1'])
    project.git('config', 'commit.gpgSign', 'false')
    const resumed = await project.json('sessions', 'resume', run.id)
    expect([filesOf(project, resumed), agent.calls().length]).toEqual([['a.txt'], 1])
  })
})
