import { definePreset } from 'squadkit'

export default function secure({ sensitivePaths = [] } = {}) {
  return definePreset({
    root: import.meta.url,
    extends: ['squadkit/presets/minimal'],
    team: { projectContext: 'At Example, no change may log a secret or personal data.' },
    agents: {
      security: {
        role: 'Security reviewer',
        description: 'Looks for ways to abuse a change. Reads code, and never edits it.',
        charter: './charters/security.md',
        tools: ['read', 'search'],
        skills: ['threat-check'],
      },
    },
    skills: {
      'threat-check': {
        description: 'Questions to ask of any change that handles input, money or identity',
        triggers: ['security', 'token', 'password', 'permission'],
        content: './skills/threat-check.md',
      },
    },
    routing: {
      rules: [
        {
          id: 'security',
          pattern: 'security|vulnerability|token|password',
          paths: sensitivePaths,
          agents: ['dev', 'security'],
          priority: 10,
          tier: 'full',
        },
      ],
    },
    hooks: { blockedCommands: ['npm publish'] },
    locked: ['routing.rules.security', 'agents.security.tools', 'hooks.blockedCommands'],
  })
}
