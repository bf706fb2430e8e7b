import type { AppEvent } from '../app/wiring/request'
import type { WatchSettings } from '../config/sections/watch'
import { PATHS, wallTime } from '../model'
import type { Named } from '../runtime/events'
import { reasonInBrief, type Result } from '../runtime/issue/result'
import type { StepView } from '../runtime/plan/plan'
import { costOf, formatCost } from '../runtime/session/cost'
import { describeGate } from '../runtime/session/session'
import { clip, count, formatDuration, inWords, oneLine, own, reword, some, type Say } from '../text'

/** `detail` is for --verbose, `info` is routine, and the others are worth a notification. */
export type Level = 'detail' | 'info' | 'notice' | 'success' | 'warning' | 'error'

export type Sentence = [Level, string]

/** Events that a command acts on, and does not put in words. */
type Silent = 'config-loaded' | 'config-warned' | 'work-began' | 'watch-health' | 'steps-ended'

type Wording = {
  [Event in AppEvent as Exclude<Event['type'], Silent>]: (
    event: Extract<AppEvent, { type: Event['type'] }>,
    say: Say,
  ) => Sentence
}

const STEP_VERBS: Record<StepView['state'], string> = {
  waiting: 'is stopped',
  running: 'begins',
  asked: 'is for a person',
  failed: 'has failed',
  done: 'is done',
}

const SENTENCES: Wording = {
  'config-reloaded': () => ['notice', 'The config was reloaded.'],
  'config-broken': e => ['error', `The changed config cannot be used, so the last good one stays.\n${e.error}`],
  'restart-needed': e => ['warning', `${e.key} takes effect at the next start.`],
  'signed-in': e => ['detail', `Signed in to ${e.apiUrl}${e.login ? ` as ${e.login}` : ''}.`],
  'forge-warned': e => ['warning', e.message],
  'forge-skipped': e => ['warning', `Going on without ${e.forge}. ${e.error}`],
  'session-damaged': e => ['warning', `${e.path} is damaged, and was passed over.`],

  'call-started': e => ['info', `${e.agent} starts${e.model ? `, on ${e.model}` : ''} (${e.purpose}).`],
  'call-progress': e => ['info', `${e.agent}: ${e.line}`],
  'tools-denied': e => ['warning', `${e.agent} was not allowed: ${some(e.calls, 3)}`],
  'model-refused': e => ['warning', `The model ${e.model} is unavailable, and is passed over for a day.`],
  'usage-unknown': e => ['warning', `The agent reported no usage, so ${e.budget} cannot be checked.`],
  'budget-low': e => ['warning', `${e.used} of the ${e.limit} tokens in ${e.budget} are used.`],

  'task-assigned': e => [
    'notice',
    e.sure ? `${e.name} (${e.agent}) takes it: ${e.reason}.` : 'No rule matches, so the coordinator picks a member.',
  ],
  'task-for-team': () => ['notice', 'This is team work, so the coordinator plans it first.'],
  'owner-picked': e => ['notice', `${e.name} (${e.agent}) takes it: the coordinator picked them.`],
  'owner-unlabelled': (e, say) => ['warning', say`#${e.number} could not be labelled with its owner. ${e.error}`],
  'pick-unusable': e => ['warning', `The coordinator named no member who can do it, so ${e.agent} takes it.`],
  'task-continued': e => [
    'notice',
    `${e.dryRun ? 'It would go' : 'Going'} on with session ${e.session}, which ${e.wasPlanned ? 'has the plan of your dry run' : 'was cut short'}.`,
  ],
  'task-redacted': () => [
    'warning',
    'The task holds what looks like a secret or an address. The agent sees it as [redacted].',
  ],
  'checkout-dirty': () => ['warning', 'The agent starts from your last commit, and does not see uncommitted changes.'],
  'branch-taken-over': e => [
    'warning',
    `Someone has taken over ${e.branch}. It is left as it is, and the run goes on without those commits, on ${e.next}.`,
  ],
  'setup-started': e => ['info', `Setting up: ${e.command}`],
  'submodules-missing': e => [
    'warning',
    `The submodule ${e.paths.join(', ')} could not be checked out. Run \`git submodule update --init --recursive\` in your checkout.`,
  ],
  'copy-unmatched': e => ['warning', `"${e.glob}" in run.copy matches no ignored file.`],
  'change-carried-back': e => [
    'warning',
    `The agent moved to the commit ${e.from.slice(0, 7)}. Only its own change was carried back to where the run began.`,
  ],
  'edits-adopted': e => [
    'warning',
    `${clip(e.paths.join(', '), 200)} changed since the agent's turn, and is taken as your edit.`,
  ],
  'learning-uncommitted': e => ['warning', `What was learned stays in the session, uncommitted. ${e.error}`],
  'verify-started': e => ['info', `Verifying: ${e.command}`],
  'verify-left-changes': e => [
    'warning',
    `run.verify changed ${clip(e.paths.join(', '), 200)}, which the commit leaves out.`,
  ],
  'base-check-started': e => ['info', `Checking whether the base fails it too: ${e.command}`],
  'merge-conflicted': e => ['notice', `The merge conflicts in ${some(e.paths)}, so the agent resolves it.`],
  'gate-ended': ({ gate }) => [
    'info',
    describeGate(gate) + (gate.gate === 'guard' ? ` (${clip(gate.detail ?? '', 200)})` : ''),
  ],

  'steps-refused': e => ['warning', `The plan goes back to the coordinator. ${e.faults.join(' ')}`],
  'steps-planned': e => [
    'notice',
    [`The plan has ${count(e.steps.length, 'step')}:`, ...e.steps.map(wordStep)].join('\n'),
  ],
  'step-moved': e => [e.state === 'failed' ? 'warning' : 'notice', `Step ${e.id} (${e.name}) ${STEP_VERBS[e.state]}.`],
  'base-unmoved': e => ['warning', `The person's step is taken as done, though ${e.branch} has no new commit.`],
  'base-followed': e => ['notice', `The plan goes on from ${e.commit.slice(0, 7)}, where the base is now.`],
  'base-conflicts': e => [
    'warning',
    `The base has moved to ${e.commit.slice(0, 7)}, and conflicts with the finished steps. ${e.willMerge ? 'The next steps do not see it, and it is merged in at the end.' : 'Its history was rewritten, so the plan stays on the old one.'}`,
  ],
  'progress-dropped': e => [
    'warning',
    `The earlier plan is given up with its finished steps, since ${reword(e.words, e.reason)}.`,
  ],
  'progress-not-shared': e => ['warning', `The finished steps are only on this machine so far. ${e.error}`],

  'ceremony-scheduled': ({ ceremony: { name, schedule, timezone }, next }) => [
    'notice',
    `${name} is held on "${schedule}", next at ${wallTime(next, timezone)}.`,
  ],
  'ceremony-due': e => ['notice', `${e.ceremony} is due.`],
  'ceremony-triggered': e => ['notice', `${e.ceremony} is held, on ${e.trigger}.`],
  'ceremony-ended': e =>
    e.ending.outcome === 'done'
      ? ['success', `${e.title} ${e.quiet ? 'had nothing to report' : `was held. Cost: ${formatCost(e.cost)}`}.`]
      : ['error', `${e.title} failed. ${e.ending.reason}`],
  'ceremony-inconclusive': e => ['warning', `${e.ceremony} has no summary. ${e.reason}`],
  'ceremony-broke-off': e => [e.willRetry ? 'error' : 'warning', `${e.ceremony} did not finish${retry(e)}. ${e.error}`],
  'minutes-written': e => [
    'notice',
    `The minutes are in ${e.path}.${e.changedMemory ? " The team's memory has changed too." : ''} Commit them to share them.`,
  ],
  'minutes-published': e => ['notice', `Published as ${e.issues.map(number => `#${number}`).join(', ')}.`],
  'publish-skipped': e => ['warning', `${e.ceremony} is not published, because this run does not use ${e.forge}.`],
  'publish-refused': e => ['error', `${e.title} is not published. ${e.error}`],

  'claim-not-renewed': e => ['warning', `The claim on ${e.key} was not renewed: ${e.error}`],
  'claim-not-released': e => ['warning', `The claim on ${e.key} was not released, and will expire: ${e.error}`],
  'memory-pull-opened': e => ['success', `Opened ${e.url} for the team's memory.`],
  'memory-pull-stale': e => ['warning', `The memory pull request is not up to date${retry(e)}. ${e.error}`],

  'issue-routed': e => [
    'notice',
    `${nameOf(e)} ${e.dryRun ? 'would go' : 'goes'} to ${e.agent}: ${reword(e.words, e.reason)}.`,
  ],
  'issue-undecided': (e, say) => [
    'notice',
    say`${nameOf(e)} gets no label yet: it is a close call between ${e.agents.join(' and ')}. The coordinator picks when work starts, unless you label it squad:<id>.`,
  ],
  'issue-unrouted': (e, say) => [
    'notice',
    say`${nameOf(e)} waits for a person to label it squad:<id>: ${reword(e.words, e.reason)}.`,
  ],
  'issue-mislabelled': (e, say) => [
    'warning',
    say`${nameOf(e)} has the label "${e.label}", which names no active member. Change or remove it.`,
  ],
  'label-refused': (e, say) => ['warning', say`${nameOf(e)} could not be labelled. ${e.error}`],
  'issue-passed-over': e => ['detail', `${nameOf(e)} waits: ${e.reason}.`],
  'issue-held-back': e => [
    'notice',
    `${nameOf(e)} is not worked on${e.until ? ` before ${wallTime(e.until, e.timezone)}` : ''}: ${e.reason}.`,
  ],
  'issues-in-cycle': e => [
    'warning',
    `The dependencies of ${e.numbers.map(number => `#${number}`).join(', ')} form a cycle, so none of them can start. Remove one.`,
  ],
  'issue-unworkable': e => ['warning', `${nameOf(e)} is not worked on: ${e.reason}.`],
  'issue-unchecked': e => ['error', `${nameOf(e)} could not be checked, so it waits. ${e.error}`],
  'issue-eligible': e => ['notice', `${nameOf(e)} is eligible.`],
  'issue-claimed': e => ['notice', `${nameOf(e)} is claimed.`],
  'claim-missed': e => ['detail', `#${e.number} is claimed by another watcher.`],
  'issue-ended': e => wordResult(e.result, e.forge),

  'watch-began': (e, say) => ['notice', greeting(e.watch, e.repo, e.once, say)],
  'round-ended': (e, say) => [
    e.round === 1 ? 'notice' : 'info',
    `Round ${e.round}: ${count(e.backlog, say`issue`)} for the team, ${e.underWay} under way.`,
  ],
  'round-failed': e => ['error', `Round ${e.round} failed. ${e.error}`],
  'rate-limited': e => ['warning', `${e.error} Waiting ${formatDuration(e.waitMs)}.`],
  'recovery-ended': e =>
    'did' in e
      ? ['warning', `Recovery ${e.tier} of ${e.tiers}: ${e.did}.`]
      : ['error', `Recovery ${e.tier} of ${e.tiers} failed. ${e.error}`],
  'issue-postponed': e => ['notice', `${nameOf(e)} waits, as the coordinator chose: ${e.reason}`],
  'selection-unusable': (_, say) => [
    'warning',
    say`The coordinator's reply named none of the issues, so priority decides.`,
  ],
  'selection-failed': e => ['warning', `The coordinator could not choose, so priority decides. ${e.error}`],
  'daily-usage-unknown': e => [
    'warning',
    `Some calls on ${e.day} reported no usage, so watch.dailyBudget does not count them.`,
  ],
  'daily-budget-spent': e => [
    'warning',
    `The budget of ${e.limit} tokens for ${e.day} is used up. Nothing new starts until tomorrow.`,
  ],
  'plan-ended': (e, say) => [
    'notice',
    e.hasMore
      ? say`${e.planned} issues are planned. The rest wait for the next run.`
      : `Planned: ${count(e.planned, say`issue`)}.`,
  ],
  'plan-paused': () => ['notice', 'It is the overnight pause, so no work is planned.'],
  'watch-paused': e => [
    'notice',
    `${e.overnight ? 'Overnight pause' : 'Paused'} until ${wallTime(e.until, e.timezone)}.`,
  ],
  'watch-stopping': e => [
    'notice',
    e.cancelled
      ? 'Stopping the runs under way. They resume at the next start.'
      : 'Stopping once the runs under way have ended.',
  ],
  'watch-stopped': () => ['notice', 'Ralph has stopped.'],
  'stop-file-removed': () => ['notice', `Removed ${PATHS.stop}, which was left from before.`],
  'state-not-saved': e => ['warning', `The watcher's state was not saved. ${e.error}`],
  'state-damaged': e => ['warning', `The state in ${e.place} is damaged. It was set aside as ${e.copy}.`],
  'file-cleaned': e => ['detail', `Cleanup: ${e.action} ${e.path}`],
  'session-pruned': e => ['detail', `Cleanup: removed the ${e.what} of session ${e.id}`],
  'cleanup-failed': e => ['warning', `Cleanup failed. ${e.error}`],
  'worktree-kept': e => [
    'warning',
    `The worktree of session ${e.session} is kept, since it is in use or holds work that cannot be committed.`,
  ],
}

export function wordEvent(event: AppEvent): Sentence | undefined {
  const word = own(SENTENCES as Record<string, unknown>, event.type) as
    | ((event: AppEvent, say: Say) => Sentence)
    | undefined
  if (!word) return undefined
  const [level, text] = word(event, inWords(event.words))
  const step = event.step === undefined ? [] : [`[${event.step}]`]
  return [level, [...(event.during ?? []).map(number => `#${number}`), ...step, text].join(' ')]
}

function wordStep({ id, name, title, after, state }: StepView): string {
  const when = state === 'done' ? ', done already' : after.length > 0 ? `, after ${after.join(', ')}` : ''
  return `  ${id}: ${clip(title, 100)} (${name}${when})`
}

function nameOf({ issue }: { issue: Named }): string {
  return `#${issue.number} "${clip(oneLine(issue.title), 50)}"`
}

function retry({ willRetry }: { willRetry: boolean }): string {
  return willRetry ? ', and will be tried again' : ''
}

function wordResult(result: Result, forge: string): Sentence {
  const { issue, status, pull, run } = result
  const why = reasonInBrief(result)
  const spent = result.cost ?? (run && costOf(run.calls))
  const cost = spent ? ` Cost: ${formatCost(spent)}.` : ''
  const lines: Record<Result['status'], Sentence> = {
    delivered: ['success', `#${issue} is delivered: ${pull?.url}${cost}`],
    researched: ['success', `#${issue} has its findings.`],
    assigned: ['success', `#${issue} is assigned to ${forge}'s cloud agent.`],
    planned: ['success', `#${issue} is planned.`],
    skipped: [run ? 'warning' : 'info', `#${issue} is left alone: ${why}.`],
    cancelled: ['warning', `#${issue} is stopped. ${why}${cost}`],
    'handed-over': ['warning', `#${issue} is handed to people. ${why}${cost}`],
    failed: ['error', `#${issue} failed. ${why}${cost}`],
  }
  return lines[status]
}

function greeting(
  { labels, execute, schedule, intervalMs }: WatchSettings,
  repo: string,
  once: boolean,
  say: Say,
): string {
  const pace = once ? 'once' : schedule ? `on the schedule "${schedule}"` : `every ${formatDuration(intervalMs)}`
  const stop = once ? '' : ` To stop, create ${PATHS.stop}.`
  return say`Ralph checks ${repo} ${pace} for issues labelled ${labels.join(' or ')}, and ${execute ? 'works on them' : 'only routes them (--execute works on them)'}.${stop}`
}
