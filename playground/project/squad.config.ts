import { defineSquad } from 'squadkit'
import secure from '../preset/index.js'

export default defineSquad({
  extends: [secure({ sensitivePaths: ['src/payments/**'] })],
  team: {
    name: 'Ledger',
    description: 'A small invoicing library.',
    projectContext: 'Plain JavaScript with no dependencies. Money is in cents. Run the tests with `node --test`.',
  },
  agents: {
    dev: { owns: ['src/**'] },
    qa: { role: 'Tester', charter: './squad/charters/qa.md', owns: ['test/**'] },
  },
  humans: {
    owner: { role: 'Product owner' },
  },
  routing: {
    rules: [
      { pattern: 'flaky|coverage', labels: ['tests'], agents: ['qa'] },
      { pattern: 'pricing', agents: ['owner'] },
    ],
    examples: {
      'Totals are a cent off after rounding': 'dev',
      'The invoice test is flaky': 'qa',
    },
  },
  casting: { allowlistUniverses: ['Alien'] },
  skills: {
    money: {
      description: 'Arithmetic on amounts of money',
      triggers: ['rounding', 'total', 'tax'],
      content: './squad/skills/money.md',
    },
  },
  run: { verify: 'node --test', reviewer: 'lead' },
  watch: { repo: 'owner/repo', quietPeriod: 0 },
  ceremonies: {
    retro: { kind: 'retrospective', facilitator: 'lead', participants: 'all-involved' },
  },
})
