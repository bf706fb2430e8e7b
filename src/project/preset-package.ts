import { formatJson } from '../text'

/** The files of a new preset package. `squadkit` is the dependency's value: where npm is to get it. */
export function presetPackage(name: string, squadkit: string): Record<string, string> {
  return {
    'package.json': formatJson({
      name,
      version: '0.1.0',
      description: 'A squadkit preset',
      keywords: ['squadkit-preset'],
      type: 'module',
      exports: { '.': { types: './index.d.ts', default: './index.js' } },
      files: ['index.js', 'index.d.ts', 'charters', 'skills'],
      scripts: { build: 'tsc', test: 'node --test', prepack: 'npm run build' },
      peerDependencies: { squadkit: '*' },
      peerDependenciesMeta: { squadkit: { optional: true } },
      devDependencies: { squadkit, typescript: '~5.9' },
    }),
    'tsconfig.json': formatJson({
      compilerOptions: {
        module: 'nodenext',
        strict: true,
        checkJs: true,
        declaration: true,
        emitDeclarationOnly: true,
        skipLibCheck: true,
        types: [],
      },
      files: ['index.js'],
    }),
    '.gitignore': 'node_modules/\nindex.d.ts\n*.tgz\n',
    'index.js': SOURCE,
    'charters/reviewer.md': CHARTER,
    'skills/review-checklist/SKILL.md': SKILL,
    'test/preset.test.js': testOf(name),
    'README.md': readme(name),
  }
}

const SOURCE = `import { definePreset } from 'squadkit'

/**
 * @typedef {object} Options
 * @property {readonly string[]} [sensitivePaths] Globs. A change under one is also reviewed by the reviewer.
 */

/** @param {Options} [options] */
export default function preset({ sensitivePaths = [] } = {}) {
  return definePreset({
    root: import.meta.url,
    agents: {
      dev: { role: 'Developer', description: 'Implements features and fixes, with their tests.' },
      reviewer: {
        role: 'Reviewer',
        description: 'Reads changes for faults and risks, and never edits them.',
        charter: './charters/reviewer.md',
        tools: ['read', 'search'],
        skills: ['review-checklist'],
      },
    },
    skills: { 'review-checklist': { content: './skills/review-checklist/SKILL.md' } },
    routing: {
      rules: [
        {
          id: 'sensitive',
          pattern: 'security|password|permission',
          paths: sensitivePaths,
          agents: ['dev', 'reviewer'],
          priority: 10,
          tier: 'full',
        },
      ],
      defaultAgent: 'dev',
      examples: { 'Passwords end up in the log': 'dev' },
    },
    // Whoever extends this preset can add paths to the rule, but cannot weaken it.
    locked: ['routing.rules.sensitive'],
  })
}
`

const CHARTER = `Read the whole change before you judge it, and the code that calls it.

- Reject a change only for a fault that you can name, with the file and the case in which it shows.
- Leave matters of taste alone.
`

const SKILL = `---
description: What to ask of a change before it is approved
---

1. Does it do what the task asks, and nothing else?
2. Would a test fail if it were undone?
3. What happens with input that is empty, huge or hostile?
4. Could it log, commit or send a secret?
`

function testOf(name: string): string {
  return `import assert from 'node:assert/strict'
import { test } from 'node:test'
import { resolve, route } from 'squadkit/api'
import preset from '${name}'

test('the preset is valid, and its routing examples hold', async () => {
  await resolve(preset())
})

test('work under a sensitive path goes to the reviewer too', async () => {
  const squad = await resolve({ extends: [preset({ sensitivePaths: ['billing/**'] })] })
  assert.deepEqual(route(squad, { title: 'Round the totals in billing/sum.js' }).agents, ['dev', 'reviewer'])
  assert.deepEqual(route(squad, { title: 'Round the totals in cart/sum.js' }).agents, ['dev'])
})

test('a project cannot switch off the locked rule', async () => {
  const routing = { rules: [{ id: 'sensitive', enabled: false }] }
  await assert.rejects(resolve({ extends: [preset], routing }), /locks routing\\.rules\\.sensitive/)
})
`
}

function readme(name: string): string {
  return `# ${name}

A squadkit preset: a developer, and a reviewer who has to approve sensitive changes.

## Use it

Install the package as a dev dependency, extend it in \`squad.config.ts\`, and run \`squad build\`.

\`\`\`ts
import { defineSquad } from 'squadkit'
import preset from '${name}'

export default defineSquad({ extends: [preset({ sensitivePaths: ['src/auth/**'] })] })
\`\`\`

After an upgrade, \`squad diff\` shows what it changes.

## Change it

The preset is \`index.js\`. Its types are in the comments there.

\`\`\`sh
npm install
npm test
npm run build   # checks the types, and writes index.d.ts
npm pack        # or npm publish
\`\`\`

The dev dependency on squadkit points to the copy that wrote this package. Before others work on the package, point it to a
tarball or git URL that they can reach.
`
}
