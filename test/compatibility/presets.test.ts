import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { config, repo } from '../support/repo'

test('a stored record of presets opens whole', async () => {
  const project = repo({
    'squad.config.ts': config(`{ extends: ['team'] }`),
    '.squad/presets.yml': readFileSync(join(import.meta.dirname, 'stored/presets-1.yml')),
  })
  project.commit()
  project.write('squad.config.ts', config(`{ extends: ['squadkit/presets/minimal'] }`))
  expect((await project.json('diff')).changes).toMatchObject([
    { key: 'run.setup', from: 'npm ci', to: null, source: 'team', kind: 'commands' },
    { key: 'locked', from: ['routing.rules.auth'], source: 'org' },
    { key: 'routing.rules.auth', from: { pattern: '/tokens?/i', paths: ['auth/**', 'pay/**'], tier: 'full' } },
    { key: 'team.projectContext', from: 'One.\nTwo.\n\nThree.' },
  ])
})
