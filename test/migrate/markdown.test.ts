import { describe, expect, test } from 'vitest'
import { migrateProject } from '../../src/migrate/legacy/migrate'
import { routeTask } from '../../src/model/routing'
import { folder } from '../support/repo'
import { markdownTeam } from './teams'

async function read(files) {
  const { squad } = await migrateProject({ cwd: folder(files).root, dryRun: true })
  return squad
}

const people = ({ agents, humans }) =>
  [...agents.slice(0, -2), ...humans].map(({ id, name, role, status = 'human' }) => [id, name, role, status].join())
const rules = ({ routing }) =>
  routing.rules.map(
    ({ pattern, labels, paths, agents }) => `${[pattern ?? [], labels, paths].flat().join()} → ${agents.join()}`,
  )

describe('files as people save them give the same team', () => {
  const rows = (change: (row: string) => string) => (text: string) => text.replace(/^\|.*/gm, change)
  const summary = squad => [
    people(squad),
    rules(squad),
    squad.ceremonies.map(({ trigger, facilitator, enabled }) => [trigger, facilitator, enabled]),
    squad.agents.map(({ model }) => model),
  ]

  test.each(
    Object.entries({
      'CRLF and a BOM': text => `\uFEFF${text.replaceAll('\n', '\r\n')}`,
      'UTF-16': text => Buffer.from(`\uFEFF${text}`, 'utf16le'),
      'headings in capitals': text => text.replace(/^##.*|^\|.*(?=\n\|-)/gm, line => line.toUpperCase()),
      'blank lines between rows': rows(row => `${row}\n`),
      'empty rows': rows(row => (row.includes('---') ? `${row}\n| | |` : row)),
      'an extra column': rows(row => (row.includes('---') ? row : `${row}  |`)),
      'indented tables': rows(row => `    ${row}`),
      'no outer pipes': text => text.replace(/^\|(.*\|.*)\|$/gm, (_, inner) => inner.trim()),
      'no rulers': text => text.replace(/^\|---.*\n/gm, ''),
      'text that touches the tables': text =>
        text.replace(/\n\n(?=\|)/g, '\n- See below:\n').replace(/\|\n\n/g, '|\nThat is all.\n\n'),
      'a comment between rows': rows(row => (row.includes('Mal') ? `<!-- lead -->\n${row}` : row)),
    }),
  )('%s', async (_, change) => {
    const files = Object.entries(markdownTeam()).map(([path, text]) => [
      path,
      typeof text === 'string' && path.endsWith('.md') ? change(text) : text,
    ])
    expect(summary(await read(Object.fromEntries(files)))).toEqual(summary(await read(markdownTeam())))
  })

  test('file names in another case', async () => {
    const files = Object.entries(markdownTeam()).map(([path, text]) => [
      path.replace(/\w+\.md$/, name => name.toUpperCase()),
      text,
    ])
    expect(summary(await read(Object.fromEntries(files)))).toEqual(summary(await read(markdownTeam())))
  })
})

describe('rosters', () => {
  test.each(
    Object.entries({
      'other columns':
        '## Core Members\n\n| # | Role | Agent |\n|-|-|-|\n| 1 | Lead | **Mal** |\n| 2 | QA | Zoe 🧪 |\n| 3 | {Role} | {Name} |',
      headings: '## Team Roster\n\n### Mal — Lead\n\nDecides.\n\n### Zoe\n\n- **Role:** QA',
      'a list': '## Members\n\n- **Mal** — Lead\n- Zoe (QA)',
      'another language':
        '## Equipo\n\n| Nombre | Rol | Carta |\n|-|-|-|\n| Mal | Lead | agents/mal/charter.md |\n| Zoe | QA | |',
    }),
  )('with %s', async (_, text) => {
    expect(people(await read({ '.squad/team.md': text }))).toEqual(['mal,Mal,Lead,active', 'zoe,Zoe,QA,active'])
  })

  test.each([
    ['- Mal: Lead\n- Zoe: QA\n- Reviews: two approvals are needed', 'two approvals'],
    ['- Mal: Lead\n- Zoe: QA\n\n## Routing to agents\n\n- Bugs: go to Zoe', 'Bugs: go to Zoe'],
    ['- Mal: Lead\n- Zoe: QA\n\n## Rules for agents\n\n- Commits: small', 'Commits: small'],
    ['- **Mal** — Lead\n- **Zoe** — QA\n- Demos: Fridays', 'Demos: Fridays'],
    ['- Mal: Lead\n- Zoe: QA\n- Testing: Vitest\n- Docs: Zoe\n- Secrets: in the vault', 'Docs: Zoe'],
    ['- Mal: Lead\n- Zoe: QA\n- Quorum: at least two people\n- Slack: #team-dev', 'at least two'],
    ['- Mal (Lead)\n- Zoe (QA)\n- Deploys — must be signed off by the lead', 'signed off'],
    ['### Mal — Lead\n\n### Zoe — QA\n\n### Merging: never on a Friday\n\nWait.', 'never on a Friday'],
  ])('keep a remark as text, in %j', async (list, remark) => {
    const squad = await read({ '.squad/team.md': `# Team\n\n## Members\n\n${list}` })
    expect(people(squad)).toEqual(['mal,Mal,Lead,active', 'zoe,Zoe,QA,active'])
    expect(`${squad.team.projectContext} ${squad.routing.notes}`).toContain(remark)
  })

  test('keep a member whose role is no title, by the layout or by a folder', async () => {
    const { agents } = await read({
      '.squad/team.md': '## Members\n\n- Mal: Lead\n- Zoe: checks every landing\n- Bugs — is our tester',
      '.squad/agents/bugs/history.md': '',
    })
    expect(agents.slice(0, -2).map(({ id }) => id)).toEqual(['mal', 'zoe', 'bugs'])
  })

  test('with humans, alumni, names in any script, and tables that list nobody', async () => {
    const squad = await read({
      '.squad/team.md': `## Members
| Name | Role | Status | Focus |
|-|-|-|-|
| Mal | Lead | 🟢 | Scope |
| 舵手 | QA | paused | |
| All | Ops | | |
| Owner | Sponsor | 👤 Human | |
## Alumni
| Name | Role |
|-|-|
| Book | Docs |
## Labels
| Member | Colour |
|-|-|
| Mal | red |`,
    })
    expect(people(squad).map(line => line.replace(/(?<=^all-2,)[^,]+/, '…'))).toEqual([
      'mal,Mal,Lead,active',
      'agent,舵手,QA,inactive',
      'all-2,…,Ops,active',
      'book,Book,Docs,retired',
      'owner,Owner,Sponsor,human',
    ])
    expect([squad.agents[0].description, squad.team.projectContext]).toEqual([
      'Focus: Scope',
      '### Labels\n\n| Member | Colour |\n|---|---|\n| Mal | red |',
    ])
  })

  test('with a member whose charter is among the alumni, and a table of paths', async () => {
    const { agents } = await read({
      '.squad/team.md':
        '| Name | Role | Status |\n|-|-|-|\n| Mal | Lead | |\n| Book | Docs | Hibernated |\n\n## Layout\n\n| Path | Owner |\n|-|-|\n| `cmd/`, `*.sql` | Mal |',
      '.squad/agents/_alumni/book/charter.md': 'Reads.',
    })
    expect(agents.slice(0, 2)).toMatchObject([{ owns: ['cmd/**', '*.sql'] }, { status: 'inactive', charter: 'Reads.' }])
  })

  test.each([
    '{"agents":{"Ahab":{"persistent_name":"Ahab","universe":"Moby-Dick"}}}',
    '{"version":2,"entries":[{"persistent_name":"Ahab","universe":"Moby-Dick"}]}',
    '[{"name":"Ahab","universe":"Moby-Dick"}]',
  ])('keep their universe from the registry %s', async registry => {
    const { cast, casting } = await read({
      '.squad/agents/ahab/charter.md': '# Ahab — Lead',
      '.squad/casting/registry.json': registry,
    })
    expect([cast, casting.universes]).toMatchObject([
      [{ id: 'ahab', name: 'Ahab', universe: 'Moby-Dick' }],
      [{ name: 'Moby-Dick' }],
    ])
  })
})

describe('routing', () => {
  const team = { '.squad/team.md': '| Name | Role |\n|-|-|\n| Mal | Lead |\n| Zoe Washburne | Tester |' }

  test.each([
    ['| Signal | Agent |\n|-|-|\n| CI/CD, I/O (disks) | Mal / Zoe |', ['CI|CD|I/O|disks → mal,zoe-washburne']],
    ['| Agent | Topics |\n|-|-|\n| Lead | Backend development |', ['Backend → mal']],
    ['| Work | Agent |\n|-|-|\n| Docs | Tester "Z" 🧪 |', ['Docs → zoe-washburne']],
    ['| Tema | Quién |\n|-|-|\n| pruebas | Tester |', ['pruebas → zoe-washburne']],
    ['| Pattern | Agent |\n|-|-|\n| `/lex\\|parse/i` | Mal |', ['/lex|parse/i → mal']],
    [
      '| Label | Action | Who |\n|-|-|-|\n| `squad:mal` | Work | Mal |\n| `flaky` | Fix | Zoe |',
      ['flaky → zoe-washburne'],
    ],
    [
      '| Work | Route To |\n|-|-|\n| Small jobs (bugs, tests) | @copilot 🤖 |\n| Logging | Scribe |',
      ['Small jobs → copilot'],
    ],
    [
      '- `api|*auth*` → @mal, @zoe-washburne — Servers\n- Docs -> Zoe\n- If in doubt → ask before you start',
      ['api|*auth* → mal,zoe-washburne', 'Docs → zoe-washburne'],
    ],
    ['| Work Type | Agent |\n|-|-|\n| `*.sql`, `db/**` | Mal |', ['*.sql,db/** → mal']],
    [
      '| Work Type | Agent | Examples |\n|-|-|-|\n| Server | Mal | `src/server/**`, queues |',
      ['Server|queues → mal', 'src/server/** → mal'],
    ],
    [
      '| Work | Agent |\n|-|-|\n| src/**/*.ts, lib/**/*.{ts,js}, __tests__/ | Mal |',
      ['src/**/*.ts,lib/**/*.{ts,js},__tests__/** → mal'],
    ],
    [
      '| Work | Agent | Examples |\n|-|-|-|\n| Schema (`db/`, `*.sql`) | Mal | React/Next.js, quizzes in `book/`, `src/**` except `src/ui/**` |',
      ['Schema|React/Next.js → mal', 'db/**,*.sql,book/**,src/** → mal'],
    ],
    [
      '| Work | Agent | Examples |\n|-|-|-|\n| Auth | Mal | GET /users/*, reading `.env/` files |',
      ['Auth|GET /users/ → mal', '.env/** → mal'],
    ],
    ['| Work | Agent |\n|-|-|\n| ~~Flash~~ | Mal |\n| Charts | Not Zoe |\n| Maps | Mal, never Zoe |', ['Maps → mal']],
    ['## Escalation\n\n- Blocked → Mal\n\n## Handoffs\n\n### Late\n\n- Zoe → Mal', []],
    [
      '## Zoe — Tester\n\n- Breaks things\n- **Keywords:** flaky, `e2e/**`',
      ['flaky → zoe-washburne', 'e2e/** → zoe-washburne'],
    ],
    ['- Styles, *.css → Zoe', ['Styles → zoe-washburne', '*.css → zoe-washburne']],
    ['```\n| Work | Agent |\n|-|-|\n| sample | Mal |\n```', []],
  ])('from %j', async (text, expected) => {
    expect(rules(await read({ ...team, '.squad/routing.md': text }))).toEqual(expected)
  })

  const owners = async (text: string, ...titles: string[]) => {
    const squad = await read({ ...team, '.squad/routing.md': text })
    const byRule = {
      ...squad,
      routing: { ...squad.routing, fallback: squad.routing.fallback.replace('best-fit', 'coordinator') },
    }
    return titles.map(title => routeTask(byRule, { title }).agents[0].split('-')[0])
  }

  test.each([
    '| Work | Agent |\n|-|-|\n| API | Mal |\n| API design | Zoe |',
    '| Work | Agent | Examples |\n|-|-|-|\n| APIs | Mal | |\n| Plans | Zoe | API design |',
    '- API → Mal\n- API design → Zoe',
    '- `api` → Mal\n- `api design` → Zoe',
  ])('gives the work to the longer phrase, in %j', async text => {
    expect(await owners(text, 'API design for v2', 'The API is slow')).toEqual(['zoe', 'mal'])
  })

  test('does so where two rows each hold a part of the other, and leaves the rest in its order', async () => {
    const text = '| Work | Agent |\n|-|-|\n| API, code review, API design notes | Mal |\n| API design, review | Zoe |'
    const titles = ['API design', 'API design notes', 'A code review', 'Review the plan', 'Review the API']
    expect(await owners(text, ...titles)).toEqual(['zoe', 'mal', 'mal', 'zoe', 'mal'])
  })

  test('gives the work to the narrower path, also that of a module', async () => {
    const text = `| Work | Agent |\n|-|-|\n| \`src/**\`, \`*.ts\` | Mal |\n| \`src/ui/**\`, \`*.test.ts\` | Zoe |

| Module | Primary |\n|-|-|\n| \`src/cli/\` | Zoe |`
    const titles = ['src/a.js', 'src/ui/a.js', 'src/cli/a.js', 'lib/a.test.ts', 'Fix the src folder']
    expect(await owners(text, ...titles)).toEqual(['mal', 'zoe', 'zoe', 'zoe', 'coordinator'])
  })

  test.each([
    ['Escalation', 'Severity | Owner'],
    ['Escalation', 'Issue type | Owner'],
    ['Incidents', 'Category | Owner'],
    ['Routing by urgency', 'Level | Agent'],
    ['Support', 'Dringlichkeit | Agent'],
  ])('keeps the table of "%s" with %s in the notes', async (heading, header) => {
    const text = `## Work\n\n| Work Type | Agent |\n|-|-|\n| UI | Zoe |\n\n## ${heading}\n\n| ${header} |\n|-|-|\n| Low | Mal |`
    const squad = await read({ ...team, '.squad/routing.md': text })
    expect([rules(squad), squad.routing.notes]).toEqual([
      ['UI → zoe-washburne'],
      expect.stringContaining('| Low | Mal |'),
    ])
    expect(routeTask(squad, { title: 'Low contrast button' }).by).toBe('fallback')
  })

  test('from a JSON list', async () => {
    const table = JSON.stringify([{ workType: 'Storage', routeTo: 'Mal', examples: ['vacuum'] }])
    expect(rules(await read({ ...team, '.squad/routing-table.json': table }))).toEqual(['Storage|vacuum → mal'])
  })

  test.each([
    '| Work | Agent |\n|-|-|\n| Everything else | Mal |',
    '**Default agent:** @mal',
    '## Default Agent\n\nThe rest goes to **Mal**.',
  ])('has the default agent of %j', async text => {
    expect((await read({ ...team, '.squad/routing.md': text })).routing).toMatchObject({
      defaultAgent: 'mal',
      rules: [],
    })
  })
})

test.each([
  ['after', 'build failure, test failure, or reviewer rejection', ['run-failed']],
  ['After', 'A build or test failure.', ['run-failed']],
  ['after', 'Build failure / QA rejects a PR', ['run-failed']],
  ['', 'a failed build', ['run-failed']],
  ['after', 'tests fail or the build is broken', ['run-failed']],
  ['after', 'when the tests are failing', ['run-failed']],
  ['After', 'Failed CI run', ['run-failed']],
  ['after', 'reviewer rejection', ['review-rejected']],
  ['after', 'failed builds, or a production incident', ['run-failed', 'after a production incident']],
  ['after', 'a failed deploy', ['after a failed deploy']],
  ['after', 'three test failures', ['after three test failures']],
  ['after', 'build failure or test failure on main', ['after build failure or test failure on main']],
  ['before', 'multi-agent task involving 2+ agents', ['before multi-agent task involving 2+ agents']],
])('a ceremony held %s "%s" has the triggers %j', async (when, condition, triggers) => {
  const { ceremonies } = await read({
    '.squad/team.md': '| Name | Role |\n|-|-|\n| Mal | Lead |',
    '.squad/ceremonies.md': `## Retrospective\n\n| Field | Value |\n|-|-|\n| Trigger | auto |\n| When | ${when} |\n| Condition | ${condition} |`,
  })
  expect(ceremonies.map(({ trigger }) => trigger)).toEqual(triggers)
})

test('a paused ceremony stays off, and one for "all except Mal" is not for Mal alone', async () => {
  const { ceremonies } = await read({
    '.squad/team.md': '| Name | Role |\n|-|-|\n| Mal | Lead |\n| Zoe | QA |',
    '.squad/ceremonies.md': '## Sync\n\n- **Participants:** all except Mal\n- **Enabled:** paused',
  })
  expect(ceremonies).toMatchObject([
    { enabled: false, participants: ['all-involved'], agenda: '- **Participants:** all except Mal' },
  ])
})
