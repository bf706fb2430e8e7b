export interface TeamSize {
  agents: number
  rules: number
}

export const SMALL: TeamSize = { agents: 20, rules: 20 }
export const LARGE: TeamSize = { agents: 200, rules: 2000 }

/** `mark` ends up in the charter of `dev0`, which shows that a build evaluated this very text. */
export function ownConfig({ agents, rules }: TeamSize, mark: string = ''): string {
  return `import { defineSquad } from 'squadkit'

export default defineSquad({
  team: { name: 'Bench', description: 'A team to measure.' },
  agents: {
${lines(agents, index => `    dev${index}: { ${agentFields(index, mark)} },`)}
  },
  routing: {
    rules: [
${lines(rules, index => `      { pattern: 'topic${index}|subject${index}', agents: ['dev${index % agents}'] },`)}
    ],
  },
})
`
}

/** The same team, as the original Squad wants it. */
export function peerConfig({ agents, rules }: TeamSize, mark: string = ''): string {
  return `import { defineAgent, defineRouting, defineSquad, defineTeam } from '@bradygaster/squad-sdk'

export default defineSquad({
  version: '1.0.0',
  team: defineTeam({ name: 'Bench', description: 'A team to measure.', members: [${Array.from({ length: agents }, (_, index) => `'dev${index}'`).join(', ')}] }),
  agents: [
${lines(agents, index => `    defineAgent({ name: 'dev${index}', ${agentFields(index, mark)} }),`)}
  ],
  routing: defineRouting({
    rules: [
${lines(rules, index => `      { pattern: 'topic${index}|subject${index}', agents: ['@dev${index % agents}'] },`)}
    ],
  }),
})
`
}

function agentFields(index: number, mark: string): string {
  return `role: 'Engineer ${index}', description: 'Looks after part ${index} of the product.${index === 0 ? mark : ''}'`
}

function lines(length: number, line: (index: number) => string): string {
  return Array.from({ length }, (_, index) => line(index)).join('\n')
}
