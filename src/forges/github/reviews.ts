import type { Pulls, Review } from '../../runtime/forge'
import type { Repo } from './address'
import { allPages, PAGE, type GitHub } from './client'

/** What people say of a pull request. */
export function reviewMethods({ octokit, send, cached }: GitHub, at: Repo): Pick<Pulls, 'reviews' | 'reviewComments'> {
  const { pulls } = octokit.rest
  return {
    reviews: ({ number: pull_number, author }) =>
      allPages(page =>
        cached(
          `reviews ${pull_number} ${page}`,
          headers => pulls.listReviews({ ...at, pull_number, per_page: PAGE, page, headers }),
          data =>
            data.map(({ id, user, state, body }) => ({
              id,
              body,
              author: user?.login ?? '',
              verdict: verdictOf(state, body, (user?.login ?? '') === author),
            })),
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

/** GitHub lets nobody request changes on their own pull request, and with a personal token, ours are that person's. */
function verdictOf(state: string, body: string, isOwn: boolean): Review['verdict'] {
  if (state === 'CHANGES_REQUESTED' || (state === 'COMMENTED' && isOwn && body.trim() !== '')) return 'asks for changes'
  return state === 'APPROVED' ? 'approves' : 'none'
}
