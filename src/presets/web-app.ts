import { definePreset } from '../config/define'
import { BACKEND, FRONTEND } from './charters'
import { docs, lead, retro, rules, tester } from './common'

/** A lead, a frontend and a backend developer, a tester and a writer. */
export default definePreset({
  agents: {
    lead,
    frontend: { role: 'Frontend developer', description: 'Builds pages, components and styles.', charter: FRONTEND },
    backend: { role: 'Backend developer', description: 'Builds APIs, jobs and the data layer.', charter: BACKEND },
    tester,
    docs,
  },
  routing: {
    rules: [
      {
        id: 'security',
        pattern: 'security|vulnerability|xss|csrf|injection|cve',
        agents: ['backend', 'lead'],
        priority: 50,
        tier: 'full',
      },
      ...rules,
      {
        id: 'backend',
        pattern: 'api|endpoint|server|backend|database|sql|migration|queue|webhook|auth|authentication|oauth',
        agents: ['backend'],
      },
      {
        id: 'frontend',
        pattern: 'ui|frontend|page|component|css|layout|form|button|modal|dark mode|responsive|accessibility|a11y',
        agents: ['frontend'],
      },
    ],
    defaultAgent: 'lead',
  },
  ceremonies: { retro },
})
