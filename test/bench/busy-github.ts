import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { prose } from './prose'

export interface BusyGitHub {
  url: string
  close(): void
}

interface Issue {
  number: number
  state: 'open' | 'closed'
  updatedAt: number
}

const START = Date.UTC(2025, 0)
const STEP = 10_000
const CHANGES_PER_ROUND = 5

/**
 * Only what triage asks of GitHub, on loopback, and light enough for thousands of issues. Before each round a few
 * issues close and as many open, so no round is answered with "not modified".
 */
export async function startBusyGitHub(size: number): Promise<BusyGitHub> {
  let now = START
  const open = (index: number): Issue => ({ number: index + 1, state: 'open', updatedAt: (now += STEP) })
  const issues = Array.from({ length: size }, (_, index) => open(index))

  function churn(): void {
    for (const issue of issues.filter(({ state }) => state === 'open').slice(0, CHANGES_PER_ROUND)) {
      Object.assign(issue, { state: 'closed', updatedAt: (now += STEP) })
      issues.push(open(issues.length))
    }
  }

  function list(url: URL): { body: object; link?: string } {
    const query = url.searchParams
    const isLatest = query.get('sort') === 'updated'
    if (isLatest && !query.has('since')) churn()
    const found = isLatest
      ? issues.toSorted((a, b) => b.updatedAt - a.updatedAt)
      : issues.filter(({ state }) => state === 'open')
    const [page, perPage] = [Number(query.get('page') ?? 1), Number(query.get('per_page') ?? 30)]
    query.set('page', String(page + 1))
    const body = found.slice((page - 1) * perPage, page * perPage).map(issue => asGitHubSends(issue, size))
    return page * perPage < found.length ? { body, link: `<${url.href}>; rel="next"` } : { body }
  }

  function answer(method: string | undefined, url: URL): { body: object; link?: string } | undefined {
    if (method === 'POST' && url.pathname.endsWith('/labels')) return { body: [] }
    if (url.pathname === '/user') return { body: { login: 'owner' } }
    if (url.pathname === '/repos/owner/repo')
      return { body: { name: 'repo', owner: { login: 'owner' }, default_branch: 'main' } }
    return url.pathname === '/repos/owner/repo/issues' ? list(url) : undefined
  }

  const server = createServer((request, response) => {
    const { body, ...headers } =
      answer(request.method, new URL(request.url ?? '', `http://${request.headers.host}`)) ?? {}
    response
      .writeHead(body ? 200 : 404, { 'content-type': 'application/json', etag: `"${now}"`, ...headers })
      .end(JSON.stringify(body ?? {}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => server.close().closeAllConnections(),
  }
}

/** About 3.5 KB, a third of it the body. The first `routed` issues have their owner's label already. */
function asGitHubSends({ number, state, updatedAt }: Issue, routed: number): object {
  const links = (count: number): object =>
    Object.fromEntries(
      Array.from({ length: count }, (_, index) => [
        `link${index}_url`,
        `https://github.invalid/repos/owner/repo/issues/${number}/link${index}`,
      ]),
    )
  return {
    number,
    state,
    ...links(10),
    title: `topic${number % 20} ${prose(number, 8)}`,
    body: prose(number, 200),
    user: { login: 'owner', ...links(14) },
    labels: ['squad', ...(number <= routed ? [`squad:dev${number % 20}`] : [])].map(name => ({ name, ...links(2) })),
    assignees: [],
    created_at: new Date(START + number * STEP).toISOString(),
    updated_at: new Date(updatedAt).toISOString(),
  }
}
