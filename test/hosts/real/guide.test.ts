import { expect, test } from 'vitest'
import { report } from '../../support/copilot'
import { follow, INVOICES } from '../../support/guide'
import { hasHosts, scriptHosts, shell } from '../../support/hosts'
import { repo } from '../../support/repo'

test.runIf(hasHosts)('the guide to Claude Code and Codex', async () => {
  const project = repo(INVOICES)
  const model = await scriptHosts(project, request => {
    if (request.text.includes('# Review')) return report({ outcome: 'approved', summary: 'It rounds once.' })
    return request.results.length > 0
      ? report({ outcome: 'done', summary: 'Totals now round to the nearest cent.' })
      : shell(request, `echo 'export const total = (cents, tax) => Math.round(cents * (1 + tax))' > total.js`)
  })
  await follow('claude-and-codex', project)
  expect([...new Set(model.requests.map(({ api }) => api))]).toEqual(['messages', 'responses'])
})
