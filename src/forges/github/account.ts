import type { Tracker } from '../../runtime/forge'
import { MINUTE } from '../../text/duration'
import { SquadError } from '../../text/errors'
import type { Address } from './address'
import { checkMethods } from './checks'
import { createClient, unless } from './client'
import { issueMethods } from './issues'
import { pullMethods } from './pulls'
import { reviewMethods } from './reviews'

/** How long it takes for a revoked permission to be noticed. */
const PERMISSION_LIFE = 5 * MINUTE

export interface GitHubTracker extends Tracker {
  /** Empty before `signIn`. */
  token(): string
}

export function createTracker(
  address: Address,
  findToken: () => string,
  warn: (message: string) => void,
): GitHubTracker {
  const { owner, repo, apiUrl } = address
  const at = { owner, repo }
  let token = ''
  const github = createClient(address, () => token)
  const { octokit, send, cached } = github
  const account: Tracker['account'] = { defaultBranch: '' }
  const permissions = new Map<string, { canWrite: boolean; at: number }>()

  return {
    name: `${owner}/${repo}`,
    account,
    token: () => token,
    ...issueMethods(github, at),
    ...reviewMethods(github, at),
    ...checkMethods(github, at, warn),
    ...pullMethods(github, at, () => account.defaultBranch),
    async signIn() {
      token = findToken()
      const found = await send(() => octokit.rest.repos.get({ owner, repo })).catch(unless(404))
      if (typeof found?.data.default_branch !== 'string') {
        throw new SquadError(
          `${apiUrl} has no repository ${owner}/${repo} that this token can see.`,
          "Check the remote or watch.repo, and the token's access.",
        )
      }
      // A remote keeps working under a repository's old name, and only the new one matches GitHub's answers.
      Object.assign(at, { owner: found.data.owner.login, repo: found.data.name })
      account.defaultBranch = found.data.default_branch
      // 403: an app's or a workflow's token, which is no user's.
      account.login = (await send(() => octokit.rest.users.getAuthenticated()).catch(unless(403)))?.data.login
    },
    async canWrite(username) {
      const known = permissions.get(username)
      if (known && Date.now() - known.at < PERMISSION_LIFE) return known.canWrite
      const answer =
        username &&
        (await cached(
          `permission ${username}`,
          headers => octokit.rest.repos.getCollaboratorPermissionLevel({ ...at, username, headers }),
          ({ permission, role_name }) =>
            [permission, role_name].some(level => level === 'admin' || level === 'maintain' || level === 'write'),
        ).catch(unless(404)))
      const canWrite = answer ? answer.value : false
      if (permissions.size > 1000) permissions.clear()
      permissions.set(username, { canWrite, at: Date.now() })
      return canWrite
    },
  }
}
