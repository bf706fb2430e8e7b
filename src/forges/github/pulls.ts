import type { Pull, Pulls } from '../../runtime/forge'
import type { Repo } from './address'
import { checkMethods } from './checks'
import { asRefusal, GitHubError, PAGE, type GitHub } from './client'
import { createDiscussions } from './discussions'
import { reviewMethods } from './reviews'

interface RawPull {
  number: number
  html_url: string
  title: string
  state: string
  merged_at: string | null
  updated_at: string
  user: { login: string } | null
  head: { sha: string; ref: string }
}

export function createPulls(github: GitHub, at: Repo, base: () => string, warn: (message: string) => void): Pulls {
  const { octokit, send, cached } = github
  const { pulls } = octokit.rest

  async function pullFrom(branch: string): Promise<Pull | undefined> {
    const newest = (data: RawPull[]): Pull | undefined =>
      data.map(toPull).sort((a, b) => Number(b.state === 'open') - Number(a.state === 'open') || b.number - a.number)[0]
    const filter = { ...at, state: 'all', head: `${at.owner}:${branch}` } as const
    return (await cached(`pulls ${branch}`, headers => pulls.list({ ...filter, headers }), newest)).value
  }

  async function openPull(pull: { branch: string; title: string; body: string }, draft: boolean = true): Promise<Pull> {
    try {
      const { branch: head, title, body } = pull
      const { data } = await send(() => pulls.create({ ...at, head, base: base(), title, body, draft }))
      return toPull(data)
    } catch (error) {
      if (!(error instanceof GitHubError)) throw error
      if (draft && error.status === 422 && /draft/i.test(error.message)) return openPull(pull, false)
      // It may be there all the same: the reply was lost, or another machine came first.
      const opened = await pullFrom(pull.branch)
      if (opened?.state === 'open') return opened
      throw error
    }
  }

  return {
    ...createDiscussions(github, at),
    ...reviewMethods(github, at),
    ...checkMethods(github, at, warn),
    mention: number => `#${number}`,
    from: pullFrom,
    open: pull => openPull(pull).catch(asRefusal(403, 422)),
    recent: async () =>
      (
        await send(() => pulls.list({ ...at, state: 'all', sort: 'updated', direction: 'desc', per_page: PAGE }))
      ).data.map(toPull),
  }
}

function toPull({ number, html_url, title, state, merged_at, updated_at, user, head }: RawPull): Pull {
  return {
    number,
    title,
    url: html_url,
    author: user?.login ?? '',
    branch: head.ref,
    head: head.sha,
    updatedAt: Date.parse(updated_at),
    state: state === 'open' ? 'open' : merged_at ? 'merged' : 'closed',
  }
}
