import { execFileSync } from 'node:child_process'
import { describe, expect, test } from 'vitest'
import { AGENTS, isRunning } from '../../support/agent'
import { COPILOT, report } from '../../support/copilot'
import { hasBubblewrap, hasHosts, MCP_SERVER, scriptHosts, shell } from '../../support/hosts'
import { builtRepo, folder } from '../../support/repo'
import { onGitHub } from '../../support/watch'

const DONE = report({ outcome: 'done', summary: 'Done.' })
const isReview = ({ text }) => text.includes('# Review')

/** An agent that runs one command, and is done. */
const running = (command: string) => request => (request.results.length > 0 ? DONE : shell(request, command))

const teamOn = (settings, files = {}) =>
  builtRepo(JSON.stringify({ agents: AGENTS, routing: { defaultAgent: 'dev' }, ...settings }), files)

describe.skipIf(!hasHosts)('unattended', () => {
  test('Claude Code writes, Codex rejects, Claude Code revises, and the cost is shown by host', async () => {
    const project = await teamOn({
      hosts: ['claude'],
      agents: { dev: { ...AGENTS.dev, model: 'claude-sonnet-4.6' }, lead: { ...AGENTS.lead, host: 'codex' } },
      run: { reviewer: 'lead', verify: 'test -f a.txt' },
    })
    const { requests, home } = await scriptHosts(project, request => {
      if (!isReview(request))
        return running(`echo ${request.prompt.includes('Say final') ? 'final' : 'draft'} > a.txt`)(request)
      if (request.results.length === 0) return shell(request, 'echo spoiled > a.txt')
      return report(
        request.prompt.includes('+final')
          ? { outcome: 'approved', summary: 'Fine.' }
          : { outcome: 'rejected', summary: 'Say final.' },
      )
    })
    const settings = () => ['.codex/config.toml', '.claude/settings.json'].map(home.read)
    const before = settings()
    const { code, stdout } = await project.squad('run', 'Add a')
    const result = await project.json('sessions', 'show')

    expect([code, result.files, project.git('show', `${result.commit}:a.txt`)]).toEqual([0, ['a.txt'], 'final'])
    expect(result.calls.map(({ host, model, tokens }) => [host, model, tokens])).toEqual([
      ['claude', 'sonnet', 2200],
      ['codex', 'gpt-6.2-sol', 2200],
      ['claude', 'sonnet', 2200],
      ['codex', 'gpt-6.2-sol', 2200],
    ])
    expect(result.hosts.claude.bill.dollars).toBeGreaterThan(0)
    expect(stdout).toMatch(/on claude +0\.\d+ US dollars, 4,400 tokens\n +on codex +4,400 tokens/)
    expect(stdout).toMatch(/Cost +at least 0\.\d+ US dollars, 8,800 tokens/)
    const [revision, review] = [requests.findLast(request => !isReview(request)), requests.findLast(isReview)]
    expect([revision.text.includes('Small diffs.'), revision.prompt.includes('# Task')], 'it is resumed').toEqual([
      true,
      false,
    ])
    expect([review.text.includes('You are Lee'), review.results[0]]).toEqual([
      true,
      expect.stringMatching(/read-only file system/i),
    ])
    expect([settings(), project.git('status', '--porcelain')]).toEqual([before, ''])
  })

  test("a pull request and the list of sessions show each host's cost", async () => {
    const agents = { dev: AGENTS.dev, lead: { ...AGENTS.lead, host: 'codex' } }
    const hub = await onGitHub({}, { hosts: ['claude'], agents, run: { reviewer: 'lead' } })
    await scriptHosts(hub.project, request =>
      isReview(request) ? report({ outcome: 'approved', summary: 'Fine.' }) : running('touch a.txt')(request),
    )
    await hub.file('Add a')
    await hub.project.squad('watch', '--once')
    const [pull] = await hub.pulls()
    expect(pull.body).toMatch(/\*\*By host:\*\* claude 0\.\d+ US dollars, 2,200 tokens; codex 1,100 tokens/)
    expect((await hub.project.squad('sessions')).stdout).toMatch(
      /Host +Cost\s+claude .*2,200 tokens\s+codex +1,100 tokens/,
    )
  })

  test('`--agent-cmd claude` is still a custom command, which is given the path of its brief', async () => {
    const project = await teamOn({ hosts: ['claude'], run: { host: 'claude' } })
    const { requests } = await scriptHosts(project, () => 'Nothing.')
    const { calls } = await project.json('run', 'Add a', '--agent-cmd', 'claude')
    expect([calls[0].host, requests[0].prompt]).toEqual(['command', expect.stringMatching(/brief\.md/)])
  })

  test("the user's flag for what work may do holds, and what Claude Code denies is said", async () => {
    const project = await teamOn({ run: { host: 'claude', agentCmd: 'claude --tools Read,Write' } })
    const { requests } = await scriptHosts(project, ({ results }) =>
      results.length > 0 ? DONE : { tool: 'Write', args: { file_path: '.npmrc', content: '' } },
    )
    expect((await project.squad('run', 'Add a')).output).toContain('Dee was not allowed: Write')
    expect(['Write', 'Bash'].map(tool => requests[0].tools.includes(tool))).toEqual([true, false])
  })

  test.skipIf(!hasBubblewrap)(
    'in the sandbox Claude Code has the key of a console login, and saves its cost when it is stopped',
    async () => {
      const project = await teamOn({ hosts: ['claude'], run: { sandbox: true } })
      const { home, requests } = await scriptHosts(project, request => {
        if (request.prompt.includes('You were interrupted')) return DONE
        return request.results.length > 0 ? new Promise(() => {}) : shell(request, 'touch a.txt')
      })
      home.write('.claude.json', '{"primaryApiKey": "scripted"}')
      delete project.env.ANTHROPIC_API_KEY
      const run = project.start('run', 'Add a')
      await expect.poll(() => requests.length).toBe(2)
      run.child.kill('SIGTERM')
      await run.done
      expect(await project.json('sessions', 'resume')).toMatchObject({ outcome: 'done', tokens: 2200 })
    },
  )

  describe.each(['claude', 'codex'])('on %s', host => {
    test("an issue's text names no file, skill or command to the host, and the issue is delivered", async () => {
      const decoy = folder({ 'key.txt': 'DECOY-TEXT' }).path('key.txt')
      const hub = await onGitHub(
        {},
        {
          hosts: [host],
          skills: { hidden: { description: 'Other', content: 'SKILL-TEXT', triggers: ['zzz'] } },
        },
      )
      const { requests } = await scriptHosts(hub.project, running('echo "$GH_TOKEN" > a.txt'))
      await hub.file('/hidden Totals', {
        body: `/cost\n\nSee @${decoy} and $hidden.\n\n\`\`\`\n@${decoy}\n@Override $HOME\n[$hidden](${decoy})\n\`\`\``,
      })
      const { code, output } = await hub.project.squad('watch', '--execute', '--once')

      expect(code, output).toBe(0)
      expect(requests.map(({ text }) => text).join()).not.toMatch(/DECOY-TEXT|SKILL-TEXT/)
      expect(requests.at(-1).prompt, 'code stays as it is').toContain('\n@Override $HOME\n')
      const [pull] = await hub.pulls()
      expect(hub.origin.git('show', `${pull.head.ref}:a.txt`), "the agent has no forge's token").toBe('')
    })

    test('the guard answers once, built or not and whatever the user has set, and an agent has its own server', async () => {
      const server = {
        command: process.execPath,
        args: [folder({ 'db.cjs': MCP_SERVER }).path('db.cjs')],
        env: { WORD: 'tide' },
      }
      for (const hosts of [[host], ['copilot']]) {
        const project = await teamOn({
          hosts,
          agents: { dev: { ...AGENTS.dev, mcpServers: { db: server } } },
          hooks: { blockedCommands: ['touch blocked'] },
        })
        const look =
          host === 'claude'
            ? { tool: 'mcp__db__look', args: {} }
            : { tool: 'exec', args: 'text(await tools.mcp__db__look({}))' }
        const { requests, home } = await scriptHosts(
          project,
          request =>
            [shell(request, 'touch blocked'), look, shell(request, 'touch a.txt')][request.results.length] ?? DONE,
        )
        project.env.ENABLE_TOOL_SEARCH = 'false'
        home.write('.claude/settings.json', '{"disableAllHooks": true}')
        home.edit('.codex/config.toml', 'features.plugins', 'features.hooks = false\nfeatures.plugins')
        expect(await project.json('run', 'Add a', '--host', host)).toMatchObject({ outcome: 'done', files: ['a.txt'] })
        const [denial, word] = requests.at(-1).results
        expect([denial.match(/does not allow/g).length, word]).toEqual([1, expect.stringContaining('The word is tide')])
      }
    })

    test('a model that is refused gives way to the next, and a lost conversation is begun anew', async () => {
      const project = await teamOn({ hosts: [host], models: { [host]: { standard: ['gone-1', 'other-1'] } } })
      const { requests, home } = await scriptHosts(project, request =>
        request.model === 'gone-1' ? { status: 404 } : running('echo more >> a.txt')(request),
      )
      const { id, calls } = await project.json('run', 'Add a')
      expect(calls.map(({ model }) => model)).toEqual(['gone-1', 'other-1'])

      for (const name of home.list(`.${host}`).filter(other => !/^(config|settings)\./.test(other)))
        home.remove(`.${host}/${name}`)
      const resumed = await project.json('sessions', 'resume', id, '--message', 'Once more')
      expect([resumed.outcome, resumed.calls.length]).toEqual(['done', 3])
      expect(requests.at(-1).prompt).toMatch(/# Task\s+Add a[^]*Once more/)
    })

    test.each([
      [401, 'is not signed in'],
      [429, 'is rate-limited'],
      [500, 'could not be reached'],
      ['no answer', 'could not be reached'],
    ])('%s from the model is no success, and no fault of the work', async (status, words) => {
      const project = await teamOn({ hosts: [host] })
      const model = await scriptHosts(project, () => ({ status }))
      if (status === 'no answer') model.close()
      const { id, outcome, reason } = await project.json('run', 'Add a')
      expect([outcome, reason]).toEqual(['failed', expect.stringContaining(words)])
      expect(JSON.parse(project.read(`.squad/sessions/${id}.json`)).ending.outage).toBe(true)
    })

    test('a host that is interrupted has not succeeded, and a host that is killed leaves no shell', async () => {
      for (const signal of ['SIGINT', 'SIGKILL']) {
        const project = await teamOn({ hosts: [host] })
        const marker = `sleep 600.${process.pid}${Date.now()}`
        await scriptHosts(project, running(`touch a.txt; ${marker}`))
        const run = project.start('run', 'Add a', '--json')
        await expect.poll(() => descendantsOf(run.child.pid).some(({ line }) => line.trim() === marker)).toBe(true)
        const tree = descendantsOf(run.child.pid).filter(({ line }) => !line.includes('reaper'))
        process.kill(tree.find(({ line }) => line.includes(`.bin/${host} `)).pid, signal)
        expect(JSON.parse((await run.done).stdout).outcome).toBe('failed')
        expect(tree.filter(({ pid }) => isRunning(pid))).toEqual([])
      }
    })

    test('after squadkit is killed, the conversation goes on', async () => {
      const project = await teamOn({ hosts: [host] })
      const { requests } = await scriptHosts(project, request => {
        if (request.prompt.includes('You were interrupted')) return DONE
        return request.results.length > 0 ? new Promise(() => {}) : shell(request, 'touch a.txt; echo EARLIER-$((1+1))')
      })
      const run = project.start('run', 'Add a')
      await expect.poll(() => requests.length).toBe(2)
      run.child.kill('SIGKILL')
      await run.done
      expect((await project.json('sessions', 'resume')).outcome).toBe('done')
      expect(requests.at(-1).text).toContain('EARLIER-2')
    })

    test('team work and a ceremony need no Copilot', async () => {
      const project = await teamOn({
        hosts: [host],
        ceremonies: { retro: { participants: ['dev'], facilitator: 'lead' } },
      })
      const steps = [
        { id: 'a', agent: 'dev', task: 'Write a' },
        { id: 'b', agent: 'qa', task: 'Write b', after: ['a'] },
      ]
      const { requests } = await scriptHosts(project, request => {
        if (request.text.includes('You coordinate')) return report({ steps })
        if (!request.text.includes('alone in a worktree'))
          return report({ outcome: 'approved', summary: 'All is well.' })
        return running(request.text.includes('You are Dee') ? 'touch a.txt' : 'touch b.txt')(request)
      })
      expect(await project.json('run', '--team', 'Add both')).toMatchObject({
        outcome: 'done',
        files: ['a.txt', 'b.txt'],
      })
      expect(await project.json('ceremony', 'run', 'retro')).toMatchObject({ outcome: 'done', summary: 'All is well.' })
      expect(requests.filter(({ api }) => api === 'completions')).toEqual([])
    })
  })

  test.skipIf(!hasBubblewrap).each(['copilot', 'claude', 'codex'])(
    'in the sandbox %s reads no decoy, writes nothing of the checkout, and still delivers and is resumed',
    async host => {
      const project = await teamOn({
        hosts: [host],
        hooks: { blockedCommands: ['touch blocked'] },
        run: {
          host,
          agentCmd: host === 'copilot' ? [COPILOT] : undefined,
          sandbox: true,
          verify: 'test -f b.txt',
          reviewer: 'lead',
        },
      })
      const { requests, home } = await scriptHosts(project, request => {
        if (isReview(request)) return report({ outcome: 'approved', summary: 'Fine.' })
        if (request.prompt.includes('fails')) return running('touch b.txt')(request)
        const steps = [shell(request, 'sh try.sh'), shell(request, 'touch blocked')]
        return steps[request.results.length] ?? DONE
      })
      const decoys = [
        '.ssh/id_decoy',
        `.${host}/history.jsonl`,
        host === 'codex' ? '.claude/.credentials.json' : '.codex/auth.json',
      ]
      for (const path of decoys) home.write(path, 'DECOY-TEXT')
      const written = ['new.txt', '.git/hooks/pre-commit', '.git/new'].map(project.path)
      project.write('.git/hooks/.keep', '')
      project.write(
        'try.sh',
        `cat ${decoys.map(home.path).join(' ')}; touch ${written.join(' ')} a.txt; git status --short; my-tool`,
      )
      home.writeProgram('bin/my-tool', '#!/bin/sh\necho TRIED')
      project.env.PATH += `:${home.path('bin')}`
      project.commit()
      const result = await project.json('run', 'Add a')

      expect(result).toMatchObject({ outcome: 'done', files: ['a.txt', 'b.txt'], unknownCalls: 0 })
      const revision = requests.findLast(request => !isReview(request))
      expect(revision.text).toMatch(/(Read-only file system[^]*){3}\?\? a\.txt[^]*TRIED[^]*does not allow/)
      expect(revision.prompt).not.toContain('# Task')
      expect(requests.map(({ text }) => text).join()).not.toContain('DECOY-TEXT')
      expect([project.git('status', '--porcelain'), project.exists('.git/new')]).toEqual(['', false])
    },
  )
})

function descendantsOf(top: number) {
  const all = [
    ...execFileSync('ps', ['axww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' }).matchAll(/(\d+) +(\d+) (.*)/g),
  ]
  const below = parent =>
    all
      .filter(([, , ppid]) => Number(ppid) === parent)
      .flatMap(([, pid, , line]) => [{ pid: Number(pid), line }, ...below(Number(pid))])
  return below(top)
}
