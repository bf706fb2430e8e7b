import yaml from 'js-yaml'
import { notice } from '../../compile/notice'
import type { ActionsSettings } from '../../config/sections/actions'
import { hostsOnActions } from '../../hosts/choice'
import {
  ISSUE_BRANCH_PREFIX,
  scheduledCeremonies,
  toCron,
  workers,
  type Ceremony,
  type CompiledFile,
  type Squad,
} from '../../model'
import { MINUTE, unique, type Data } from '../../text'

/** For installing, and for delivering once a run's own time is up. */
const SPARE_MINUTES = 15
const LONGEST_HOSTED_JOB = 360

/** How our own jobs are told from a repository's checks. */
export const JOB_NAME_PREFIX = 'Squad: '

/** By commit, since a tag can be moved to other code, which would run with the job's token. */
const PINS = {
  'actions/checkout': { commit: 'fbc6f3992d24b796d5a048ff273f7fcc4a7b6c09', version: 'v5.1.0' },
  'actions/setup-node': { commit: 'a0853c24544627f65ddf259abe73b1d18a591444', version: 'v5.0.0' },
}

/**
 * The checkout keeps no credentials, and a worktree at another commit may need more LFS files. This gives git the
 * job's token wherever GH_TOKEN is set, which it is not for agents, `setup` and `verify`.
 */
const GIT_SIGN_IN = {
  GIT_CONFIG_COUNT: '1',
  GIT_CONFIG_KEY_0: `credential.${expression('github.server_url')}.helper`,
  GIT_CONFIG_VALUE_0: String.raw`!f() { test -z "$GH_TOKEN" || printf 'username=x-access-token\npassword=%s\n' "$GH_TOKEN"; }; f`,
}

const INSTALL_BUBBLEWRAP = 'command -v bwrap || (sudo apt-get update && sudo apt-get install --yes bubblewrap)'

/** Ubuntu forbids them. A runner of the user's own outlives the job, so that is left as it is. */
const ALLOW_NAMESPACES = {
  name: 'Allow sandboxes',
  if: "runner.environment == 'github-hosted' && runner.os == 'Linux'",
  run: 'sudo sysctl --ignore kernel.apparmor_restrict_unprivileged_userns=0',
}

const READS_CHECKS = { checks: 'read', statuses: 'read' }

export function compileWorkflows(squad: Squad): CompiledFile[] {
  const { actions } = squad.watch
  if (!actions) return []
  const scheduled = scheduledCeremonies(squad)
  const file = (name: string, { jobs, ...workflow }: Data): CompiledFile => ({
    path: `.github/workflows/${name}.yml`,
    kind: 'generated',
    keys: 'watch.actions',
    content: `# ${notice(squad)}\n${toYaml({ ...workflow, env: actions.env, jobs })}`,
  })
  return [
    file('squad', issuesWorkflow(squad, actions)),
    ...(scheduled.length > 0 ? [file('squad-ceremonies', ceremoniesWorkflow(squad, actions, scheduled))] : []),
  ]
}

/** The comment beside a pin is how people and Dependabot know its version. */
function toYaml(workflow: Data): string {
  return Object.entries(PINS).reduce(
    (text, [name, { commit, version }]) =>
      text.replaceAll(`- uses: ${name}@${commit}\n`, `- uses: ${name}@${commit} # ${version}\n`),
    yaml.dump(workflow, { lineWidth: -1, noRefs: true, skipInvalid: true, noCompatMode: true }),
  )
}

function pinned(name: keyof typeof PINS): string {
  return `${name}@${PINS[name].commit}`
}

function issuesWorkflow(squad: Squad, actions: ActionsSettings): Data {
  const { schedule, timezone, labels } = squad.watch
  return {
    name: 'Squad',
    on: {
      issues: { types: ['labeled', 'unlabeled', 'unassigned', 'reopened', 'closed'] },
      pull_request_review: { types: ['submitted'] },
      // `check_suite` and `status` report other CI systems, and are not sent for Actions' own checks.
      check_suite: { types: ['completed'] },
      status: null,
      workflow_run: { workflows: ['**'], types: ['completed'], branches: [`${ISSUE_BRANCH_PREFIX}*`] },
      workflow_dispatch: {},
      schedule: schedule && [cronEntry(schedule, timezone)],
    },
    permissions: {},
    jobs: {
      plan: {
        name: `${JOB_NAME_PREFIX}plan`,
        if: worthPlanning(labels),
        'runs-on': actions.runsOn,
        'timeout-minutes': 2 * SPARE_MINUTES,
        concurrency: { group: 'squad-plan' },
        permissions: { contents: 'read', issues: 'write', 'pull-requests': 'read', ...READS_CHECKS },
        outputs: { issues: expression('steps.plan.outputs.issues') },
        steps: [
          ...setupSteps(actions),
          {
            id: 'plan',
            name: 'Triage and plan',
            env: { GH_TOKEN: expression('github.token') },
            run: `issues=$(squad watch --plan${configFlag(squad)})\necho "issues=$issues" >> "$GITHUB_OUTPUT"\n`,
          },
        ],
      },
      work: {
        name: `${JOB_NAME_PREFIX}issue ${expression('matrix.issue')}`,
        needs: 'plan',
        if: "needs.plan.outputs.issues != '[]'",
        'runs-on': actions.runsOn,
        // A second run's time is for a review that comes meanwhile, or a ceremony that the first triggers.
        'timeout-minutes': minutesFor(squad, 2),
        strategy: {
          'fail-fast': false,
          'max-parallel': actions.maxParallel,
          matrix: { issue: expression('fromJSON(needs.plan.outputs.issues)') },
        },
        concurrency: { group: `squad-issue-${expression('matrix.issue')}` },
        permissions: {
          contents: 'write',
          issues: 'write',
          'pull-requests': 'write',
          ...READS_CHECKS,
          actions: 'read',
          ...ofHosts(squad, 'permissions'),
        },
        steps: [
          ...setupSteps(actions, squad),
          {
            name: 'Work on the issue',
            env: { ISSUE: expression('matrix.issue'), ...tokens(squad, actions) },
            run: `squad run --issue "$ISSUE" --unattended${configFlag(squad)}`,
          },
        ],
      },
    },
  }
}

function ceremoniesWorkflow(squad: Squad, actions: ActionsSettings, ceremonies: readonly Ceremony[]): Data {
  const entries = unique(
    ceremonies.map(({ schedule = '', timezone }) => JSON.stringify(cronEntry(schedule, timezone))),
  ).map((entry): unknown => JSON.parse(entry))
  const turns = Math.ceil(workers(squad).length / squad.watch.maxConcurrent) + 1
  const job = ({ id, schedule = '', publish }: Ceremony): Data => ({
    name: `${JOB_NAME_PREFIX}${id}`,
    if: `github.event.schedule == ${literal(toCron(schedule))}`,
    'runs-on': actions.runsOn,
    'timeout-minutes': minutesFor(squad, turns),
    concurrency: { group: `squad-ceremony-${id}` },
    permissions: {
      contents: 'write',
      issues: publish ? 'write' : 'read',
      'pull-requests': 'write',
      ...ofHosts(squad, 'permissions'),
    },
    steps: [
      ...setupSteps(actions, squad),
      {
        name: 'Hold the ceremony',
        env: tokens(squad, actions),
        run: `squad ceremony run ${id} --unattended${configFlag(squad)} >> "$GITHUB_STEP_SUMMARY"`,
      },
    ],
  })
  const jobs = Object.fromEntries(ceremonies.map(ceremony => [`hold-${ceremony.id}`, job(ceremony)]))
  return { name: 'Squad ceremonies', on: { schedule: entries }, permissions: {}, jobs }
}

/** A job that is skipped is not billed. Events about a fork's branch, or about other people's work, start none. */
function worthPlanning(labels: readonly string[]): string {
  const isOurs = (branch: string): string => `startsWith(github.event.${branch}, ${literal(ISSUE_BRANCH_PREFIX)})`
  const hasFailed = (subject: string): string =>
    `(github.event.${subject}.conclusion == 'failure' || github.event.${subject}.conclusion == 'timed_out')`
  return [
    "github.event_name == 'workflow_dispatch'",
    "github.event_name == 'schedule'",
    // Any issue may be what another waits for.
    "github.event.action == 'closed'",
    ...labels.map(label => `contains(github.event.issue.labels.*.name, ${literal(label)})`),
    `(github.event.pull_request.head.repo.full_name == github.repository && ${isOurs('pull_request.head.ref')} && github.event.review.state != 'approved')`,
    `(github.event.workflow_run.head_repository.full_name == github.repository && github.event.workflow_run.name != 'Squad' && ${hasFailed('workflow_run')})`,
    `(${isOurs('check_suite.head_branch')} && ${hasFailed('check_suite')})`,
    `((github.event.state == 'failure' || github.event.state == 'error') && contains(join(github.event.branches.*.name), ${literal(ISSUE_BRANCH_PREFIX)}))`,
  ].join(' ||\n')
}

/** Always the default branch, whatever the event: the config is code, and runs with the token. Agents get the history and LFS files too. */
function setupSteps({ install, steps = [] }: ActionsSettings, agentsOf?: Squad): Data[] {
  return [
    {
      uses: pinned('actions/checkout'),
      with: {
        ref: expression('github.event.repository.default_branch'),
        'persist-credentials': false,
        'fetch-depth': agentsOf && 0,
        lfs: agentsOf && true,
      },
    },
    { uses: pinned('actions/setup-node'), with: { 'node-version': 22, 'package-manager-cache': false } },
    ...steps.map(step => ({ ...step })),
    { name: 'Install squadkit', run: `${install}\necho "$PWD/node_modules/.bin" >> "$GITHUB_PATH"\n` },
    ...(agentsOf ? hostSteps(agentsOf) : []),
  ]
}

function hostSteps(squad: Squad): Data[] {
  const hosts = hostsOnActions(squad)
  const usesBubblewrap = squad.run.sandbox && !('command' in squad.run.sandbox)
  const confines = usesBubblewrap || hosts.some(({ unattended }) => unattended?.onActions.confinesItself)
  return [
    ...hosts.map(({ program: { title, command, install } }) => ({
      name: `Install ${title}`,
      run: `command -v ${command[0]} || ${install}`,
    })),
    ...(usesBubblewrap ? [{ name: 'Install bubblewrap', run: INSTALL_BUBBLEWRAP }] : []),
    ...(confines ? [ALLOW_NAMESPACES] : []),
  ]
}

function ofHosts(squad: Squad, need: 'secrets' | 'permissions'): Record<string, string> {
  return Object.assign({}, ...hostsOnActions(squad).map(({ unattended }) => unattended?.onActions[need]))
}

function tokens(squad: Squad, { tokenSecret }: ActionsSettings): Data {
  const secrets = {
    GH_TOKEN: tokenSecret ? `secrets.${tokenSecret}` : 'github.token',
    ...ofHosts(squad, 'secrets'),
  }
  const variables = Object.entries(secrets).map(([name, value]) => [name, expression(value)])
  return { ...Object.fromEntries(variables), ...GIT_SIGN_IN }
}

function minutesFor({ run }: Squad, turns: number): number {
  return Math.min(Math.ceil((run.timeoutMs * turns) / MINUTE) + SPARE_MINUTES, LONGEST_HOSTED_JOB)
}

function cronEntry(schedule: string, timezone: string | undefined): Data {
  return { cron: toCron(schedule), timezone: timezone === 'UTC' ? undefined : timezone }
}

function configFlag({ configFile }: Squad): string {
  return /^squad\.config\.\w+$/.test(configFile) ? '' : ` --config '${configFile.replaceAll("'", String.raw`'\''`)}'`
}

function expression(code: string): string {
  return `\${{ ${code} }}`
}

function literal(text: string): string {
  return `'${text.replaceAll("'", "''")}'`
}
