import { holdsSecret } from '../../text'
import {
  anyText,
  either,
  filledList,
  flag,
  line,
  list,
  object,
  record,
  refine,
  satisfying,
  text,
  wholeNumber,
  type Check,
} from '../checks'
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
  /** Variables for every job, such as `NPM_TOKEN: '${{ secrets.NPM_TOKEN }}'`. Agents see them too. @default {} */
  env?: Variables
  /** Steps for every job, as a workflow writes them. They run after the checkout and before `install`. @default [] */
  steps?: readonly WorkflowStep[]
}

type Variables = Readonly<Record<string, string | number | boolean>>

/** The keys are GitHub's. */
interface WorkflowStep {
  /** What the log calls the step. @default its action or command */
  name?: string
  /** What later steps call it. @default none */
  id?: string
  /** A condition for running it. @default always */
  if?: string
  /** The action to run. Required, unless there is a `run`. */
  uses?: string
  /** The action's inputs. @default {} */
  with?: Variables
  /** A shell command. Required, unless there is a `uses`. */
  run?: string
  /** The shell for `run`. @default the runner's */
  shell?: string
  /** The folder for `run`. @default the top of the checkout */
  'working-directory'?: string
  /** Variables for this step. @default {} */
  env?: Variables
  /** The job goes on if the step fails. @default false */
  'continue-on-error'?: boolean
  /** The longest that the step may take. @default the job's limit */
  'timeout-minutes'?: number
}

/** Not an install by name: squadkit is not on npm, and anyone could publish under that name. */
export const DEFAULT_INSTALL = 'npm ci'

export const DEFAULT_RUNNER = 'ubuntu-latest'

const DEFAULTS = { runsOn: DEFAULT_RUNNER, install: DEFAULT_INSTALL } satisfies ActionsConfig

export type ActionsSettings = Filled<ActionsConfig, typeof DEFAULTS> & { maxParallel: number }

/** The jobs set these themselves. */
const OWN_VARIABLES = /^(?:ISSUE|GH_TOKEN|COPILOT_GITHUB_TOKEN|GIT_CONFIG_(?:COUNT|KEY_0|VALUE_0))$/i

/** Text in which the user means `${{ }}` as code. */
const withExpressions = refine(anyText, value => {
  if (holdsSecret(value.replace(/\$\{\{.*?\}\}/gs, '')))
    return [
      'holds a secret, which would be committed.',
      "Refer to it in plain quotes, as in '${{ secrets.NPM_TOKEN }}'.",
    ]
  const expressions = value
    .split('${{')
    .slice(1)
    .map(rest => rest.split('}}'))
  if (expressions.some(parts => parts.length < 2)) return ['has a "${{" that is never closed.', 'End it with "}}".']
  return expressions.some(([code = '']) =>
    /(?<![\w.'/-])github(?!\.\w)(?![\w.-])|\bgithub\.(?:event\b(?!\.repository\.)|head_ref)/i.test(code),
  )
    ? ['reads the event, whose text anyone can write.', 'Leave that expression out.']
    : undefined
})

const variables: Check<Variables> = record(
  either(
    input => typeof input === 'string',
    withExpressions,
    satisfying<number | boolean>(
      'text, a number, true or false',
      input => typeof input === 'boolean' || Number.isFinite(input),
    ),
  ),
)

const envSchema = refine(variables, env => {
  const name = Object.keys(env).find(key => !/^[a-z_][\w-]*$/i.test(key) || OWN_VARIABLES.test(key))
  const hint = 'Choose another name. For the token of pushes and pull requests, set `tokenSecret`.'
  if (name !== undefined) return [`cannot set "${name}".`, hint]
  return Object.values(env).some(value =>
    /\$\{\{[^}]*(?<![\w.])(?:runner|steps|matrix|needs|job|env)\./.test(String(value)),
  )
    ? ['can refer only to secrets, vars and github.', 'Have a step write it to $GITHUB_ENV.']
    : undefined
})

const stepSchema = refine(
  object<WorkflowStep>({
    name: withExpressions,
    id: refine(line, id =>
      /^(?!plan$)[a-z_][\w-]*$/i.test(id) ? undefined : ['cannot be the id of a step.', 'Choose another.'],
    ),
    if: line,
    uses: inWorkflow(line),
    with: variables,
    run: withExpressions,
    shell: inWorkflow(line),
    'working-directory': withExpressions,
    env: variables,
    'continue-on-error': flag,
    'timeout-minutes': wholeNumber(1),
  }),
  step => {
    if (!step.uses === !step.run) return ['needs either `uses` or `run`.', 'Give one of the two.']
    const stray = (step.run ? (['with'] as const) : (['shell', 'working-directory'] as const)).find(key => step[key])
    return stray && [`cannot have \`${stray}\` beside \`${step.run ? 'run' : 'uses'}\`.`, 'Remove it.']
  },
)

export const actionsSchema = object<ActionsConfig>({
  runsOn: either(Array.isArray, filledList(inWorkflow(line), 'Leave it out for "ubuntu-latest".'), inWorkflow(line)),
  maxParallel: wholeNumber(1),
  install: inWorkflow(text),
  tokenSecret: refine(line, name =>
    /^(?!github_|gh[pousr]_)[a-z_]\w*$/i.test(name)
      ? undefined
      : ['is not the name of a secret.', 'Give a name such as "SQUAD_TOKEN", never the token itself.'],
  ),
  env: envSchema,
  steps: list(stepSchema),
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
