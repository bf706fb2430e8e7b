import { existsSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { isRunning, repoWithAgent, scriptAgent, teamFor } from '../../support/agent'
import { builtRepo, folder } from '../../support/repo'

describe('ending and resuming', () => {
  /** On its first turn: leaves work, starts a daemon, and then neither of them heeds SIGTERM. */
  const STUBBORN = `
    if (turn > 1) return write('second.txt', fs.readFileSync('first.txt'))
    write('first.txt', 'kept')
    process.on('SIGTERM', () => {})
    processes.execSync("(trap '' TERM; exec sleep 300) >/dev/null 2>&1 & echo $! > " + home + '/starting; mv ' + home + '/starting ' + home + '/daemon', { detached: true })
    await hang()`
  const pids = agent => [agent.calls()[0].pid, Number(agent.home.read('daemon'))]

  test.each([
    ['SIGINT', 'cancelled'],
    ['SIGKILL', 'interrupted'],
  ])('%s ends the whole process tree, and the same task goes on where it was', async (signal, outcome) => {
    const { project, agent } = await repoWithAgent(STUBBORN)
    const { child, done } = project.start('run', 'Do it')
    await expect.poll(() => agent.home.exists('daemon')).toBe(true)
    expect((await project.squad('run', 'Do it')).stderr).toContain('being worked on already')
    child.kill(signal)
    await done
    await expect.poll(() => pids(agent).filter(isRunning)).toEqual([])
    const [session] = (await project.json('sessions')).sessions
    expect(session.outcome).toBe(outcome)

    const run = await project.json('run', 'Do it')
    expect(run).toMatchObject({ id: session.id, outcome: 'done', files: ['first.txt', 'second.txt'] })
    expect(agent.calls()[1]).toMatchObject({
      cwd: agent.calls()[0].cwd,
      brief: expect.stringContaining('You were interrupted'),
    })
  })

  test('a timeout ends it too, and `sessions resume` goes on, even after nap has put the worktree aside', async () => {
    const { project, agent } = await repoWithAgent(STUBBORN, { run: { timeout: '1h' } })
    const { id, outcome, worktree, branch } = await project.json('run', 'Do it', '--timeout', '5s')
    expect(outcome).toBe('timed-out')
    expect(pids(agent).filter(isRunning)).toEqual([])

    project.edit(`.squad/sessions/${id}.json`, /"endedAt": \d+/, '"endedAt": 1')
    expect((await project.squad('nap', '--dry-run')).stdout).toContain(id)
    expect(existsSync(worktree)).toBe(true)
    await project.squad('nap')
    expect([existsSync(worktree), project.git('show', `${branch}:first.txt`)]).toEqual([false, 'kept'])

    expect(await project.json('sessions', 'resume')).toMatchObject({
      id,
      outcome: 'done',
      files: ['first.txt', 'second.txt'],
    })
    expect((await project.squad('sessions')).stdout).toMatch(/dev +unknown +1 done/)
    expect((await project.squad('sessions', 'show', id.slice(-6))).stdout).toContain(branch)
    expect((await project.squad('sessions', 'resume', id)).stderr).toContain('nothing to resume')
  })
})

describe('work is never lost', () => {
  test.each(['git init -q web', 'git init -q web && git -C web add . && git -C web commit -qm x'])(
    'after `%s` the worktree stays, and the run is not done',
    async command => {
      const { project } = await repoWithAgent(
        `write('web/a.txt', 'kept'); write('b.txt', 'b'); if (turn === 1) processes.execSync('${command}')`,
      )
      const { ok, worktree } = await project.json('run', 'Do it')
      expect([ok, folder({}, worktree).read('web/a.txt')]).toEqual([false, 'kept'])
    },
  )

  test('a fix by hand before a resume passes the gates again and is delivered, with the flags of the first call', async () => {
    const agent = scriptAgent(
      `if (task === 'work') return write('a.txt', 'buggy'); if (turn === 1) process.exit(75); reply({ outcome: 'approved' })`,
    )
    const project = await builtRepo(teamFor(undefined, { run: { reviewer: 'lead', verify: 'true' } }))
    const { id, worktree } = await project.json('run', 'Do it', '--agent-cmd', agent.command.join(' '))
    folder({ 'a.txt': 'mended', 'test.txt': '' }, worktree)
    const run = await project.json('sessions', 'resume', id)
    expect([run.files, project.git('show', `${run.branch}:a.txt`)]).toEqual([['a.txt', 'test.txt'], 'mended'])
    expect(agent.calls('review')[1].brief).toContain('+mended')
  })

  test('a branch that the user has taken over is left alone', async () => {
    const { project } = await repoWithAgent(
      `if (turn > 1) return write('a', 'a'); reply({ outcome: 'blocked', learnings: ['Needs a key.'] })`,
    )
    const { id, branch } = await project.json('run', 'Do it')
    project.git('switch', branch)
    project.commit('Mine')
    expect(await project.json('sessions', 'resume', id)).toMatchObject({ outcome: 'done', branch: `${branch}-next` })
    expect([project.git('log', '-1', '--format=%s'), project.git('status', '--short')]).toEqual(['Mine', ''])
  })
})
