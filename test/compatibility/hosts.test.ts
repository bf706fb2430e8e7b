import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { config, repo } from '../support/repo'

test("a stored manifest still tells which entries of the user's JSON are build's", async () => {
  const project = repo({
    'squad.config.ts': config(`{ agents: { dev: { role: 'Developer' } } }`),
    '.squad/manifest.json': readFileSync(join(import.meta.dirname, 'stored/manifest-entries-1.json')),
    '.mcp.json': '{ "mine": 1, "mcpServers": { "db": { "command": "db", "args": [] } } }',
  })
  expect((await project.squad('build')).code).toBe(0)
  expect(project.read('.mcp.json')).toBe('{ "mine": 1, "mcpServers": {} }')
})
