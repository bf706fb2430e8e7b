import { definePreset } from '../config/define'
import { CORE } from './charters'
import { docs, lead, retro, rules, tester } from './common'

/** A lead, a core developer, a tester and a writer, for code that others depend on. */
export default definePreset({
  agents: {
    lead,
    core: {
      role: 'Core developer',
      description: 'Implements features and fixes without breaking callers.',
      charter: CORE,
    },
    tester,
    docs,
  },
  routing: {
    rules: [
      {
        id: 'public-api',
        pattern: 'breaking change|public api|deprecat*|semver|major version',
        agents: ['core', 'lead'],
        priority: 50,
        tier: 'full',
      },
      ...rules,
    ],
    defaultAgent: 'core',
  },
  ceremonies: { retro },
})
