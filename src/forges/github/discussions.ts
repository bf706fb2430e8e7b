import type { Discussions } from '../../runtime/forge'
import type { Repo } from './address'
import { PAGE, type GitHub } from './client'

/** On GitHub a pull request is an issue too, so the same calls serve both. */
export function createDiscussions({ octokit, send }: GitHub, at: Repo): Discussions {
  const { issues } = octokit.rest
  return {
    comments: number =>
      send(() =>
        octokit.paginate(issues.listComments, { ...at, issue_number: number, per_page: PAGE }, ({ data }) =>
          data.map(({ user, body = '', updated_at }) => ({
            author: user?.login ?? '',
            body,
            at: Date.parse(updated_at),
          })),
        ),
      ),
    async comment(number, body) {
      await send(() => issues.createComment({ ...at, issue_number: number, body }))
    },
  }
}
