import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { convertWorkflowTemplate, NoOperationTraceWriter, parseWorkflow } from '@actions/workflow-parser'
import { expect, onTestFinished, test } from 'vitest'
import { parse } from 'yaml'
import { findProgram } from '../../src/io/programs'
import { builtRepo, CLI, folder, program, repo, start } from '../support/repo'
import { compiled, resolve } from '../support/team'
import { FIXES, onGitHub } from '../support/watch'

const agents = { dev: { role: 'Developer' } }
const workflowsOf = config =>
  Object.entries(compiled({ agents, ...config })).filter(([path]) => path.includes('/workflows/'))

async function parserErrors(content: string) {
  const { context, value } = parseWorkflow({ name: 'workflow.yml', content }, new NoOperationTraceWriter())
  if (value) await convertWorkflowTemplate(context, value)
  return context.errors.getErrors().map(({ message }) => message)
}

const FULL = {
  watch: {
    schedule: 'hourly',
    labels: ["it's ours"],
    actions: {
      runsOn: ['self-hosted', 'linux'],
      maxParallel: 4,
      install: 'npm i -g ./a.tgz # "x": y',
      tokenSecret: 'SQUAD_TOKEN',
      env: { NPM_TOKEN: '${{ secrets.NPM_TOKEN }}', CI: true, NOTE: 'a: "b" # c' },
      steps: [
        { uses: 'pnpm/action-setup@v4', with: { version: 10 } },
        { name: 'Registry', run: 'echo "//r.example/:_authToken=$KEY" >> ~/.npmrc', env: { KEY: '${{ vars.KEY }}' } },
      ],
    },
  },
  run: { timeout: '2h' },
  ceremonies: {
    standup: { schedule: 'weekdays at 09:00', timezone: 'Europe/Oslo' },
    '1on1': { schedule: '0 16 * * FRI', publish: 'issue' },
    manual: {},
  },
}

test("GitHub's own parser accepts the workflows, and would refuse a broken one", async () => {
  const mixed = {
    hosts: ['claude'],
    agents: { ...agents, lead: { role: 'Lead', host: 'codex' } },
    run: { sandbox: true },
    watch: { actions: true },
  }
  const files = [...workflowsOf({ watch: { actions: true } }), ...workflowsOf(FULL), ...workflowsOf(mixed)]
  expect(files).toHaveLength(4)
  for (const [, content] of files) expect(await parserErrors(content)).toEqual([])
  expect(await parserErrors(files[0][1].replace('fromJSON', 'fromYAML'))).not.toEqual([])
})

test.each([
  [undefined, true],
  ['npx @github/copilot@1', true],
  ['copilot -p {prompt}', true],
  ['node scripts/ask-copilot.js', true],
  ['node agent.js', false],
])('with the agent command %s, a job gets Copilot and its token: %s', (agentCmd, expected) => {
  const [[, text]] = workflowsOf({ watch: { actions: true }, run: { agentCmd } })
  expect(['Install Copilot CLI', 'COPILOT_GITHUB_TOKEN', 'copilot-requests'].map(part => text.includes(part))).toEqual([
    expected,
    expected,
    expected,
  ])
})

test('there is no workflow unless asked for, and no cron unless the config has a schedule', () => {
  expect(workflowsOf({ ceremonies: FULL.ceremonies })).toEqual([])
  expect(
    workflowsOf({ watch: { actions: true, interval: 5, ceremonies: false }, ceremonies: FULL.ceremonies }).map(
      ([, text]) => text.includes('cron'),
    ),
  ).toEqual([false])
})

test('the closing of any issue starts a plan, since another may wait for it', () => {
  const [[, text]] = workflowsOf({ watch: { actions: true } })
  expect(text).toMatch(/issues:\s+types:(?:\s+- \w+)*\s+- closed\b/)
  expect(text).toContain("github.event.action == 'closed' ||")
})

test('each option reaches its job, and no job has more than it needs', () => {
  const [ceremonies, issues] = workflowsOf(FULL).map(([, text]) => parse(text))
  expect(issues.on.schedule).toEqual([{ cron: '0 * * * *' }])
  expect(ceremonies.on.schedule).toEqual([{ cron: '0 9 * * 1-5', timezone: 'Europe/Oslo' }, { cron: '0 16 * * FRI' }])
  expect(issues.jobs.work).toMatchObject({
    'runs-on': ['self-hosted', 'linux'],
    'timeout-minutes': 255,
    strategy: { 'max-parallel': 4 },
    concurrency: { group: 'squad-issue-${{ matrix.issue }}' },
  })
  expect(issues.jobs.work.steps.at(-1).env.GH_TOKEN).toBe('${{ secrets.SQUAD_TOKEN }}')
  expect(JSON.stringify(issues.jobs.plan)).not.toContain('secrets.')
  expect([
    issues.permissions,
    issues.jobs.plan.permissions.contents,
    ceremonies.jobs['hold-standup'].permissions.issues,
  ]).toEqual([{}, 'read', 'read'])
  for (const { steps } of [...Object.values(issues.jobs), ...Object.values(ceremonies.jobs)]) {
    expect(steps[0].with).toMatchObject({
      ref: '${{ github.event.repository.default_branch }}',
      'persist-credentials': false,
    })
    expect(steps.filter(({ run }) => run?.includes('${{'))).toEqual([])
  }
})

test("actions are pinned by commit, and the config's variables and steps come before every install", () => {
  const { env, steps: own } = FULL.watch.actions
  for (const workflow of workflowsOf(FULL).map(([, text]) => parse(text))) {
    expect(workflow.env).toEqual(env)
    for (const { steps } of Object.values(workflow.jobs)) {
      const pinned = { uses: expect.stringMatching(/^actions\/[\w-]+@[\da-f]{40}$/) }
      expect(steps.slice(0, 5)).toMatchObject([pinned, pinned, ...own, { name: 'Install squadkit' }])
    }
  }
})

test.skipIf(!findProgram('git-lfs'))(
  "a job's git gets private LFS files at any commit with the job's token, and without it gets none",
  async () => {
    const content = 'A large file.\n'
    const oid = createHash('sha256').update(content).digest('hex')
    const server = createServer(({ url, headers }, response) => {
      if (url === '/object') return response.end(content)
      const isSignedIn = headers.authorization === `Basic ${btoa('x-access-token:job-token')}`
      response.writeHead(isSignedIn ? 200 : 401, { 'content-type': 'application/vnd.git-lfs+json' })
      const object = {
        oid,
        size: content.length,
        authenticated: true,
        actions: { download: { href: `${host}/object` } },
      }
      response.end(JSON.stringify(isSignedIn ? { objects: [object] } : {}))
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => void server.close())
    const host = `http://127.0.0.1:${server.address().port}`
    const { steps } = parse(workflowsOf({ watch: { actions: true } })[0][1]).jobs.work
    const env = JSON.parse(JSON.stringify(steps.at(-1).env).replace('${{ github.server_url }}', host))
    const smudge = GH_TOKEN =>
      start('git', ['-c', `lfs.url=${host}/lfs`, 'lfs', 'smudge'], {
        cwd: repo().root,
        env: { ...env, GH_TOKEN, GIT_TERMINAL_PROMPT: '0' },
        input: `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`,
      }).done

    expect(steps[0].with.lfs).toBe(true)
    expect((await smudge('job-token')).stdout).toBe(content)
    expect((await smudge(undefined)).code).not.toBe(0)
  },
)

test.each([
  [{ actions: { env: { NPM_TOKEN: `npm_${'a'.repeat(36)}` } } }, 'would be committed'],
  [{ actions: { env: { GH_TOKEN: '${{ secrets.MINE }}' } } }, 'cannot set "GH_TOKEN"'],
  [{ actions: { env: { STORE: '${{ runner.temp }}' } } }, 'only to secrets, vars and github'],
  [{ actions: { steps: [{ run: 'echo ${{ github.event.issue.title }}' }] } }, 'anyone can write'],
  [{ actions: { steps: [{ run: 'echo ${{ toJSON(github) }}' }] } }, 'anyone can write'],
  [{ actions: { steps: [{ name: 'Nothing' }] } }, 'either `uses` or `run`'],
  [{ actions: { steps: [{ run: 'make', with: { a: 1 } }] } }, 'cannot have `with`'],
  [{ schedule: '*/2 * * * *' }, 'every five minutes at most'],
  [{ schedule: '0 9 L * *' }, 'takes only numbers'],
  [{ actions: { install: 'echo ${{ secrets.X }}' } }, 'a workflow would evaluate'],
  [{ actions: { tokenSecret: `ghp_${'a'.repeat(36)}` } }, 'never the token itself'],
])('refuses %j', (watch, message) => {
  expect(resolve({ agents, watch: { actions: true, ...watch } }).errors).toEqual([expect.stringContaining(message)])
})

test('doctor lists what the workflows need, and finds an install that would fail', async () => {
  const { code, stdout } = await (await builtRepo(JSON.stringify({ agents, watch: { actions: true } }))).squad('doctor')
  expect(code).toBe(1)
  expect(stdout).toMatch(/would not install squadkit[^]*Allow GitHub Actions to create[^]*COPILOT_GITHUB_TOKEN/)
})

/** Plays one job as a runner would: a clone of its own, then each `run` step. */
async function runJob(hub, job, values = {}) {
  const runner = folder({ output: '', path: '', summary: '' })
  const clone = folder()
  clone.git(
    'clone',
    '--quiet',
    ...(job.steps[0].with['fetch-depth'] === 0 ? [] : ['--depth=1']),
    `file://${hub.origin.root}`,
    '.',
  )
  const context = { 'github.token': 'owner-token', 'github.server_url': hub.github.url, ...values }
  for (const { run, env = {} } of job.steps.filter(step => step.run)) {
    const { code, output } = await start('bash', ['-e', '-c', run], {
      cwd: clone.root,
      env: {
        ...Object.fromEntries(
          Object.entries(env).map(([name, text]) => [name, text.replace(/\$\{\{ (.*) \}\}/, (_, key) => context[key])]),
        ),
        PATH: `${runner.read('path').trim()}:${process.env.PATH}`,
        GITHUB_API_URL: hub.github.url,
        GITHUB_OUTPUT: runner.path('output'),
        GITHUB_PATH: runner.path('path'),
        GITHUB_STEP_SUMMARY: runner.path('summary'),
      },
    }).done
    expect(code, output).toBe(0)
  }
  return runner
}

function onActions(settings = {}) {
  const bin = program('squad', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"`)
  const install = `mkdir -p node_modules/.bin && cp ${bin.path('squad')} node_modules/.bin`
  return onGitHub(FIXES, { ...settings, watch: { actions: { install }, ...settings.watch } })
}

test('run job by job in separate clones, beside a local watcher, the workflow gives five issues five pull requests', async () => {
  const hub = await onActions()
  for (let index = 1; index <= 5; index++) await hub.file(`Issue ${index}: $(touch pwned)`)
  const { jobs } = parse(hub.project.read('.github/workflows/squad.yml'))
  const plan = async () => JSON.parse(/^issues=(.*)$/.exec((await runJob(hub, jobs.plan)).read('output').trim())[1])

  const issues = await plan()
  expect(issues).toEqual([1, 2, 3, 4, 5])
  const laptop = hub.project.start('watch', '--interval', '1s')
  await Promise.all(issues.map(issue => runJob(hub, jobs.work, { 'matrix.issue': issue })))
  await expect.poll(async () => (await hub.pulls()).length).toBe(5)
  hub.project.write('.squad/ralph-stop', '')
  await laptop.done

  expect(hub.worked().sort()).toEqual(issues)
  expect(await plan()).toEqual([])
})

test('a scheduled ceremony puts its minutes in the job summary, once, and on the memory pull request', async () => {
  const hub = await onActions({
    ceremonies: { standup: { schedule: `0 ${(new Date().getUTCHours() + 23) % 24} * * *`, participants: ['dev'] } },
  })
  const job = parse(hub.project.read('.github/workflows/squad-ceremonies.yml')).jobs['hold-standup']
  expect((await runJob(hub, job)).read('summary')).toMatch(/^# Standup[^]*> Fixed\./)
  expect((await runJob(hub, job)).read('summary')).toContain('is not due')
  expect(await hub.pulls()).toMatchObject([{ head: { ref: 'squad/memory' } }])
})

test('a plan holds 256 issues at most, the most urgent first', async () => {
  const hub = await onGitHub()
  await Promise.all(
    Array.from({ length: 257 }, (_, index) => hub.file(`Issue ${index}`, { labels: ['squad', 'squad:dev'] })),
  )
  const urgent = await hub.file('Urgent', { labels: ['squad', 'priority:p0'] })
  const { stdout, stderr } = await hub.project.squad('watch', '--plan')
  expect([JSON.parse(stdout).length, JSON.parse(stdout)[0]]).toEqual([256, urgent])
  expect(stderr).toContain('The rest wait')
})
