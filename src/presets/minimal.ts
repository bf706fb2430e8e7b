import { definePreset } from '../config/define'
import { DEVELOPER } from './charters'
import { lead } from './common'

/** One agent who builds, and one who plans and reviews. */
export default definePreset({
  agents: {
    lead,
    dev: {
      role: 'Developer',
      description: 'Implements features and fixes, with their tests and docs.',
      charter: DEVELOPER,
    },
  },
  routing: {
    rules: [
      { id: 'design', pattern: 'architecture|design review|code review|roadmap|scope|proposal|rfc', agents: ['lead'] },
      { id: 'typos', pattern: 'typo|spelling', agents: ['dev'], priority: 50, tier: 'lightweight' },
    ],
    defaultAgent: 'dev',
  },
})
