import { stripVTControlCharacters } from 'node:util'
import { JOB_NAME_PREFIX } from '../../model/settings'
import type { FailedCheck, Tracker } from '../../runtime/watch/ports'
import type { Repo } from './address'
import { unless, type GitHub } from './client'

const PAGE = 100
const LOG_CHARS = 4000

/** What people and CI say of a pull request. Whatever is asked in every round is conditional. */
export function feedbackMethods(
  { octokit, send, cached }: GitHub,
  at: Repo,
): Pick<Tracker, 'reviews' | 'reviewComments' | 'failedChecks' | 'checkLog'> {
  const { pulls, checks, repos, actions } = octokit.rest

  async function allPages<T>(page: (number: number) => Promise<{ value: T[] }>): Promise<T[]> {
    const items: T[] = []
    for (let number = 1; items.length === (number - 1) * PAGE; number++) items.push(...(await page(number)).value)
    return items
  }

  return {
    reviews: pull_number =>
      allPages(page =>
        cached(
          `reviews ${pull_number} ${page}`,
          headers => pulls.listReviews({ ...at, pull_number, per_page: PAGE, page, headers }),
          data => data.map(({ id, user, state, body }) => ({ id, author: user?.login ?? '', state, body })),
        ),
      ),
    reviewComments: (pull_number, review_id) =>
      send(() =>
        octokit.paginate(pulls.listCommentsForReview, { ...at, pull_number, review_id, per_page: PAGE }, ({ data }) =>
          data.map(({ path, line, original_line, body }) => ({
            place: [path, line ?? original_line].filter(Boolean).join(':'),
            body,
          })),
        ),
      ),
    async failedChecks(ref) {
      const runs = await allPages(page =>
        cached(
          `checks ${ref} ${page}`,
          headers => checks.listForRef({ ...at, ref, per_page: PAGE, page, headers }),
          ({ check_runs }) =>
            check_runs.map(({ id, name, conclusion, output, app }): FailedCheck | undefined =>
              // Our own jobs show as checks of a pull request whose review started them.
              (conclusion === 'failure' || conclusion === 'timed_out') && !name.startsWith(JOB_NAME_PREFIX)
                ? {
                    name,
                    output: [output.title, output.summary, output.text].filter(Boolean).join('\n').slice(0, LOG_CHARS),
                    job: app?.slug === 'github-actions' ? id : undefined,
                  }
                : undefined,
            ),
        ),
      ).catch(unless(404, 422))
      const statuses = await cached(
        `statuses ${ref}`,
        headers => repos.getCombinedStatusForRef({ ...at, ref, per_page: PAGE, headers }),
        data =>
          data.statuses
            .filter(({ state }) => state === 'failure')
            .map(({ context, description }) => ({ name: context, output: description ?? '' })),
      ).catch(unless(404, 422))
      return [...(runs ?? []).filter(check => check !== undefined), ...(statuses?.value ?? [])]
    },
    // Actions puts no output in its checks. A log that has expired, or that the token may not read, is done without.
    async checkLog({ job }) {
      const response =
        job === undefined
          ? undefined
          : await send(() => actions.downloadJobLogsForWorkflowRun({ ...at, job_id: job })).catch(unless(403, 404, 410))
      const log = typeof response?.data === 'string' ? response.data : ''
      // What follows the last error is the job cleaning up.
      const end = log.indexOf('\n', log.lastIndexOf('##[error]'))
      const failure = log.includes('##[error]') && end > 0 ? log.slice(0, end) : log
      return stripVTControlCharacters(failure.slice(-3 * LOG_CHARS))
        .replace(/^\S+Z /gm, '')
        .slice(-LOG_CHARS)
    },
  }
}
