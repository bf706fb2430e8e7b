import type { Tracker } from '../../runtime/forge'
import type { Repo } from './address'
import { allPages, PAGE, type GitHub } from './client'

/** What people say of a pull request. */
export function reviewMethods(
  { octokit, send, cached }: GitHub,
  at: Repo,
): Pick<Tracker, 'reviews' | 'reviewComments'> {
  const { pulls } = octokit.rest
  return {
    reviews: pull_number =>
      allPages(page =>
        cached(
          `reviews ${pull_number} ${page}`,
          headers => pulls.listReviews({ ...at, pull_number, per_page: PAGE, page, headers }),
          data => data.map(({ id, user, state, body }) => ({ id, author: user?.login ?? '', state, body })),
        ),
      ),
    // The list of one review's comments leaves out their line numbers.
    reviewComments: pull_number =>
      send(() =>
        octokit.paginate(pulls.listReviewComments, { ...at, pull_number, per_page: PAGE }, ({ data }) =>
          data.map(({ pull_request_review_id, path, line, original_line, body }) => ({
            review: pull_request_review_id,
            place: [path, line ?? original_line].filter(Boolean).join(':'),
            body,
          })),
        ),
      ),
  }
}
