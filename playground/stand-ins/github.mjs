import { createHash } from 'node:crypto'
import { once } from 'node:events'
import { existsSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { createEmulator } from 'emulate'

const USERS = ['owner', 'mate', 'outsider']
const REPO = '/repos/owner/repo'
const CLOUD_AGENT = 'copilot-swe-agent[bot]'

/**
 * A stand-in for GitHub: the `emulate` package, behind a proxy that adds what GitHub has and it lacks. `origin` is the
 * bare repository that plays `owner/repo`. Each user's token is `<login>-token`; `owner` and `mate` can write.
 */
export async function startGitHub(origin) {
  const emulator = await startEmulator()
  const state = {
    edits: new Map(),
    renames: [],
    reviewComments: new Map(),
    touches: new Map(),
    checks: new Map(),
    closedHeads: new Map(),
    cloud: new Set(),
    links: [],
    mergeable: new Map(),
  }
  const self = {
    url: '',
    /** Every request that reached the proxy, as `{ method, path, user, status }`. */
    requests: [],
    /** Called with each request and a function that forwards it. May return an answer of its own, or 'drop'. */
    intercept: undefined,
    /** The check runs of each commit. */
    checks: state.checks,
    /** By the commit of its head, `false` for a pull request that conflicts, or `null` while that is not known. */
    mergeable: state.mergeable,
    /** Calls the API as a user, unseen by `requests` and `intercept`. */
    async api(method, path, body, user = 'owner') {
      const answer = await handle({ method, url: new URL(REPO + path, self.url), body, user })
      if (answer.status >= 400) throw new Error(`${method} ${path}: ${answer.status} ${JSON.stringify(answer.body)}`)
      return answer.body
    },
    async close() {
      server.closeAllConnections()
      server.close()
      await emulator.close()
    },
  }

  async function forward({ method, url, body, user }) {
    const response = await fetch(emulator.url + url.pathname + url.search, {
      method,
      headers: { authorization: `token ${user}-token`, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
    })
    const link = response.headers.get('link')?.replaceAll(emulator.url, self.url)
    const raw = await response.text()
    return { status: response.status, headers: link ? { link } : {}, body: raw ? JSON.parse(raw) : undefined }
  }

  const get = async path => (await forward({ method: 'GET', url: new URL(REPO + path, self.url), user: 'owner' })).body
  // From the files, since starting git for each pull request in each list would be most of this server's time.
  const gitFile = path => (existsSync(join(origin, path)) ? readFileSync(join(origin, path), 'utf8') : '')
  const tipOf = branch =>
    gitFile(`refs/heads/${branch}`).trim() ||
    (gitFile('packed-refs')
      .split('\n')
      .find(line => line.endsWith(` refs/heads/${branch}`))
      ?.split(' ')[0] ??
      '')
  const realPull = pull => ({
    ...pull,
    head: { ...pull.head, sha: state.closedHeads.get(pull.number) ?? tipOf(pull.head.ref) },
    updated_at: [pull.updated_at, state.touches.get(pull.number) ?? ''].sort().at(-1),
  })
  const linksOf = (number, kind) => state.links.filter(link => link.number === number && link.kind === kind)
  const realIssue = issue => ({
    ...issue,
    assignees: [...issue.assignees, ...(state.cloud.has(issue.number) ? [{ login: 'Copilot' }] : [])],
    issue_dependencies_summary: { total_blocked_by: linksOf(issue.number, 'dependencies/blocked_by').length },
    sub_issues_summary: { total: linksOf(issue.number, 'sub_issues').length },
  })
  const refuse = message => ({ status: 422, body: { message } })

  async function handle(request) {
    const { method, url, body, user } = request
    const route = `${method} ${url.pathname.replace(REPO, '')}`
    const [, subject] = /^\w+ \/\w+\/(\w+)/.exec(route) ?? []
    const number = Number(subject)
    if (!USERS.includes(user)) return { status: 401, body: { message: 'Bad credentials' } }
    if (route === 'POST /graphql')
      return {
        status: 200,
        body: { data: { repository: { issue: { lastEditedAt: state.edits.get(body.variables.number) ?? null } } } },
      }
    if (/^GET \/commits\/\w+\/check-runs/.test(route))
      return { status: 200, body: { total_count: 0, check_runs: state.checks.get(subject) ?? [] } }
    if (/^GET \/commits\/\w+\/status/.test(route)) return { status: 200, body: { state: 'pending', statuses: [] } }
    const [, kind] = /^\w+ \/issues\/\d+\/(dependencies\/blocked_by|sub_issues)$/.exec(route) ?? []
    if (kind && method === 'POST') state.links.push({ number, kind, id: body.issue_id ?? body.sub_issue_id })
    if (kind) {
      const isLinked = issue => linksOf(number, kind).some(({ id }) => id === issue.id)
      return { status: 200, body: (await get('/issues?state=all&per_page=100')).filter(isLinked).map(realIssue) }
    }
    if (body?.body?.length > 65_536) return refuse('Body is too long')
    if (route === 'POST /pulls') {
      if (!tipOf(body.head)) return refuse('The head branch does not exist')
      if ((await get(`/pulls?state=open&head=owner:${body.head}`)).length > 0)
        return refuse('A pull request already exists')
    }
    if (/^POST \/issues\/\d+\/assignees/.test(route) && body.assignees.includes(CLOUD_AGENT)) {
      state.cloud.add(number)
      return { status: 201, body: realIssue(await get(`/issues/${number}`)) }
    }
    // `emulate` checks a review's comments against a diff that it does not have.
    if (/^GET \/pulls\/\d+\/comments/.test(route)) return { status: 200, body: state.reviewComments.get(number) ?? [] }
    const { comments, ...review } = route.endsWith('/reviews') && body ? body : {}

    const answer = await forward(comments ? { ...request, body: review } : request)
    if (comments) {
      const added = comments.map(comment => ({ ...comment, pull_request_review_id: answer.body.id }))
      state.reviewComments.set(number, [...(state.reviewComments.get(number) ?? []), ...added])
    }
    if (route.startsWith('GET /collaborators/') && answer.status === 404)
      return { status: 200, body: { permission: 'read', role_name: 'read' } }
    if (answer.status >= 400) return answer
    if (route.startsWith('GET /collaborators/') && answer.body.permission === 'push') answer.body.permission = 'write'
    if (/^PATCH \/issues\/\d+$/.test(route) && 'body' in body) state.edits.set(number, new Date().toISOString())
    if (/^PATCH \/issues\/\d+$/.test(route) && 'title' in body)
      state.renames.push({ number, event: 'renamed', actor: { login: user }, created_at: new Date().toISOString() })
    if (/^GET \/issues\/\d+\/events/.test(route))
      answer.body.push(...state.renames.filter(event => event.number === number))
    if (/^(?:POST|PATCH|PUT) \/pulls\/\d+/.test(route)) state.touches.set(number, new Date().toISOString())
    if (/^PUT \/pulls\/\d+\/merge/.test(route) || (/^PATCH \/pulls\/\d+$/.test(route) && body.state === 'closed')) {
      state.closedHeads.set(number, realPull(await get(`/pulls/${number}`)).head.sha)
    }
    if (/^(?:GET|POST) \/pulls(?:\/\d+)?$/.test(route))
      answer.body = Array.isArray(answer.body) ? answer.body.map(realPull) : realPull(answer.body)
    if (/^GET \/pulls\/\d+$/.test(route) && state.mergeable.has(answer.body.head.sha))
      answer.body.mergeable = state.mergeable.get(answer.body.head.sha)
    if (/^GET \/issues\/\d+$/.test(route)) answer.body = realIssue(answer.body)
    if (route === 'GET /issues') answer.body = answer.body.map(realIssue)
    // GitHub lists pull requests among the issues.
    if (route === 'GET /issues' && !url.searchParams.has('page')) {
      const pulls = (await get(`/pulls?state=${url.searchParams.get('state') ?? 'open'}&per_page=100`)).map(realPull)
      answer.body.push(...pulls.map(pull => ({ ...pull, labels: [{ name: 'squad' }], pull_request: {} })))
    }
    return answer
  }

  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming).catch(() => '')
    const url = new URL(incoming.url, self.url)
    const user = /(\w+)-token$/.exec(incoming.headers.authorization ?? '')?.[1]
    const request = {
      method: incoming.method,
      url,
      path: url.pathname.replace(REPO, ''),
      body: raw ? JSON.parse(raw) : undefined,
      user,
    }
    const answer = await (async () =>
      (await self.intercept?.(request, () => handle(request))) ?? handle(request))().catch(() => 'drop')
    if (answer === 'drop') return response.destroy()
    const payload = JSON.stringify(answer.body ?? {})
    const etag = `"${createHash('sha1').update(payload).digest('hex')}"`
    const status = answer.status === 200 && incoming.headers['if-none-match'] === etag ? 304 : answer.status
    self.requests.push({ method: request.method, path: request.path, user, status })
    response
      .writeHead(status, { 'content-type': 'application/json', etag, ...answer.headers })
      .end(status === 304 ? undefined : payload)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  self.url = `http://127.0.0.1:${server.address().port}`
  await self.api('PUT', '/collaborators/mate', { permission: 'push' })
  return self
}

/** `emulate` has to be told a port, and another process may take the one that we found free. */
async function startEmulator(tries = 5) {
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  const tokens = Object.fromEntries(USERS.map(login => [`${login}-token`, { login, scopes: ['repo'] }]))
  const github = { users: USERS.map(login => ({ login })), repos: [{ owner: 'owner', name: 'repo', auto_init: true }] }
  return createEmulator({
    service: 'github',
    port,
    baseUrl: `http://127.0.0.1:${port}`,
    seed: { tokens, github },
  }).catch(error => (tries > 1 ? startEmulator(tries - 1) : Promise.reject(error)))
}
