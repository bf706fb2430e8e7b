import { defineSquad } from 'squadkit'
import library from 'squadkit/presets/library'

export default defineSquad({
  extends: [library],
  team: {
    name: 'squadkit',
    description: 'Compiles a typed config into a team of GitHub Copilot agents, and runs that team.',
    projectContext: `
      Strict TypeScript on Node 20. \`docs/architecture.md\` says where code goes. \`.ci/run\` is the whole check.

      People leave this tool running on their repositories. It must never lose their work, waste their tokens or
      claim a success that it did not have.

      - Exports, config keys, flags, JSON output and stored formats are kept for good. Add them sparingly.
      - An error names the cause and the fix.
      - Tests use real git, files and processes, and reach only loopback.
    `,
  },
  agents: {
    core: { owns: ['src/**'] },
    prompts: {
      role: 'Prompt editor',
      description: 'Edits the text that agents read: generated prompts, briefs and preset charters.',
      charter: 'Users pay for each sentence on every turn. Keep one only if a model would act differently without it.',
    },
    tester: { owns: ['test/**'] },
    docs: { owns: ['docs/**', 'README.md'] },
  },
  routing: {
    rules: [{ pattern: 'prompt|charter', paths: ['src/**/prompts.ts', 'src/presets/**'], agents: ['prompts'] }],
    examples: {
      'build overwrites an edited file': 'core',
      'The coordinator prompt repeats itself': 'prompts',
      'The watch test is flaky': 'tester',
    },
  },
  casting: { allowlistUniverses: ['Firefly'] },
})
