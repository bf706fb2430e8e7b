import { either, filledList, line, object, refine, text, wholeNumber, type Check } from '../checks'
import { fill, type Filled } from '../context'

export interface ActionsConfig {
  /** The runner's label, or labels. @default 'ubuntu-latest' */
  runsOn?: string | readonly string[]
  /** How many issues at once, in one workflow run. @default `watch.maxConcurrent` */
  maxParallel?: number
  /** A shell command that puts `squad` on PATH or in `node_modules/.bin`. @default 'npm ci' */
  install?: string
  /** The name of a secret with a token for pushes and pull requests, so that they start CI. @default `GITHUB_TOKEN` */
  tokenSecret?: string
}

/** Not an install by name: squadkit is not on npm, and anyone could publish under that name. */
export const DEFAULT_INSTALL = 'npm ci'

const DEFAULTS = { runsOn: 'ubuntu-latest', install: DEFAULT_INSTALL } satisfies ActionsConfig

export type ActionsSettings = Filled<ActionsConfig, typeof DEFAULTS> & { maxParallel: number }

export const actionsSchema = object<ActionsConfig>({
  runsOn: either(Array.isArray, filledList(inWorkflow(line), 'Leave it out for "ubuntu-latest".'), inWorkflow(line)),
  maxParallel: wholeNumber(1),
  install: inWorkflow(text),
  tokenSecret: refine(line, name =>
    /^(?!github_|gh[pousr]_)[a-z_]\w*$/i.test(name)
      ? undefined
      : ['is not the name of a secret.', 'Give a name such as "SQUAD_TOKEN", never the token itself.'],
  ),
})

/** In a workflow, `${{ }}` is code. */
export function inWorkflow(schema: Check<string>): Check<string> {
  const refusal = ['holds "${{", which a workflow would evaluate.', 'Use an environment variable.'] as const
  return refine(schema, value => (value.includes('${{') ? refusal : undefined))
}

export function resolveActions(config: ActionsConfig | true, maxConcurrent: number): ActionsSettings {
  const actions = fill(config === true ? undefined : config, { ...DEFAULTS, maxParallel: maxConcurrent })
  return { ...actions, install: actions.install.trim() }
}
