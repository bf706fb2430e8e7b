import { describe, expect, test } from 'vitest'
import { routeTask } from '../../src/model/routing'
import { buildProject } from '../../src/project/build'
import { loadProject } from '../../src/project/load'
import { markdownTeam, NOTICE, OLD_CONFIG, ORIGINAL_COORDINATOR, sdkConfig } from '../migrate/teams'
import { config, repo } from '../support/repo'

async function load(body: string, files = {}) {
  const { squad, warnings } = await loadProject({ cwd: repo({ 'squad.config.ts': sdkConfig(body), ...files }).root })
  const agents = Object.fromEntries(squad.agents.map(agent => [agent.id, agent]))
  return {
    squad,
    agents,
    warnings,
    keys: warnings.map(({ key }) => key).sort(),
    route: (title: string, labels = []) => routeTask(squad, { title, labels }).agents,
  }
}

describe('a config for the original SDK', () => {
  test('builds with no package installed, and warns at the line of each key that it cannot honour', async () => {
    const project = repo({
      'squad.config.ts': sdkConfig(`{
        version: '1.0.0',
        team: { name: 'Tides', members: ['@web', 'api'] },
        agents: [defineAgent({ name: 'api', role: 'Backend' }), defineAgent({ name: 'web', role: 'Frontend' })],
        casting: { allowlistUniverses: ['Moby-Dick', 'Alien'] },
      }`),
    })
    const { ok, warnings } = await project.json('build')
    expect(ok).toBe(true)
    expect(warnings).toMatchObject([{ severity: 'warning', key: 'casting.allowlistUniverses[0]', line: 6 }])
    expect(project.read('.squad/team.md')).toMatch(/\| web \| Frontend[^]*\| api \| Backend/)
    expect((await project.squad('build', '--check')).code).toBe(0)
  })

  test('keeps every tool for an agent whose list was decoration, and honours a real one', async () => {
    const { agents, keys } = await load(`{ agents: [
      { name: 'a', tools: ['propose'] }, { name: 'b', tools: [] }, { name: 'c', tools: ['view', 'git'] }, { name: 'd', tools: ['CI/CD'] }, { name: 'e', tools: ['read', 'github/*'] },
    ] }`)
    expect(['a', 'b', 'c', 'd', 'e'].map(id => agents[id].tools)).toEqual([
      undefined,
      undefined,
      undefined,
      undefined,
      ['read', 'github/*'],
    ])
    expect(keys).toEqual(['agents[0].tools', 'agents[2].tools', 'agents[3].tools'])
  })

  test.each([
    "{ team: { agents: [{ name: 'Deck Hand' }] } }",
    "{ team: { members: [{ name: 'Deck Hand' }] } }",
    "{ team: { members: ['@Deck Hand', 'scribe'] } }",
    "{ agents: { 'Deck Hand': {} } }",
  ])('finds the agents in %s', async body => {
    const { agents, keys } = await load(body)
    expect([agents['deck-hand'].name, agents['deck-hand'].role, keys]).toEqual(['Deck Hand', 'Deck Hand', []])
  })

  test('reads patterns as words, globs, labels and regular expressions', async () => {
    const { route, keys } = await load(String.raw`{
      agents: [{ name: 'a' }, { name: 'b' }, { name: 'c' }],
      routing: { rules: [
        { pattern: /\blexer\b/i, agent: 'a' },
        { pattern: '*auth*|label:security|docs/**', agents: '@b' },
        { pattern: '^(fix|mend)\\b', agents: ['c'] },
      ] },
    }`)
    expect([
      route('The Lexer'),
      route('OAuth'),
      route('x', ['security']),
      route('See docs/a.md'),
      route('Mend it'),
      route('Do not mend'),
    ]).toEqual([['a'], ['b'], ['b'], ['b'], ['c'], ['coordinator']])
    expect(keys).toEqual([])
  })

  test('drops only what is wrong, and numbers it as it was written', async () => {
    const { squad, agents, keys } = await load(`{
      invented: 1,
      team: { agents: [{ name: 'research', status: 'napping', mood: 'good', model: { fallback: 'gpt-5.4' } }, { name: 'Research' }, { name: 'copilot' }] },
      routing: { fallback: 'default-agent', defaultAgent: '@ghost', rules: [null, { pattern: 'a', agents: ['ghost'] }, { pattern: 'b', agents: ['ghost', 'research'], tier: 'huge' }] },
      ceremonies: [{ name: 'Review', schedule: 'every sprint', participants: ['all-relevant'], hooks: ['x'] }],
      skills: [{ name: 'Empty' }],
    }`)
    expect(agents.research).toMatchObject({ copilotName: 'research-agent', status: 'active' })
    expect(squad.routing).toMatchObject({ fallback: 'coordinator', rules: [{ pattern: 'b', agents: ['research'] }] })
    expect(squad.ceremonies).toMatchObject([{ trigger: 'every sprint', participants: ['all-involved'] }])
    expect(keys).toEqual([
      'ceremonies[0].hooks',
      'ceremonies[0].schedule',
      'invented',
      'routing.defaultAgent',
      'routing.fallback',
      'routing.rules[1].agents[0]',
      'routing.rules[2].agents[0]',
      'routing.rules[2].tier',
      'skills[0]',
      'team.agents[0].model',
      'team.agents[0].mood',
      'team.agents[0].status',
      'team.agents[1]',
      'team.agents[2]',
    ])
  })

  test('reads a charter from a path, unless build writes that path or it is missing', async () => {
    const { agents, keys } = await load(
      "{ agents: [{ name: 'a', charter: 'docs/a.md' }, { name: 'b', charter: '.squad/agents/b/charter.md' }, { name: 'c', charter: './gone.md' }] }",
      { 'docs/a.md': 'Mind the tide.' },
    )
    expect([agents.a.charter, agents.b.charter, agents.c.charter, keys]).toEqual([
      'Mind the tide.',
      undefined,
      undefined,
      ['agents[1].charter', 'agents[2].charter'],
    ])
  })

  test.each(
    Object.entries({
      'a named export in squad/index.ts': {
        'squad/index.ts':
          "import { defineSquad } from '@bradygaster/squad-sdk/builders'\nexport const squadConfig = defineSquad(await { version: '1', agents: [{ name: 'a' }] })",
      },
      'an import of types only': {
        'squad.config.ts':
          "import type {\n  SquadSDKConfig,\n} from '@bradygaster/squad-sdk'\nexport default { agents: [{ name: 'a' }] }",
      },
      'an import in another file': {
        'squad.config.ts': "export { default } from './team'",
        'team.ts': sdkConfig("{ agents: [{ name: 'a' }] }"),
      },
      'its compiled twin beside it': {
        'squad.config.ts': sdkConfig("{ agents: [{ name: 'a' }] }"),
        'squad.config.js': 'export default {}',
      },
    }),
  )('is known by %s', async (_, files) => {
    expect((await loadProject({ cwd: repo(files).root })).squad.agents[0]).toMatchObject({ id: 'a', role: 'A' })
  })

  test('is not mistaken for one of ours that mentions the package', async () => {
    const text = config(
      `{ version: 1, agents: { a: { role: 'A', description: "Use import('@bradygaster/squad-sdk')" } } }`,
      "// import x from '@bradygaster/squad'\n",
    )
    await expect(loadProject({ cwd: repo({ 'squad.config.ts': text }).root })).rejects.toThrow(
      'version: is not a known key',
    )
  })
})

describe('a tree of the original', () => {
  const built = {
    'squad.config.ts': sdkConfig(
      "{ agents: [{ name: 'api', role: 'Backend' }], skills: [{ name: 'tides', description: 'Tides', content: 'Two a day.' }] }",
    ),
    '.squad/team.md': `${NOTICE}# Team`,
    '.squad/agents/api/charter.md': `${NOTICE}# api`,
    '.squad/casting/registry.json': '{"agents":{}}',
    '.github/skills/tides/SKILL.md': '---\nname: "tides"\n---\n\nTwo a day.\n',
    '.github/agents/squad.agent.md': ORIGINAL_COORDINATOR,
  }

  test('that its build wrote is backed up and taken over', async () => {
    const project = repo(built)
    const { ok, backup } = await buildProject({ cwd: project.root })
    const { 'squad.config.ts': _config, ...replaced } = built
    expect(ok).toBe(true)
    expect(Object.keys(replaced).map(path => project.read(`${backup}/${path}`))).toEqual(Object.values(replaced))
    expect((await buildProject({ cwd: project.root, check: true })).ok).toBe(true)
  })

  test.each(
    Object.entries({
      'Markdown alone': markdownTeam(),
      '.ai-team': markdownTeam('.ai-team'),
      'the older config': { ...markdownTeam(), 'squad.config.ts': OLD_CONFIG },
      'a defineSquad config': { ...markdownTeam(), 'squad.config.ts': built['squad.config.ts'] },
      'one charter that a person wrote': { ...built, '.squad/agents/api/charter.md': '# api\n\nMine.' },
    }),
  )('with %s is left alone by build and init, which point to migrate', async (_, files) => {
    const project = repo({ ...files, 'src/a.txt': '' })
    const before = project.snapshot()
    const results = await Promise.all([project.squad('build', '--cwd', 'src'), project.squad('init', '--yes')])
    expect(results.map(({ code, stderr }) => [code, stderr.includes('`squad migrate`')])).toEqual([
      [1, true],
      [1, true],
    ])
    expect(project.snapshot()).toEqual(before)
  })
})
