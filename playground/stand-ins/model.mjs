import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { PROTOCOLS } from './protocols.mjs'

/**
 * A scripted stand-in for the model behind a host. `script` gets each request, and returns the reply's text,
 * `{ tool, args }` (or a list of them) to call tools, or `{ status }` to fail. Each request uses 1,100 tokens.
 * `bill` may add what Copilot's own service reports of it: `{ cached, credits }`.
 */
export async function startModel(script, bill = () => ({})) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const api = new URL(incoming.url, 'http://model').pathname.split('/').at(-1)
    const body = await json(incoming).catch(() => undefined)
    if (!body || !Object.hasOwn(PROTOCOLS, api)) return response.writeHead(404).end()
    const { read, write } = PROTOCOLS[api]
    const request = { api, ...describe(body, read(body)) }
    requests.push(request)
    const id = `call_${requests.length}`
    const answer = await script(request)
    if (answer.status) {
      response.writeHead(answer.status, { 'content-type': 'application/json' })
      return response.end(JSON.stringify({ error: { message: answer.message ?? `Scripted status ${answer.status}` } }))
    }
    const reply =
      typeof answer === 'string'
        ? { text: answer }
        : { calls: [answer].flat().map((call, index) => ({ ...call, id: `${id}_${index}` })) }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const event of write({ ...reply, id, model: body.model }, bill(request)))
      response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`)
    response.end(api === 'completions' ? 'data: [DONE]\n\n' : '')
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    requests,
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}

function describe(body, { turns, tools }) {
  const lastPrompt = turns.findLastIndex(({ role }) => role === 'user')
  return {
    body,
    model: body.model,
    /** All that was sent, in characters of JSON. */
    size: JSON.stringify(body).length,
    tools,
    /** The whole conversation. */
    text: turns.map(({ text }) => text).join('\n'),
    prompt: turns[lastPrompt]?.text ?? '',
    /** What the tools have answered since that prompt. */
    results: turns
      .slice(lastPrompt)
      .filter(({ role }) => role === 'tool')
      .map(({ text }) => text),
  }
}
