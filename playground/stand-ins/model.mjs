import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/**
 * A scripted stand-in for the model behind Copilot CLI. `script` gets each request, and returns the reply's text,
 * `{ tool, args }` (or a list of them) to call tools, or `{ status }` to fail. Each request uses 1,100 tokens.
 * `bill` may add what Copilot's own service reports of it: `{ cached, credits }`.
 */
export async function startModel(script, bill = () => ({})) {
  const requests = []
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming).catch(() => undefined)
    if (!body?.messages) return response.writeHead(404).end()
    const request = describe(body)
    requests.push(request)
    const answer = await script(request)
    if (answer.status) {
      response.writeHead(answer.status, { 'content-type': 'application/json' })
      return response.end(JSON.stringify({ error: { message: answer.message ?? `Scripted status ${answer.status}` } }))
    }
    const calls =
      typeof answer === 'string'
        ? undefined
        : [answer].flat().map(({ tool, args }, index) => ({
            index,
            id: `call_${requests.length}_${index}`,
            type: 'function',
            function: { name: tool, arguments: JSON.stringify(args) },
          }))
    const chunks = [
      {
        choices: [
          {
            index: 0,
            delta: calls ? { role: 'assistant', tool_calls: calls } : { role: 'assistant', content: answer },
          },
        ],
      },
      { choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }] },
      { choices: [], ...usageOf(bill(request)) },
    ]
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    for (const chunk of chunks)
      response.write(
        `data: ${JSON.stringify({ id: 'scripted', object: 'chat.completion.chunk', model: body.model, ...chunk })}\n\n`,
      )
    response.end('data: [DONE]\n\n')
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

function usageOf({ cached = 0, credits }) {
  return {
    usage: {
      prompt_tokens: 1000,
      prompt_tokens_details: { cached_tokens: cached },
      completion_tokens: 100,
      total_tokens: 1100,
    },
    ...(credits !== undefined && { copilot_usage: { token_details: [], total_nano_aiu: credits * 1e9 } }),
  }
}

function describe(body) {
  const textOf = ({ content }) =>
    typeof content === 'string' ? content : (content ?? []).map(part => part.text ?? '').join('')
  const lastPrompt = body.messages.findLastIndex(({ role }) => role === 'user')
  return {
    body,
    model: body.model,
    /** All that was sent, in characters of JSON. */
    size: JSON.stringify(body).length,
    tools: (body.tools ?? []).map(tool => (tool.function ?? tool.custom)?.name),
    /** The whole conversation. */
    text: body.messages.map(textOf).join('\n'),
    prompt: textOf(body.messages[lastPrompt] ?? {}),
    /** What the tools have answered since that prompt. */
    results: body.messages
      .slice(lastPrompt)
      .filter(({ role }) => role === 'tool')
      .map(textOf),
  }
}
