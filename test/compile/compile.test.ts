import { decodeHTML } from 'entities'
import fc from 'fast-check'
import { micromark } from 'micromark'
import { gfmTable, gfmTableHtml } from 'micromark-extension-gfm-table'
import { describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import webApp from '../../src/presets/web-app'
import { cellCode, plain, table } from '../../src/text/markdown'
import { compiled, manyAgents } from '../support/team'

const COORDINATOR = '.github/agents/squad.agent.md'

// Read back with other libraries than the ones that wrote it, and as strictly as the plainest reader would.
const frontmatter = (text: string) => parse(text.split(/^---$/m)[1])
const cells = (markdown: string) =>
  [
    ...micromark(markdown, {
      allowDangerousHtml: true,
      extensions: [gfmTable()],
      htmlExtensions: [gfmTableHtml()],
    }).matchAll(/<td>(.*?)<\/td>/gs),
  ].map(([, html]) =>
    decodeHTML(
      html
        .replaceAll('<br>', '\n')
        .replace(/^<code>(.*)<\/code>$/s, '$1')
        .replace(/<[^>]*>/g, '[markup]'),
    ),
  )

const piece = fc.oneof(
  fc.constantFrom(
    ': ',
    '"',
    "'",
    '|',
    '\\|',
    '---',
    '\n',
    '\n---\n',
    '#',
    '`',
    '``',
    '*',
    '_',
    '\\',
    '<b>',
    '-->',
    '&amp;',
    '[a](b)',
    '~~',
    '${x}',
    '1. ',
    'no',
    '\t',
    '😀',
  ),
  fc.string({ unit: 'grapheme', maxLength: 3 }),
)
const text = fc
  .array(piece, { minLength: 1, maxLength: 8 })
  .map(pieces => pieces.join('').trim())
  .filter(Boolean)

describe('any text stays text', () => {
  test('property: in frontmatter', () => {
    fc.assert(
      fc.property(text, description => {
        const files = compiled({
          agents: { a: { role: 'A', description } },
          skills: { s: { description, content: 'x', triggers: [description] } },
        })
        expect(frontmatter(files['.github/agents/a.agent.md'])).toEqual({
          'include-custom-instructions': true,
          name: 'a',
          description,
          hooks: expect.any(Object),
        })
        expect(frontmatter(files['.github/skills/s/SKILL.md'])).toEqual({
          name: 's',
          description,
          triggers: [description],
        })
      }),
      { numRuns: 300 },
    )
  })

  test('property: in table cells', () => {
    fc.assert(
      fc.property(text, value => {
        const line = value.replaceAll('\n', ' ')
        expect(cells(table(['A', 'B', 'C'], [[plain(value), cellCode(line), 'end']]))).toEqual([value, line, 'end'])
      }),
      { numRuns: 1000 },
    )
  })

  test('property: in the roster and the routing table', () => {
    fc.assert(
      fc.property(text, value => {
        const files = compiled({
          agents: { a: { role: value, name: 'Kim' } },
          routing: { rules: [{ pattern: 'x', agents: ['a'], description: value }] },
        })
        expect(cells(files['.squad/team.md']).slice(0, 4)).toEqual([
          'Kim',
          value.replace(/\s+/g, ' '),
          '.squad/agents/a/charter.md',
          'Active',
        ])
        expect(cells(files['.squad/routing.md'])).toEqual(['x', 'Kim', value, '100', 'standard'])
      }),
    )
  })

  test('ids that YAML would read as something else', () => {
    const files = compiled({ agents: { 123: { role: 'A' }, no: { role: 'B' } } })
    expect(['123', 'no'].map(id => frontmatter(files[`.github/agents/${id}.agent.md`]).name)).toEqual(['123', 'no'])
  })
})

describe('size', () => {
  const agentFiles = files => Object.entries<string>(files).filter(([path]) => path.startsWith('.github/agents/'))

  test('the coordinator of a six-agent team has at most 8,000 characters', () => {
    const files = compiled([
      { team: { projectContext: 'x'.repeat(1400) }, agents: { ops: { role: 'DevOps', owns: ['infra/**'] } } },
      webApp,
    ])
    expect(files[COORDINATOR].length).toBeLessThanOrEqual(8000)
  })

  test('at 200 agents and 2,000 rules no agent file passes 30,000, and nothing is lost', () => {
    const rules = Array.from({ length: 2000 }, (_, index) => ({
      pattern: `topic${index}`,
      agents: [`agent-${index % 200}`],
    }))
    const files = compiled({
      agents: manyAgents(200),
      routing: { rules },
      coordinator: { instructions: 'Mind this. '.repeat(3000) },
    })
    expect(agentFiles(files)).toHaveLength(203)
    expect(Math.max(...agentFiles(files).map(([, content]) => content.length))).toBeLessThanOrEqual(30_000)
    expect(files[COORDINATOR]).toContain('search `.squad/routing.md`')
    expect(files['.squad/routing.md']).toContain('topic1999')
    expect(files['.squad/team.md']).toContain('agent-199')
    expect(files[COORDINATOR]).toContain('.squad/guides/instructions.md')
    expect(files['.squad/guides/instructions.md']).toContain('Mind this. '.repeat(2999))
  })

  test('a charter of 30,001 characters stays whole in its own file, and the agent is sent there', () => {
    const charter = 'c'.repeat(30_001)
    const files = compiled({ agents: { a: { role: 'A', charter } }, team: { projectContext: 'Short context.' } })
    expect(files['.github/agents/a.agent.md']).toMatch(
      /Your charter is `\.squad\/agents\/a\/charter\.md`[^]*Short context\./,
    )
    expect(files['.squad/agents/a/charter.md']).toContain(charter)
  })
})

describe('agents', () => {
  test('carry every field that was set', () => {
    const fields = {
      expertise: ['Postgres'],
      style: 'Terse',
      voice: 'Dry',
      capabilities: [{ name: 'tuning', level: 'expert' }],
      owns: ['db/**'],
    }
    const model = { preferred: 'gpt-5.4', fallback: 'fast', rationale: 'Good at SQL' }
    const files = compiled({
      agents: { a: { role: 'DBA', name: 'Kim', charter: 'Index first.', model, ...fields } },
      defaults: { reasoningEffort: 'low' },
    })
    for (const word of ['Kim', 'DBA', 'Index first.', 'Postgres', 'Terse', 'Dry', 'tuning (expert)', 'db/**']) {
      expect(files['.github/agents/a.agent.md']).toContain(word)
      expect(files['.squad/agents/a/charter.md']).toContain(word)
    }
    expect(frontmatter(files['.github/agents/a.agent.md'])).toMatchObject({
      model: 'gpt-5.4',
      'reasoning-effort': 'low',
    })
    expect(files['.squad/agents/a/charter.md']).toContain('Good at SQL')
    expect(files[COORDINATOR]).toContain('| `a` | Kim | DBA | gpt-5.4, then fast |')
  })

  test('name a model only when the user gave an id', () => {
    expect(
      frontmatter(compiled({ agents: { a: { role: 'A', model: 'premium' } } })['.github/agents/a.agent.md']).model,
    ).toBeUndefined()
  })

  test('that cannot edit are told to report instead of writing', () => {
    const files = compiled({
      agents: { reader: { role: 'A', tools: ['read'] }, writer: { role: 'B', tools: ['read', 'create'] } },
    })
    expect(files['.github/agents/reader.agent.md']).toContain('You cannot edit files')
    expect(files['.github/agents/writer.agent.md']).toContain('.squad/decisions/inbox/writer-<slug>.md')
  })

  test('that are not active keep their charter, and leave Copilot and the routing', () => {
    const files = compiled({
      agents: { a: { role: 'A' }, away: { role: 'B', status: 'inactive' }, scribe: { status: 'inactive' } },
      routing: { rules: [{ pattern: 'unheard', agents: ['away'] }] },
    })
    expect(Object.keys(files).filter(path => path.includes('away'))).toEqual(['.squad/agents/away/charter.md'])
    expect(files[COORDINATOR]).not.toMatch(/unheard|`away`|`scribe`/)
  })

  test('an overridden Scribe keeps its job', () => {
    expect(
      compiled({ agents: { a: { role: 'A' }, scribe: { charter: 'British spelling.' } } })[
        '.github/agents/scribe.agent.md'
      ],
    ).toMatch(/British spelling\.[^]*Only append/)
  })
})

test("the coordinator holds this team's people, notes, ceremonies and instructions, and points only at files that exist", () => {
  const files = compiled({
    agents: { a: { role: 'A' } },
    humans: { pat: { role: 'Owner', github: '@example' } },
    coordinator: { instructions: 'Answer in French.' },
    routing: { notes: 'Schema changes get two readers.', fallback: 'ask' },
    ceremonies: { review: { trigger: 'before-multi-agent', agenda: 'Agree on interfaces.' }, off: { enabled: false } },
  })
  for (const words of [
    'Pat (`pat`, Owner)',
    'Answer in French.',
    'two readers',
    'With no match, ask the user',
    'Review: before work that involves several members',
    'runSubagent',
  ]) {
    expect(files[COORDINATOR]).toContain(words)
  }
  expect(files[COORDINATOR]).not.toMatch(/Off:|\bsql\b/i)
  expect(files['.squad/ceremonies.md']).toContain('Agree on interfaces.')
  expect(files['.squad/team.md']).toContain('| Pat | Owner | `@example` |')
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining([...files[COORDINATOR].matchAll(/`(\.squad\/[\w/-]+\.md)`/g)].map(([, path]) => path)),
  )
})

test('the roster says what each member is for, and a long one gives that up before it leaves the prompt', () => {
  const agents = {
    a: { role: 'A', description: 'Tunes\nqueries | indexes' },
    b: { role: 'B', expertise: ['CSS', 'ARIA'] },
  }
  expect(compiled({ agents })[COORDINATOR]).toMatch(/auto \| Tunes queries \\\| indexes \|\n.*auto \| CSS, ARIA \|/)
  const wordy = Object.fromEntries(
    Object.keys(manyAgents(70)).map(id => [id, { role: 'R', description: 'word '.repeat(99) }]),
  )
  expect(compiled({ agents: wordy })[COORDINATOR]).toMatch(/\| `agent-69` \| [^|]+ \| R \| auto \|\n/)
})

test('what a member or the coordinator cannot write is still recorded, with or without Scribe', () => {
  const prompt = scribe =>
    compiled({ agents: { a: { role: 'A', tools: ['read'] }, scribe }, coordinator: { delegateOnly: true } })[
      COORDINATOR
    ]
  expect(prompt({})).toMatch(/have `scribe` create[^]*Start `scribe` only if a member who cannot edit/)
  expect(prompt({ status: 'inactive' })).toMatch(/have a member create[^]*who cannot edit .* have each recorded/)
})

test('the search that agents are given finds marked rules and directives, and little else', () => {
  const pattern = new RegExp(
    / for `(.+?)`, in any case/.exec(compiled({ agents: { a: { role: 'A' } } })[COORDINATOR])[1],
    'i',
  )
  const lines = ['**Rule:** yes', '### 2026-01-01: User Directive', 'The rule: an nginx directive']
  expect(lines.map(line => pattern.test(line))).toEqual([true, true, false])
})

test('Ralph in a chat looks for the labels that watch does', () => {
  const files = compiled({ agents: { dev: { role: 'Developer' } }, watch: { labels: ['agents', 'ai ready'] } })
  expect(files['.github/agents/ralph.agent.md']).toContain('labelled `agents` or `ai ready`,')
})

test("a skill's domain, confidence, source, roles and tools are in its frontmatter", () => {
  const about = {
    domain: 'billing',
    confidence: 'medium',
    source: 'observed',
    roles: ['Backend'],
    tools: [{ name: 'psql' }],
  }
  const files = compiled({
    agents: { api: { role: 'Backend' } },
    skills: { sql: { description: 'Queries', content: 'x', ...about } },
  })
  expect(frontmatter(files['.github/skills/sql/SKILL.md'])).toMatchObject(about)
})
