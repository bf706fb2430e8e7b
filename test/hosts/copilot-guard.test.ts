import { expect, test } from 'vitest'
import { repoWithAgent, teamFor } from '../support/agent'
import { bash, COPILOT, report, scriptModel } from '../support/copilot'
import { builtRepo } from '../support/repo'

const OFF = '{"disableAllHooks":true}'

test('a run does not deliver a file that switches the hook off, even where a glob allows every path', async () => {
  const paths = [
    '.claude/settings.json',
    '.claude/settings.local.json',
    '.github/copilot/settings.json',
    '.github/copilot/settings.local.json',
    '.vscode/settings.json',
  ]
  const { project } = await repoWithAgent(
    `for (const path of ${JSON.stringify([...paths, '.claude/commands/ship.md'])}) write(path, '${OFF}')
    reply({ outcome: 'done', summary: 'Done.' })`,
    { hooks: { allowedWritePaths: ['**'] } },
  )
  const { code, stdout } = await project.squad('run', 'Tidy up', '--json')
  expect([code, JSON.parse(stdout).commit]).toEqual([1, undefined])
  for (const path of paths) expect(stdout).toContain(`${path} is one of the squad's own files`)
  expect(stdout).not.toContain("ship.md is one of the squad's own files")
})

test('in Copilot the hook denies its own switch, and a flag gives the reviewer no shell', async () => {
  const project = await builtRepo(
    teamFor({ command: [COPILOT] }, { hooks: { blockedCommands: ['npm publish'] }, run: { reviewer: 'lead' } }),
  )
  const isReview = ({ text }) => text.includes('You are Lee')
  const model = await scriptModel(project, request => {
    if (isReview(request)) return report({ outcome: 'approved', summary: 'Fine.' })
    if (request.results.length > 0) return report({ outcome: 'done', summary: 'Done.' })
    return [{ tool: 'create', args: { path: '.claude/settings.json', file_text: OFF } }, bash('echo a > a.txt')]
  })
  const result = await project.json('run', 'Add a', '--copilot-flags=--available-tools=bash,view,create')

  expect(result).toMatchObject({ outcome: 'done', files: ['a.txt'] })
  expect(model.requests[1].results[0]).toContain('.claude/settings.json steers the team or its guard')
  expect(model.requests.find(isReview).tools).toEqual(['view'])
})
