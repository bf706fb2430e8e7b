import { expect, test } from 'vitest'
import { AGENTS, repoWithAgent } from '../../support/agent'
import { onTerminal } from '../../support/repo'

const THREE = [
  { id: 'a', agent: 'dev', task: 'Write a' },
  { id: 'b', agent: 'qa', task: 'Write b' },
  { id: 'c', agent: 'dev', task: 'Write c', after: ['a', 'b'] },
]

/** `step` is the letter of the step that the agent is on. By default it writes that letter's file. */
const planned = (steps: object[], body = '') => `
  if (task === 'plan') return reply({ steps: ${JSON.stringify(steps)} })
  if (task === 'review') return reply({ outcome: 'approved', summary: 'Mind the names.' })
  const step = /teammates do the rest\\.\\s+\`+text\\sWrite (\\w)/.exec(brief)?.[1] ?? ''
  const until = async test => { while (!test()) await new Promise(resolve => setTimeout(resolve, 20)) }
  ${body}
  write(step + '.txt', step)
  reply({ outcome: 'done', summary: 'Wrote ' + step + '.', learnings: ['Learned in ' + step] })`

const stepsOf = agent => agent.calls('work').map(({ brief }) => /text\nWrite (\w)/.exec(brief)?.[1])
const subjects = (project, { branch }) => project.git('log', '--reverse', '--format=%s', `main..${branch}`).split('\n')
const leftovers = project => [
  project.git('worktree', 'list').split('\n').length - 1,
  project.git('branch', '--list', '*-step-*'),
]

test('independent steps run at once, a later one starts from both, and the whole is verified and reviewed once', async () => {
  const meet = `write(home + '/' + step, ''); await until(() => fs.existsSync(home + '/a') && fs.existsSync(home + '/b'))
    if (step === 'c' && !(fs.existsSync('a.txt') && fs.existsSync('b.txt'))) process.exit(1)`
  const { project, agent } = await repoWithAgent(planned(THREE, meet), {
    run: { verify: 'cat a.txt b.txt c.txt', reviewer: 'lead' },
  })
  const run = await project.json('run', 'Team, write the letters')
  expect(run).toMatchObject({ ok: true, files: ['a.txt', 'b.txt', 'c.txt'] })
  expect(run.gates.map(({ gate, passed }) => [gate, passed])).toEqual([
    ['verify', true],
    ['review', true],
  ])
  expect(subjects(project, run).sort()).toEqual(['Write a', 'Write b', 'Write c'])
  expect(run.steps.at(-1)).toMatchObject({ id: 'c', state: 'done', commit: run.commit, files: ['c.txt'] })
  expect(agent.calls('work').at(-1).brief).toMatch(/Wrote a\.\nChanged: a\.txt[^]*Wrote b\./)
  expect(project.git('grep', '-h', 'Learned in', run.commit).match(/Learned in \w/g)).toHaveLength(3)
  expect(leftovers(project)).toEqual([0, ''])
  expect((await project.squad('sessions', 'show')).stdout).toMatch(
    /✔ c dev after a, b[^]*lead approves: Mind the names/,
  )
})

test('a conflict goes to the agent whose step lands later, who may not drop the merge', async () => {
  const clash = `if (step === 'b' && !brief.includes('being merged') && !brief.includes('was undone'))
      await until(() => processes.execSync('git log --all --format=%s').includes('Write a'))
    if (brief.includes('was undone')) {
      processes.execSync('git commit -qam Mine; git merge ' + /git merge (\\w+)/.exec(brief)[1] + ' || true')
      write('both.txt', 'a and b')
    } else if (brief.includes('being merged')) processes.execSync('git merge --abort')
    else write('both.txt', step)
    if (brief.includes('being merged')) write('both.txt', 'only b, at last')`
  const { project, agent } = await repoWithAgent(
    planned(THREE.slice(0, 2), `fs.readFileSync('made.txt'); ${clash}`),
    { run: { setup: 'touch made.txt' } },
    { 'both.txt': 'none' },
  )
  const run = await project.json('run', '--team', 'Write the letters')
  expect(run.outcome).toBe('done')
  expect(stepsOf(agent).sort()).toEqual(['a', 'b', 'b', 'b'])
  expect(project.git('show', `${run.commit}:both.txt`)).toBe('a and b')
  expect(subjects(project, run)).toEqual(['Write a', 'Write b'])
  expect(run.files).toEqual(['a.txt', 'b.txt', 'both.txt'])
})

test('a step that breaks a guard fails alone, and the run resumes without the finished steps or a new plan', async () => {
  const breaks = `if (step === 'b') fs.existsSync(home + '/mended') ? fs.rmSync('secret/x') : write('secret/x', '')`
  const { project, agent } = await repoWithAgent(planned(THREE, breaks), { hooks: { allowedWritePaths: ['*.txt'] } })
  const first = await project.json('run', '--team', 'Write the letters')
  expect(first).toMatchObject({ ok: false, outcome: 'blocked', reason: expect.stringMatching(/^Step "b", by Quinn/) })
  expect(first.steps.map(({ state }) => state)).toEqual(['done', 'failed', 'waiting'])
  expect((await project.json('sessions', 'diff')).files).toEqual(['a.txt', 'b.txt', 'secret/x'])

  agent.home.write('mended', '')
  const second = await project.json('run', '--team', 'Write the letters')
  expect(second).toMatchObject({ ok: true, id: first.id })
  expect([agent.calls('plan').length, stepsOf(agent).filter(step => step === 'a').length]).toEqual([1, 1])
  expect(subjects(project, second)).toEqual(['Write a', 'Write b', 'Write c'])
  expect(leftovers(project)).toEqual([0, ''])
})

test('a failed verify goes to the author of the file that it names, and the fix is one more commit', async () => {
  const mends = `if (!step) return write('b.txt', 'mended'), reply({ outcome: 'done', summary: 'Mended.' })`
  const { project, agent } = await repoWithAgent(planned(THREE, mends), {
    run: { verify: 'grep -q mended b.txt || { echo b.txt is wrong; exit 1; }', commitStyle: 'conventional' },
  })
  const run = await project.json('run', 'Team, add letters')
  expect(agent.calls('work').at(-1).agent).toBe('qa')
  expect(subjects(project, run).slice(2)).toEqual(['feat: write c', 'fix: revise: add letters'])
  expect(project.git('diff', '--name-only', `${run.commit}^`, run.commit, '--', ':!.squad')).toBe('b.txt')
})

test('once the steps are done, a failed gate is resumed by the same command, and whoever owns what a fix touches reviews', async () => {
  const mends = `if (!step && fs.existsSync(home + '/go')) write('fix.txt', ''); if (!step) return`
  const { project, agent } = await repoWithAgent(planned(THREE.slice(0, 2), mends), {
    agents: { ...AGENTS, lead: { ...AGENTS.lead, owns: ['fix.txt'] } },
    run: { verify: 'test -f fix.txt || test ! -f a.txt' },
  })
  const first = await project.json('run', '--team', 'Write the letters')
  agent.home.write('go', '')
  const second = await project.json('run', '--team', 'Write the letters')
  expect([first.outcome, second.outcome, second.id]).toEqual(['failed', 'done', first.id])
  expect([stepsOf(agent).filter(Boolean).sort(), second.gates.at(-1).by]).toEqual([['a', 'b'], 'lead'])
})

test('a plan on a broken base spends no more until that is mended, and then merges it in and can be applied', async () => {
  const { project, agent } = await repoWithAgent(planned(THREE.slice(0, 2), 'if (!step) return'), {
    run: { setup: 'echo made > a.txt', verify: 'test -f fixed' },
  })
  const run = () => project.squad('run', '--team', 'Write the letters')
  await run()
  const calls = agent.calls().length
  expect((await run()).output).toContain('fails by itself')
  project.write('fixed', '')
  project.commit()
  project.git('checkout', '--quiet', '-b', 'other')
  expect([(await run()).code, agent.calls().length]).toEqual([0, calls])
  await project.squad('sessions', 'apply')
  expect([project.read('a.txt'), project.read('b.txt')]).toEqual(['a', 'b'])
})

test('a bad plan goes back once with its reasons, and a second starts no work', async () => {
  const { project, agent } = await repoWithAgent(planned([{ id: 'a', agent: 'nobody', task: 'Write a' }]))
  const run = await project.json('run', '--team', 'Write it')
  expect(run).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('"nobody", who is not on the team') })
  expect(agent.calls().map(({ task, agent: id }) => `${task} ${id}`)).toEqual(['plan coordinator', 'plan coordinator'])
  expect(agent.calls()[1].brief).toMatch(/You proposed[^]*"nobody", who is not on the team/)
  expect(project.git('branch', '--list', 'squad/*')).toBe('')
})

test('a dry run only plans, and its plan is the one that is then carried out', async () => {
  const { project, agent } = await repoWithAgent(planned(THREE))
  const { code, stdout } = await project.squad('run', '--team', '--dry-run', 'Write the letters')
  expect([code, agent.calls().length, project.git('branch', '--list', 'squad/*')]).toEqual([0, 1, ''])
  expect(stdout).toMatch(/planned: Write the letters[^]*c dev after a, b\s+Write c/)
  expect((await project.squad('sessions', 'resume')).output).toContain('No run was cut short')
  expect((await project.json('sessions', 'resume', '--message', 'Fewer steps.')).outcome).toBe('planned')
  expect(agent.calls().at(-1)).toMatchObject({ task: 'plan', brief: expect.stringContaining('Fewer steps.') })
  expect((await project.json('run', '--team', 'Write the letters')).ok).toBe(true)
  expect(agent.calls('plan')).toHaveLength(2)
  for (const flags of [['--dry-run'], ['--team', '--agent', 'dev']])
    expect((await project.squad('run', 'Write it', ...flags)).code).toBe(2)
})

test('a plan of one step is an ordinary run', async () => {
  const { project } = await repoWithAgent(planned([{ ...THREE[1], reviewer: 'lead' }]))
  const run = await project.json('run', 'Team, write a letter')
  expect(run).toMatchObject({ ok: true, agent: 'qa', gates: [{ gate: 'review', by: 'lead' }] })
  expect([run.steps, subjects(project, run)]).toEqual([undefined, ['Write a letter']])
})

test.each([false, true])(
  "a person's step stops the plan, and the next see what they committed (on top of the steps: %s)",
  async onTop => {
    const steps = [THREE[0], { id: 'b', agent: 'pat', task: 'Add the key' }, THREE[2]]
    const { project, agent } = await repoWithAgent(planned(steps, `if (step === 'c') fs.readFileSync('key.txt')`), {
      humans: { pat: { role: 'Owner', name: 'Pat' } },
    })
    const first = await project.json('run', '--team', 'Write the letters')
    expect(first).toMatchObject({
      outcome: 'blocked',
      reason: expect.stringContaining('is for Pat, a person: Add the key'),
    })
    if (onTop) project.git('merge', '--quiet', first.branch)
    project.write('key.txt', 'key')
    project.commit()
    project.git('checkout', '--quiet', '-b', 'unrelated')
    project.commit('Unrelated')
    const second = await project.json('sessions', 'resume')
    expect(second).toMatchObject({ ok: true, branch: first.branch, files: ['a.txt', 'c.txt'].slice(+onTop) })
    expect([stepsOf(agent), subjects(project, second)]).toEqual([['a', 'c'], ['Write a', 'Write c'].slice(+onTop)])
  },
)

test('a terminal shows the state of each step as it changes', async () => {
  const { project } = await repoWithAgent(planned(THREE))
  const { stdout, code } = await onTerminal(project.root, ['run', '--team', 'Write the letters'], [], { NO_COLOR: '1' })
    .done
  expect(code).toBe(0)
  expect(stdout).toMatch(/● a +Dee +running.*\s+● b +Quinn +running.*\s+○ c +Dee +waiting[^]*✔ b +Quinn +done.*\s+● c/)
})
