import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { AGENTS, teamFor } from '../../support/agent'
import { hasBubblewrap } from '../../support/hosts'
import { builtRepo, folder, putOnPath } from '../../support/repo'
import { team } from '../../support/team'

/** A team whose agent is a shell script in the checkout, and a home with a decoy. */
async function confined(script: string, run = {}, settings = {}) {
  const agent = { command: ['sh', './agent.sh'] }
  const project = await builtRepo(teamFor(agent, { ...settings, run: { sandbox: true, ...run } }), {
    'agent.sh': `${script}\necho '{"outcome": "'$([ $SQUAD_TASK = work ] && echo done || echo approved)'"}' | sed 's/.*/\`\`\`json\\n&\\n\`\`\`/'`,
    '.gitignore': '.env\n',
  })
  const home = folder({ '.ssh/key': 'DECOY', 'tools/data': 'SHARED' })
  project.write('.env', 'DECOY')
  Object.assign(project.env, { HOME: home.root, CHECKOUT: project.root })
  return { project, home, fileOf: ({ commit }, path: string) => project.git('show', `${commit}:${path}`) }
}

describe.skipIf(!hasBubblewrap)('under bubblewrap', () => {
  const TRY = 'cat ~/.ssh/key "$CHECKOUT/.env"; touch "$CHECKOUT/new" "$CHECKOUT/.git/new" ~/new ../new'

  test('the agent, setup and verify write only the worktree and a home of their own, which goes with it', async () => {
    const { project, home, fileOf } = await confined(`(${TRY}; cat ~/cache) > a.txt 2>&1`, {
      setup: `${TRY}; echo FROM-SETUP > ~/cache; ! test -e ~/.ssh`,
      verify: `${TRY}; test -f ~/cache && ! test -e ~/.ssh`,
    })
    const result = await project.json('run', 'Add a')
    expect(result).toMatchObject({ outcome: 'done', files: ['a.txt'] })
    expect(fileOf(result, 'a.txt')).toMatch(
      /key: No such file[^]*env: No such file[^]*Read-only[^]*Read-only[^]*FROM-SETUP/,
    )
    expect([project.exists('new'), project.exists('.git/new'), home.snapshot()]).toEqual([
      false,
      false,
      { '.ssh/key': 'DECOY', 'tools/data': 'SHARED' },
    ])
  })

  test('`read` and `write` let folders in, and a reviewer writes nothing', async () => {
    const { project, home, fileOf } = await confined(
      'cat ~/tools/data > a.txt; touch ~/tools/new; echo $SQUAD_TASK $(touch b-$SQUAD_TASK && echo wrote) >> ~/cache/log',
      { sandbox: { read: ['~/tools', '~/absent'], write: ['~/cache'] }, reviewer: 'lead' },
    )
    expect(fileOf(await project.json('run', 'Add a'), 'a.txt')).toBe('SHARED')
    expect([home.exists('tools/new'), home.read('cache/log')]).toEqual([false, 'work wrote\nreview\n'])
  })

  test("a flag's file comes without its folder, git knows the user's name, and borrowed objects are there", async () => {
    const script = 'cat "$2" ~/.config/other > a.txt; git config user.name >> a.txt; git log -1 --format=%s >> a.txt'
    const { project: origin, home } = await confined(script)
    for (const name of ['mine', 'other']) home.write(`.config/${name}`, `${name}\n`)
    home.write('.gitconfig', '[user]\nname = Owner\nemail = owner@example.com\n')
    const project = origin.clone('--shared')
    project.env.HOME = home.root
    const { commit } = await project.json(
      'run',
      'Add a',
      '--agent-cmd',
      `sh ./agent.sh --config ${home.path('.config/mine')}`,
    )
    expect(project.git('show', `${commit}:a.txt`)).toBe('mine\nOwner\nSave')
  })

  test('a program has its node_modules, though a folder in that is hidden', async () => {
    const { project, fileOf } = await confined('')
    const tools = folder({ 'node_modules/lib/data': 'LIB', 'node_modules/.cache/mine': 'DECOY' })
    tools.writeProgram(
      'node_modules/.bin/agent',
      '#!/bin/sh\ncat "${0%/*}/../lib/data" "$XDG_CACHE_HOME/mine" > a.txt; exit 0',
    )
    project.env.XDG_CACHE_HOME = tools.path('node_modules/.cache')
    expect(
      fileOf(await project.json('run', 'Add a', '--agent-cmd', tools.path('node_modules/.bin/agent')), 'a.txt'),
    ).toBe('LIB')
  })

  test('a conflict is resolved by keeping one side, though git cannot write', async () => {
    const steps = ['dev', 'qa'].map(agent => ({ id: agent, agent, task: 'Change it' }))
    const reply = block => `printf '%s\\n' '\`\`\`json' '${JSON.stringify(block)}' '\`\`\`'; exit`
    const { project } = await confined(
      `if [ $SQUAD_TASK = plan ]; then ${reply({ steps })}; fi
      if grep -q '<<<<<<<' a.txt; then echo $SQUAD_AGENT > a.txt; ${reply({ outcome: 'done', resolved: ['a.txt'] })}; fi
      [ $SQUAD_TASK = work ] && echo $SQUAD_AGENT > a.txt`,
      {},
      { watch: { maxConcurrent: 2 } },
    )
    const { outcome, calls } = await project.json('run', '--team', 'Change a')
    expect([outcome, calls.filter(({ purpose }) => purpose === 'work').length]).toEqual(['done', 3])
  })

  test('a tool that the sandbox hides is named as that', async () => {
    const { project } = await confined('touch a.txt', { setup: 'cat ~/tools/data' })
    expect((await project.json('run', 'Add a')).reason).toContain('`run.sandbox: { read, write }` lets folders in')
  })

  test("no `.git` can be replaced, by which git would run the agent's commands outside", async () => {
    const { project, fileOf } = await confined(
      'for try in "rm .git" "rm libs/sub/.git" "mv libs/sub libs/old" "mv libs old"; do $try 2>/dev/null || echo refused; done > a.txt',
    )
    const library = await builtRepo(teamFor(undefined))
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.root, 'libs/sub')
    project.commit()
    expect(fileOf(await project.json('run', 'Add a'), 'a.txt')).toBe('refused\n'.repeat(4).trim())
  })

  test('a timeout ends a process that has left its session and its variables', async () => {
    const marker = `sleep 601.${process.pid}`
    const { project } = await confined(`touch a.txt; env -i setsid ${marker} & sleep 600`, { timeout: '3s' })
    expect(await project.json('run', 'Add a')).toMatchObject({ outcome: 'timed-out', files: ['a.txt'] })
    expect(execFileSync('ps', ['axww', '-o', 'args='], { encoding: 'utf8' })).not.toContain(marker)
  })
})

test("the user's own wrapper gets the agent, setup and verify, and is taken from the checkout", async () => {
  const { project, home } = await confined('touch a.txt', {
    sandbox: { command: './jail.sh {worktree}' },
    setup: 'true',
    verify: 'test -f a.txt',
  })
  project.writeProgram('jail.sh', '#!/bin/sh\n[ "$1" = "$PWD" ] && echo "$2" >> ~/log; shift; exec "$@"')
  expect((await project.json('run', 'Add a')).outcome).toBe('done')
  expect(home.read('log')).toMatch(/^(?:\S*\/sh\n){3}$/)
})

test("`{state}` is the folder that has the agent's brief", async () => {
  const { project, home } = await confined('touch a.txt', { sandbox: { command: './jail.sh {state}' } })
  project.writeProgram('jail.sh', '#!/bin/sh\nls "$1"/*/brief.md > ~/log; shift; exec "$@"')
  expect((await project.json('run', 'Add a')).outcome).toBe('done')
  expect(home.read('log')).toMatch(/brief\.md\n$/)
})

test.each([
  [
    { read: ['a'], write: ['b'] },
    { read: { append: ['c'] }, write: { append: ['d'] } },
    { read: ['a', 'c'], write: ['b', 'd'] },
  ],
  [{ command: 'jail -a' }, { command: { append: '-b' } }, { command: ['jail', '-a', '-b'] }],
])("a preset's sandbox of %j can be added to", (inherited, own, expected) => {
  const layers = [{ run: { sandbox: own } }, { agents: AGENTS, run: { sandbox: inherited } }]
  expect(team(layers).run.sandbox).toEqual(expected)
})

test.each([
  [true, 'sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0'],
  [{ command: 'no-such-jail' }, 'run.sandbox starts "no-such-jail", which is not there'],
])('a sandbox of %j that cannot work refuses the run, and is a fault in doctor', async (sandbox, words) => {
  const { project, home } = await confined('touch ~/ran', { sandbox })
  putOnPath(project, 'bwrap', '#!/bin/sh\necho "bwrap: setting up uid map: Permission denied" >&2; exit 1')
  project.writeProgram('bin/copilot', '#!/bin/sh\necho 1.0.0')
  project.env.PATH = `${project.path('bin')}:${project.env.PATH}`
  expect(await project.squad('run', 'Add a')).toMatchObject({ code: 1, stderr: expect.stringContaining(words) })
  expect([home.exists('ran'), project.list('.squad/sessions')]).toEqual([false, []])
  expect((await project.json('doctor')).checks).toContainEqual(
    expect.objectContaining({ name: 'sandbox', status: 'fault' }),
  )
})

test('doctor recommends it when `execute` is on', async () => {
  const { project } = await confined('', { sandbox: false }, { watch: { execute: true } })
  putOnPath(project, 'copilot', '#!/bin/sh\necho 1.0.0')
  expect((await project.json('doctor')).checks.find(({ name }) => name === 'sandbox').fix).toContain('run.sandbox')
})
