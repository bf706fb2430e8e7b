import { expect, test } from 'vitest'
import { markdownTeam } from '../migrate/teams'
import { AGENTS } from '../support/agent'
import { config, repo } from '../support/repo'
import { onGitHub } from '../support/watch'

// The lists in json/ only grow: a script may read any field in them.

/** A line for each field, with its type. The keys of `sources` are those of the config. */
function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.length > 0 ? value.flatMap(item => fieldsOf(item, `${path}[]`)) : [`${path}[]`]
  if (value === null || typeof value !== 'object') return [`${path}: ${value === null ? 'null' : typeof value}`]
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${path}.${path === '.sources' ? '*' : key}`))
}

/** Runs each command in turn. An argument with a space in it is left out of the command's label. */
async function fieldsFrom(project, ...commands: string[][]) {
  const lines = []
  for (const args of commands) {
    const label = args.filter(word => !word.includes(' ')).join(' ')
    lines.push(...fieldsOf(await project.json(...args)).map(field => `${label} ${field}\n`))
  }
  return [...new Set(lines)].sort().join('')
}

const TEAM = {
  agents: { dev: { ...AGENTS.dev, skills: ['money'], model: 'fast' } },
  humans: { owner: { role: 'Product owner', github: 'owner' } },
  routing: { rules: [{ id: 'totals', pattern: 'total', labels: ['bug'], paths: ['src/**'], agents: ['dev'] }] },
  skills: { money: { description: 'Amounts', content: 'Use cents.', triggers: ['total'] } },
  ceremonies: { retro: { kind: 'retrospective', schedule: 'weekly' } },
}

test('commands on the config and memory', async () => {
  const project = repo({
    'squad.config.ts': config(JSON.stringify({ ...TEAM, memory: { nap: { decisionsBytes: 0 } } })),
    'broken.ts': config(`{ agents: { dev: { rol: 'Developer' } } }`),
    '.squad/decisions.md': '# Decisions\n\n### 2020-01-01: Floats\nOld.\n',
    '.squad/decisions/inbox/note.md': '### 2020-01-02: Totals round up\nAlways.\n',
  })
  const fields = await fieldsFrom(
    project,
    ['build'],
    ['build', '--config', 'broken.ts'],
    ['inspect'],
    ['cast'],
    ['route', 'The total is off'],
    ['decide', 'Use cents', '--by', 'dev', '--replaces', 'Floats'],
    ['context', 'dev', 'The total is off'],
    ['recall', 'old floats'],
    ['nap'],
    ['doctor'],
    ['ceremony', 'list'],
    ['export'],
    ['import', 'squad-export.json', '--force'],
  )
  // Whether a check has a fix depends on what this machine has installed.
  await expect(fields.replace(/^doctor \.checks\[\]\.fix.*\n/m, '')).toMatchFileSnapshot('json/config.txt')
})

test('commands that set up a team', async () => {
  const fields = (await fieldsFrom(repo(), ['init'])) + (await fieldsFrom(repo(markdownTeam()), ['migrate']))
  await expect(fields).toMatchFileSnapshot('json/setup.txt')
})

test('commands that start agents', async () => {
  const agent = `
    if (task === 'work') write('fix-' + issue + '.txt', 'Fixed.')
    reply({ outcome: task === 'work' ? 'done' : 'approved', summary: 'Done.', actions: [{ title: 'Add a test', owner: 'qa', detail: 'For totals.' }] })`
  const hub = await onGitHub(agent, { run: { reviewer: 'lead' }, ceremonies: { retro: { participants: ['dev'] } } })
  for (const title of ['One', 'Two']) await hub.file(title)
  const fields = await fieldsFrom(
    hub.project,
    ['run', 'Fix the total'],
    ['sessions', 'show'],
    ['sessions'],
    ['run', '--issue', '1'],
    ['watch', '--dry-run'],
    ['watch', '--plan', '--dry-run'],
    ['watch', '--once'],
    ['watch', '--health'],
    ['ceremony', 'run', 'retro', '--dry-run'],
    ['ceremony', 'run', 'retro'],
  )
  await expect(fields).toMatchFileSnapshot('json/agents.txt')
})
