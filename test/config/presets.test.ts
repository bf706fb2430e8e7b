import { cpSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { routeTask } from '../../src/model/routing'
import { BUILT_IN_PRESETS } from '../../src/presets/built-in'
import { config, PACKAGE_ROOT, repo } from '../support/repo'
import { resolve, team } from '../support/team'

const preset = (body: string, imports = '') =>
  `import { definePreset } from 'squadkit'\n${imports}export default definePreset(${body})\n`

describe('merging', () => {
  const base = {
    team: { members: ['docs', 'lead'] },
    agents: {
      lead: { role: 'Lead', tools: ['read'], skills: ['style'], model: { preferred: 'a', fallback: 'b' } },
      docs: { role: 'Writer' },
    },
    skills: { style: { description: 'Style', content: 'Short.' } },
    routing: {
      rules: [
        { id: 'design', pattern: 'design', agents: ['lead', '@docs'] },
        { pattern: 'readme', agents: ['docs'] },
      ],
      examples: { readme: 'docs' },
    },
    ceremonies: { retro: { participants: ['lead', 'docs'] } },
  }

  test('records merge by field; lists and model preferences are replaced', () => {
    const [, lead] = team([{ agents: { lead: { tools: ['edit'], model: { preferred: 'c' } } } }, base]).agents
    expect(lead).toMatchObject({
      role: 'Lead',
      tools: ['edit'],
      skills: ['style'],
      model: { preferred: 'c', fallback: [] },
    })
  })

  test('own rules come first, and replace or switch off an inherited one by id', () => {
    const patterns = rules => team([{ routing: { rules } }, base]).routing.rules.map(({ pattern }) => pattern)
    expect(patterns([{ pattern: 'mine', agents: ['lead'] }])).toEqual(['mine', 'design', 'readme'])
    expect(patterns([{ id: 'design', pattern: 'mine', agents: ['lead'] }])).toEqual(['mine', 'readme'])
    expect(patterns([{ id: 'design', enabled: false }])).toEqual(['readme'])
  })

  test('`false` removes an entry with the rules and seats that presets gave it', () => {
    const squad = team([{ agents: { docs: false }, skills: { style: false } }, base])
    expect(squad.agents.map(({ id }) => id)).toEqual(['lead', 'scribe', 'ralph'])
    expect(squad.agents[0].skills).toEqual([])
    expect(squad.routing.rules.map(({ agents }) => agents)).toEqual([['lead']])
    expect(squad.ceremonies[0].participants).toEqual(['lead'])
  })

  test('what was removed does not come back with its id', () => {
    expect(
      team([{ agents: { lead: { role: 'New' } } }, { agents: { lead: false } }, base]).agents.find(
        ({ id }) => id === 'lead',
      ).tools,
    ).toBeUndefined()
  })

  test.each([
    [{ routing: { defaultAgent: 'docs' } }, 'routing.defaultAgent: nobody'],
    [{ ceremonies: { retro: { facilitator: 'docs' } } }, 'ceremonies.retro.facilitator: nobody'],
  ])('a removal that leaves %j dangling is an error', (middle, message) => {
    expect(resolve([{ agents: { docs: false } }, middle, base]).errors).toEqual([expect.stringContaining(message)])
  })

  test('a misspelt override or removal is an error', () => {
    expect(resolve([{ agents: { dcos: false, laed: { model: 'fast' } } }, base]).errors).toEqual([
      expect.stringContaining('Did you mean "docs"?'),
      expect.stringContaining('did you mean "lead"?'),
    ])
  })

  test('switching off a rule that no preset has is an error', () => {
    expect(resolve([{ routing: { rules: [{ id: 'desing', enabled: false }] } }, base]).errors).toEqual([
      expect.stringMatching(/no preset has a rule "desing".*Did you mean "design"/),
    ])
  })

  test('property: each field comes from the strongest layer that sets it, above any removal', () => {
    const fields = fc.record(
      { role: fc.constantFrom('A', 'B'), voice: fc.constantFrom('dry', 'warm'), owns: fc.subarray(['x', 'y']) },
      { requiredKeys: ['role'] },
    )
    const layer = fc.dictionary(
      fc.constantFrom('a', 'b', 'c'),
      fc.oneof({ arbitrary: fields, weight: 4 }, fc.constant(false)),
    )
    fc.assert(
      fc.property(fc.array(layer, { minLength: 1, maxLength: 5 }), layers => {
        const configs = [{ agents: { own: { role: 'Own' } } }, ...layers.map(agents => ({ agents }))]
        const written = JSON.stringify(configs)
        const squad = team(configs)
        for (const id of ['a', 'b', 'c']) {
          const entries = layers.map(agents => agents[id]).filter(entry => entry !== undefined)
          const standing = entries.includes(false) ? entries.slice(0, entries.indexOf(false)) : entries
          const { role, voice, owns } = squad.agents.find(agent => agent.id === id) ?? {}
          expect({ role, voice, owns }).toEqual(
            standing.length > 0 ? Object.assign({ owns: [] }, ...standing.toReversed()) : {},
          )
        }
        expect(JSON.stringify(configs)).toBe(written)
      }),
    )
  })
})

describe('loading', () => {
  test('by import, package name and path, nested, each with its own files; inspect names the layers', async () => {
    const project = repo({
      'node_modules/@acme/base/package.json':
        '{ "name": "@acme/base", "type": "module", "exports": "./dist/index.js" }',
      'node_modules/@acme/base/dist/index.js': preset(
        `{ extends: ['./inner.cjs'], agents: { lead: { role: 'Lead', charter: '../lead.md' } } }`,
      ),
      'node_modules/@acme/base/dist/inner.cjs': `exports.__esModule = true; exports.default = { agents: { ops: { role: 'Ops' }, lead: { voice: 'Calm' } } }`,
      'node_modules/@acme/base/lead.md': 'From the package.',
      'presets/qa/index.ts': preset(`{ agents: { qa: { role: 'Tester' as string, charter: './qa.md' } } }`),
      'presets/qa/qa.md': 'From the folder.',
      'presets/docs.ts': `export default (role: string) => ({ root: import.meta.url, agents: { docs: { role, charter: './docs.md' } } })`,
      'presets/docs.md': 'From the import.',
      'squad.config.ts': config(
        `{ extends: [docs('Writer'), './presets/qa', '@acme/base'], agents: { lead: { model: 'fast' } } }`,
        `import docs from './presets/docs'\n`,
      ),
    })
    const { agents, layers, sources } = await project.json('inspect')

    expect(agents).toMatchObject({
      lead: { charter: 'From the package.', voice: 'Calm' },
      qa: { charter: 'From the folder.' },
      docs: { role: 'Writer', charter: 'From the import.' },
      ops: { role: 'Ops' },
    })
    expect(layers).toEqual([
      'squad.config.ts',
      'presets/docs.ts',
      'presets/qa/index.ts',
      '@acme/base',
      '@acme/base/inner',
    ])
    expect(sources).toMatchObject({
      'agents.lead.model': 'squad.config.ts',
      'agents.lead.role': '@acme/base',
      'agents.lead.voice': '@acme/base/inner',
    })
    expect((await project.squad('inspect')).stdout).toMatch(/presets\/docs\.ts\n {2}agents\.docs\.role +'Writer'/)
  })

  test('a preset that is reached twice applies once, below everything that extends it', async () => {
    const project = repo({
      'base.ts': preset(
        `{ agents: { dev: { role: 'Base' } }, routing: { rules: [{ pattern: /a/, agents: ['dev'] }] } }`,
      ),
      'a.ts': preset(`{ extends: [base] }`, `import base from './base'\n`),
      'b.ts': preset(`{ extends: ['./base.ts'], agents: { dev: { role: 'From b' } } }`),
      'squad.config.ts': config(`{ extends: ['./a', './b'] }`),
    })
    const { agents, routing } = await project.json('inspect')
    expect(agents.dev.role).toBe('From b')
    expect(routing.rules).toMatchObject([{ pattern: '/a/' }])
  })

  test('the example preset works as a package where squadkit is not installed', async () => {
    const project = repo({ 'squad.config.ts': config(`{ extends: ['squad-preset-example'] }`) })
    cpSync(join(PACKAGE_ROOT, 'playground/preset'), project.path('node_modules/squad-preset-example'), {
      recursive: true,
    })
    expect((await project.json('inspect')).agents.security.charter).toContain('ways to abuse')
  })

  test.each([
    ['a cycle', `['./a']`, 'makes a cycle: squad.config.ts → a.ts → b.ts → a.ts'],
    ['a missing package', `['@acme/none']`, 'Install the package'],
    ['a missing path', `['./none']`, 'there is no preset "./none"'],
    ['a download', `['github:acme/preset']`, 'never downloaded'],
    ['a misspelt built-in', `['squadkit/presets/webapp']`, 'Did you mean "squadkit/presets/web-app"?'],
    ['a failed import', `[undefined]`, 'not undefined'],
    [
      'a path in a preset with no root',
      `[{ agents: { a: { role: 'A', charter: './a.md' } } }]`,
      'root: import.meta.url',
    ],
    [
      'endless nesting',
      `[(function deeper(n) { return { team: { name: String(n) }, extends: [() => deeper(n + 1)] } })(0)]`,
      'nested 16 deep',
    ],
    ['a typo in a preset', `['./typo']`, 'typo.ts:2:'],
  ])('%s is an error', async (_, entries, message) => {
    const project = repo({
      'a.ts': preset(`{ extends: ['./b'] }`),
      'b.ts': preset(`{ extends: ['./a'] }`),
      'typo.ts': preset(`{ agents: { a: { rol: 'A' } } }`),
      'squad.config.ts': config(`{ extends: ${entries} }`),
    })
    expect(await project.squad('build')).toMatchObject({ code: 1, stderr: expect.stringContaining(message) })
  })

  test('a package in a folder is found by its exports, and init writes its path as relative', async () => {
    const project = repo({
      'ops/package.json': JSON.stringify({ name: 'ops-preset', type: 'module', exports: './dist/team.js' }),
      'ops/dist/team.js': preset(`{ agents: { ops: { role: 'DevOps' } } }`),
    })
    expect((await project.squad('init', '--preset', project.path('ops'))).code).toBe(0)
    expect(project.read('squad.config.ts')).toContain("'./ops'")
    expect(project.exists('.github/agents/ops.agent.md')).toBe(true)
  })

  test('a misspelt import of a built-in preset gets a suggestion, and a list with commas a warning', async () => {
    const project = repo({
      'squad.config.ts': `import web from 'squadkit/presets/webapp'\nexport default { extends: [web] }`,
    })
    expect((await project.squad('build')).stderr).toContain('Did you mean "web-app"?')
    project.write(
      'squad.config.ts',
      config(`{ agents: { a: { role: 'Dev' } }, routing: { rules: [{ pattern: 'bug, crash', agents: ['a'] }] } }`),
    )
    expect(await project.squad('build')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Separate alternatives with `|`'),
    })
  })

  test('neither an rc file nor NODE_ENV changes a config', async () => {
    const project = repo({
      '.squadrc': 'team.name=From rc',
      '.configrc': 'team.name=From rc',
      'squad.config.ts': config(`{ agents: { a: { role: 'A' } } }`),
    })
    expect((await project.json('inspect')).team.name).toBe('Squad')
    project.edit('squad.config.ts', '{ agents', `{ $test: { team: { name: 'Test' } }, agents`)
    expect((await project.squad('inspect')).stderr).toContain('$test: is not a known key')
  })
})

describe('built-in presets', () => {
  test.each(Object.entries(BUILT_IN_PRESETS))('%s gives each agent a charter, and schedules nothing', (_, written) => {
    const squad = team([{}, written])
    expect(squad.agents.filter(({ charter }) => !charter).map(({ id }) => id)).toEqual(['scribe', 'ralph'])
    expect(squad.ceremonies.filter(({ schedule, trigger }) => schedule || trigger)).toEqual([])
  })

  test.each([
    ['web-app', 'The login form overflows on phones', 'frontend'],
    ['web-app', 'The invoices endpoint returns 500', 'backend'],
    ['web-app', 'The checkout page test is flaky', 'tester'],
    ['web-app', 'XSS in the search page', 'backend'],
    ['library', 'parse() drops the last field', 'core'],
    ['library', 'The README example does not run', 'docs'],
    ['minimal', 'Add a --quiet flag', 'dev'],
  ])('%s routes "%s" to %s', (name, title, id) => {
    expect(routeTask(team([{}, BUILT_IN_PRESETS[name]]), { title }).agents[0]).toBe(id)
  })
})

test.each([
  ['two presets that know nothing of each other both hold', '', '', ['xss', 'cve']],
  ['a preset replaces one that it extends', `extends: ['./b.ts'],`, '', ['xss']],
  ['the config switches off both', '', `{ id: 'security', enabled: false }`, []],
])('of rules with one id, %s', async (_, base, own, patterns) => {
  const rule = pattern => `routing: { rules: [{ id: 'security', pattern: '${pattern}', agents: ['dev'] }] }`
  const project = repo({
    'a.ts': preset(`{ ${base} ${rule('xss')} }`),
    'b.ts': preset(`{ ${rule('cve')} }`),
    'squad.config.ts': config(
      `{ extends: ['./a.ts', './b.ts'], agents: { dev: { role: 'Dev' } }, routing: { rules: [${own}] } }`,
    ),
  })
  expect((await project.json('inspect')).routing.rules.map(({ pattern }) => pattern)).toEqual(patterns)
})
