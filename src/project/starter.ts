import type { LayerConfig } from '../config/schema'
import { MAIN_FORGE } from '../forges/list'
import { BUILT_IN_PRESETS } from '../presets/built-in'
import { clip, oneLine, own, quote, unique } from '../text'
import type { Survey } from './survey'

/** The text of a first `squad.config.ts`. `names` has the members that need another name in the host. */
export function starterConfig(
  survey: Survey,
  bestFit: boolean,
  names: ReadonlyMap<string, string> = new Map(),
  notes: readonly string[] = [],
): string {
  const builtIn = own<unknown>(BUILT_IN_PRESETS, survey.preset) as LayerConfig | undefined
  const variable = survey.preset.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase())
  const ids = Object.keys(builtIn?.agents ?? {})
  const stack = survey.stack.length > 0 && `Stack: ${survey.stack.join(', ')}.`
  const tests = survey.testCommand && `Run the tests with \`${survey.testCommand}\`.`
  const context = [stack, tests].filter(Boolean).join(' ')
  const manager = /^(?:npm|pnpm|yarn|bun)\b/.exec(survey.testCommand ?? '')?.[0]
  const verify = `verify: ${quote(survey.testCommand ?? 'make test')}`
  const gates = [manager && `setup: '${manager} install'`, verify, ids.includes('lead') && "reviewer: 'lead'"]

  const lines = [
    "import { defineSquad } from 'squadkit'",
    builtIn && `import ${variable} from 'squadkit/presets/${survey.preset}'`,
    '',
    'export default defineSquad({',
    builtIn && `  // Brings ${ids.join(', ')}. \`squad inspect\` shows all that it sets.`,
    `  extends: [${builtIn ? variable : quote(survey.preset)}],`,
    '  team: {',
    `    name: ${quote(clip(survey.name, 100))},`,
    survey.description && `    description: ${quote(survey.description)},`,
    context
      ? `    projectContext: ${quote(context)},`
      : "    // projectContext: 'What every agent should know: the stack, the commands, the house rules.',",
    '  },',
    '  agents: {',
    ...unique([...ids, ...names.keys()]).map(id =>
      override(id, (builtIn && own(survey.owns, id)) ?? [], names.get(id)),
    ),
    ...notes.map(note => `    // ${oneLine(note)}`),
    '    // Add an agent, change one field of an inherited one, or drop one with `false`:',
    `    // ops: { role: 'DevOps', charter: 'Keep the pipeline fast and green.', owns: ['${MAIN_FORGE.folder}/**'] },`,
    '  },',
    '  routing: {',
    '    rules: [',
    "      // { pattern: 'deploy|docker|pipeline', agents: ['ops'] },",
    '    ],',
    bestFit && '    // What no rule matches goes to the member whose description and record fit it best.',
    bestFit && "    fallback: 'best-fit',",
    '  },',
    '  // What `squad run` and `squad watch` do in a fresh worktree, before they deliver work:',
    `  // run: { ${gates.filter(Boolean).join(', ')} },`,
    '})',
    '',
  ]
  return lines.filter(line => typeof line === 'string').join('\n')
}

function override(id: string, owns: string[], name: string | undefined): string | undefined {
  const fields = [
    owns.length > 0 && `owns: [${owns.map(quote).join(', ')}]`,
    name && `copilotName: ${quote(name)}`,
  ].filter(Boolean)
  return fields.length > 0 ? `    ${/^[a-z]\w*$/i.test(id) ? id : quote(id)}: { ${fields.join(', ')} },` : undefined
}
