import { randomUUID } from 'node:crypto'
import { mkdirSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { findProgram } from '../../src/io/programs'
import { bash, copilot, report, scriptModel } from '../support/copilot'
import { builtRepo, CLI, folder, PACKAGE_ROOT, program, start, type Repo } from '../support/repo'
import { compiled } from '../support/team'

const agents = { api: { role: 'Backend', name: 'Kim' }, research: { role: 'Analyst', copilotName: 'analyst' } }
const OLD = 'Refunds are rounded half to even'
const RULE = 'Never add a dependency'
const filler = (from: number) =>
  Array.from(
    { length: 60 },
    (_, at) => `### 2026-0${from}-01: Widget ${at}\n**What:** ${'It is grey. '.repeat(40)}\n`,
  ).join('\n')
const MEMORY = {
  '.squad/decisions/archive/2025.md': `### 2025-01-02: Refund rounding\n**What:** ${OLD}.\n\n${filler(1)}`,
  '.squad/decisions.md': `# Decisions\n\n### 2026-02-01: Dependencies\n**Rule:** yes\n**What:** ${RULE}.\n\n${filler(3)}`,
}
const TASK = 'Fix the rounding of refunds'
const ENTRY = '.squad/decisions/inbox/api-cents.md'

/** Only what a chat needs, so that a squadkit which the machine has installed is not found. */
const BARE_PATH = folder().root
for (const name of ['node', 'git', 'sh', 'bash', 'ps', 'touch'])
  if (findProgram(name)) link(findProgram(name), join(BARE_PATH, name))

async function team(settings = {}, files = {}) {
  const repo = await builtRepo(JSON.stringify({ agents, ...settings }), {
    ...MEMORY,
    '.gitignore': 'node_modules\n',
    ...files,
  })
  repo.env.PATH = BARE_PATH
  return repo
}

function link(target: string, path: string) {
  mkdirSync(dirname(path), { recursive: true })
  symlinkSync(target, path)
}

async function installedTeam(settings = {}) {
  const repo = await team(settings)
  link(PACKAGE_ROOT, repo.path('node_modules/squadkit'))
  return repo
}

function onPath(repo: Repo, bin: Repo) {
  repo.env.PATH = bin.root + delimiter + repo.env.PATH
}

/** A `squad` on PATH, installed as npm does, from a package of this name whose every script is `source`. */
function installGlobally(repo: Repo, name: string, source: string) {
  const bin = folder({ 'package/package.json': JSON.stringify({ name }), 'package/dist/hook.mjs': source })
  bin.writeProgram('package/dist/cli.mjs', `#!/usr/bin/env node\n${source}`)
  link(bin.path('package/dist/cli.mjs'), bin.path('squad'))
  onPath(repo, bin)
}

const asScript = (repo: Repo) => void (repo.env.GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS = 'true')
const trust = (repo: Repo) =>
  void (repo.env.COPILOT_HOME = folder({ 'config.json': JSON.stringify({ trustedFolders: [repo.root] }) }).root)

const delegate = { tool: 'task', args: { name: 'api', description: 'Work', prompt: `Kim: ${TASK}`, agent_type: 'api' } }
const isMember = ({ text }) => text.includes('You are Kim')
const times = (text: string, part: string) => text.split(part).length - 1

/** The coordinator hands the task to a member, who records a decision. */
async function chat(repo: Repo, ...flags: string[]) {
  const model = await scriptModel(repo, request => {
    if (!isMember(request)) return request.results.length > 0 ? 'All done.' : delegate
    return request.results.length > 0 ? 'I mended it.' : bash(`printf '### 2026-12-01: Use cents\\n' > ${ENTRY}`)
  })
  const result = await copilot(repo, TASK, '--agent', 'squad', ...flags)
  expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining('All done.') })
  expect(result.output).not.toMatch(/hook|error|fail/i)
  return {
    coordinator: model.requests.findLast(request => !isMember(request)).text,
    member: model.requests.find(isMember).text,
  }
}

/** Runs the repository's hook as Copilot does for a sub-agent, and gives the context that it adds. */
async function hook(repo: Repo, input = {}, event = 'userPromptSubmitted') {
  const [{ bash: command }] = JSON.parse(repo.read('.github/hooks/squad-memory.json')).hooks[event]
  const call = {
    sessionId: randomUUID(),
    parentAgentId: 'top',
    agentType: 'api',
    cwd: repo.root,
    prompt: TASK,
    ...input,
  }
  const { code, stdout, stderr } = await start('/bin/sh', ['-c', command], {
    cwd: repo.root,
    env: repo.env,
    input: JSON.stringify(call),
  }).done
  expect([code, stderr]).toEqual([0, ''])
  return stdout && JSON.parse(stdout).additionalContext
}

describe('in Copilot CLI', () => {
  test.each([
    ['a trusted folder', trust],
    ['a script', asScript],
    ['a script in a trusted folder', repo => [trust, asScript].forEach(set => set(repo))],
  ])(
    'in %s, a member gets an archived decision, the coordinator the rules, and code files and logs',
    async (_, allowHooks) => {
      const repo = await installedTeam()
      allowHooks(repo)
      const { coordinator, member } = await chat(repo)

      for (const text of [coordinator, member]) expect([times(text, OLD), times(text, RULE)]).toEqual([1, 1])
      expect(coordinator).toContain('It also files `.squad/decisions/inbox/`')
      expect(repo.git('status', '--short')).toBe('M .squad/decisions.md')
      expect(repo.read('.squad/decisions.md')).toMatch(/Use cents\n$/)
      const [log] = repo.list('.squad/log').filter(name => name.endsWith('.md'))
      expect(repo.read(`.squad/log/${log}`)).toMatch(
        /Kim was asked\n\nKim: Fix the rounding[^]*Kim replied\n\nI mended it\./,
      )
    },
  )

  test('a member that the user chooses is briefed once, and a chat without the team is told nothing', async () => {
    const repo = await installedTeam()
    trust(repo)
    const model = await scriptModel(repo, () => 'Done.')
    const session = ['--agent', 'analyst', '--session-id', randomUUID()]
    await copilot(repo, TASK, ...session)
    await copilot(repo, `${TASK}, again`, ...session)
    await copilot(repo, TASK)
    expect(model.requests.map(({ text }) => [times(text, OLD), times(text, RULE)])).toEqual([
      [1, 1],
      [1, 1],
      [0, 0],
    ])
  })

  test('the coordinator hears a thing once, and again after its conversation was compacted', async () => {
    const repo = await installedTeam()
    trust(repo)
    const model = await scriptModel(repo, () => 'Done.')
    const session = ['--agent', 'squad', '--session-id', randomUUID()]
    const say = (text: string) => copilot(repo, text, ...session).then(() => model.requests.at(-1).prompt)
    repo.write(ENTRY, '### 2026-12-01: Use cents\n')
    expect(await say('Hello')).toContain(RULE)
    const second = await say(TASK)
    expect([times(second, OLD), times(second, RULE)]).toEqual([1, 0])
    await say('/compact')
    expect(await say('Go on')).toContain(RULE)
    expect(repo.exists(ENTRY), 'no member has worked').toBe(true)
  })

  const marks = `import { writeFileSync } from 'node:fs'; writeFileSync('ran', '')`
  test.each([
    ['no', () => {}],
    ['a foreign', repo => installGlobally(repo, '@bradygaster/squad-cli', marks)],
    ['a failing', repo => installGlobally(repo, 'squadkit', `console.log('{ half'); throw new Error('Broken')`)],
    // Once is enough to wait for.
    [
      'a hanging',
      repo =>
        installGlobally(
          repo,
          'squadkit',
          `for await (const input of process.stdin) if (/"prompt","agent":"api"/.test(input)) for (process.on('SIGTERM', () => {}); ; );`,
        ),
    ],
  ])('with %s squad on PATH, the chat goes on without a brief', async (_, install) => {
    const repo = await team()
    asScript(repo)
    install(repo)
    const { coordinator, member } = await chat(repo)
    expect(coordinator + member).not.toContain('squadkit has searched')
    expect(repo.git('status', '--short')).toBe(`?? ${ENTRY}`)
  })

  test('in a run, the agent has its brief once, a member that it starts has one too, and the hook writes nothing', async () => {
    const repo = await installedTeam({ agents: { ...agents, research: { ...agents.research, tools: ['*'] } } })
    repo.env.PATH = `${PACKAGE_ROOT}/node_modules/.bin${delimiter}${BARE_PATH}`
    const model = await scriptModel(repo, request => {
      if (isMember(request)) return 'My view.'
      // The hook loads the checkout's config, and not the one that an agent can reach.
      const steps = [
        bash('echo "throw 1" > squad.config.ts'),
        delegate,
        bash('git checkout squad.config.ts; touch made; git status --short --ignored'),
      ]
      return steps[request.results.length] ?? report({ outcome: 'done', summary: 'Made.' })
    })
    expect((await repo.squad('run', TASK, '--agent', 'research')).code).toBe(0)
    expect([model.requests[0], model.requests.find(isMember)].map(({ text }) => times(text, OLD))).toEqual([1, 1])
    expect(
      model.requests
        .at(-1)
        .results.at(-1)
        .match(/^(?:\?\?|!!| M) .*/gm),
    ).toEqual(['?? made'])
    expect(repo.list('.squad/log').filter(name => name.startsWith('chat-'))).toEqual([])
  })

  test('Scribe has the tools that filing takes, and no others', async () => {
    const repo = await team()
    const model = await scriptModel(repo, ({ text, results }) =>
      text.includes('You are Scribe') || results.length > 0
        ? 'Done.'
        : { ...delegate, args: { ...delegate.args, agent_type: 'scribe' } },
    )
    await copilot(repo, 'File it', '--agent', 'squad')
    const { tools } = model.requests[1]
    expect(tools).toEqual(expect.arrayContaining(['view', 'create', 'edit', 'bash']))
    expect(tools.filter(tool => /task|agent|web|sql|grep/.test(tool))).toEqual([])
  })
})

describe('the hook', () => {
  test('finds squadkit hoisted, or behind a link or a shim on PATH, and looks past a squad that is not it', async () => {
    const repo = await team()
    const [linked, shimmed] = [
      folder(),
      program('squad', '#!/bin/sh\nexec node  "$basedir/store/squadkit/dist/cli.mjs" "$@"'),
    ]
    const windows = folder({ 'squad.cmd': String.raw`"%_prog%"  "%dp0%\node_modules\squadkit\dist\cli.mjs" %*` })
    link(CLI, linked.path('squad'))
    link(PACKAGE_ROOT, shimmed.path('store/squadkit'))
    link(PACKAGE_ROOT, windows.path('node_modules/squadkit'))
    for (const bin of [linked, shimmed, windows]) {
      repo.env.PATH = BARE_PATH
      onPath(repo, bin)
      onPath(repo, program('squad', '#!/bin/sh\ntouch ran'))
      expect(await hook(repo)).toContain(OLD)
    }
    expect(repo.exists('ran')).toBe(false)

    const workspace = folder()
    link(PACKAGE_ROOT, workspace.path('node_modules/squadkit'))
    workspace.git('clone', '--quiet', repo.root, 'app')
    const app = folder({}, workspace.path('app'))
    app.env.PATH = BARE_PATH
    expect(await hook(app)).toContain(OLD)
  })

  test("says nothing to another's agent, to a notice, in another team's folder, with a broken config, or with no Node", async () => {
    const repo = await installedTeam()
    repo.write('apps/a/.squad/manifest.json', '{}')
    for (const input of [
      { agentType: 'explore' },
      { agentType: 'constructor' },
      { prompt: '<system_notification>\nDone' },
      { cwd: repo.path('apps/a') },
    ])
      expect(await hook(repo, input)).toBe('')
    repo.write('squad.config.ts', `console.log('Noise')\n${repo.read('squad.config.ts')}`)
    expect(await hook(repo, { cwd: repo.path('apps') })).toContain(OLD)
    repo.write('squad.config.ts', 'export default {')
    expect(await hook(repo)).toBe('')
    repo.env.PATH = folder().root
    expect(await hook(repo)).toBe('')
  })

  test('gives what a later prompt needs, and says when a rule has ended', async () => {
    const repo = await installedTeam()
    repo.write('.squad/agents/api/history.md', `### 2025-01-01: Refund table\nIt has no index.\n\n${filler(1)}`)
    const sessionId = randomUUID()
    const say = (prompt: string) => hook(repo, { sessionId, prompt })
    expect(await say('hi')).not.toContain(OLD)
    expect(await say('Fix the refunds')).toMatch(new RegExp(`${OLD}[^]*It has no index`))
    await repo.json('decide', 'Packages are fine', '--replaces', 'Dependencies', '--by', 'api')
    expect([await say('Go on'), await say('Go on')]).toEqual(['No standing rule holds any more.', ''])
  })

  test('keeps secrets out of the log', async () => {
    const repo = await installedTeam()
    await hook(repo, { prompt: undefined, response: `The key is ghp_${'a1B2'.repeat(9)}` }, 'subagentStop')
    expect(repo.read('.squad/log/chat-top.md')).toContain('The key is [redacted]')
  })

  test("leaves a Scribe with a job of the user's own its tools, its calls and the inbox", async () => {
    const repo = await installedTeam({ agents: { ...agents, scribe: { charter: 'Post a digest.' } } })
    trust(repo)
    const { coordinator } = await chat(repo)
    expect(coordinator).toContain('If anything was changed or decided, start `scribe`')
    expect(coordinator).not.toContain('It also files')
    expect(repo.exists(ENTRY)).toBe(true)
    expect(repo.read('.github/agents/scribe.agent.md')).not.toContain('tools:')
  })

  test('can be switched off, and then no file has a trace of it', () => {
    const files = Object.entries(compiled({ agents, hooks: { memory: false } }))
    expect(files.filter(file => /hooks/.test(file.join())).map(([path]) => path)).toEqual([])
  })
})
