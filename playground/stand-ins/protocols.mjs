// The three model APIs that hosts speak, by the end of their path. `read` gives a request's turns and the names of its
// tools, and `write` the events of a reply.

export const PROTOCOLS = {
  /** Copilot CLI and OpenCode. */
  completions: {
    read: ({ messages, tools = [] }) => ({
      turns: messages.map(({ role, content }) => ({ role, text: textOf(content) })),
      tools: tools.map(tool => (tool.function ?? tool.custom)?.name),
    }),
    write({ text, calls, model }, { cached = 0, credits }) {
      const toolCalls = calls?.map(({ id, tool, args }, index) => ({
        index,
        id,
        type: 'function',
        function: { name: tool, arguments: JSON.stringify(args) },
      }))
      const usage = {
        prompt_tokens: 1000,
        prompt_tokens_details: { cached_tokens: cached },
        completion_tokens: 100,
        total_tokens: 1100,
      }
      const billed = credits === undefined ? undefined : { token_details: [], total_nano_aiu: credits * 1e9 }
      return [
        { choices: [{ index: 0, delta: { role: 'assistant', content: text, tool_calls: toolCalls } }] },
        { choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }] },
        { choices: [], usage, copilot_usage: billed },
      ].map(chunk => ({ id: 'scripted', object: 'chat.completion.chunk', model, ...chunk }))
    },
  },

  /** Claude Code. */
  messages: {
    read: ({ system, messages, tools = [] }) => ({
      turns: [{ role: 'system', content: system }, ...messages].flatMap(({ role, content }) => {
        const results = Array.isArray(content) ? content.filter(({ type }) => type === 'tool_result') : []
        return results.length > 0
          ? [...results.map(result => ({ role: 'tool', text: textOf(result.content) })), { text: textOf(content) }]
          : [{ role, text: textOf(content) }]
      }),
      tools: tools.map(({ name }) => name),
    }),
    write({ text, calls, id, model }, { cached = 0 }) {
      const blocks = calls?.map(call => [
        { type: 'tool_use', id: call.id, name: call.tool, input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call.args) },
      ]) ?? [
        [
          { type: 'text', text: '' },
          { type: 'text_delta', text },
        ],
      ]
      const usage = { input_tokens: 1000 - cached, cache_read_input_tokens: cached, output_tokens: 0 }
      return [
        { type: 'message_start', message: { id, type: 'message', role: 'assistant', model, content: [], usage } },
        ...blocks.flatMap(([block, delta], index) => [
          { type: 'content_block_start', index, content_block: block },
          { type: 'content_block_delta', index, delta },
          { type: 'content_block_stop', index },
        ]),
        {
          type: 'message_delta',
          delta: { stop_reason: calls ? 'tool_use' : 'end_turn' },
          usage: { output_tokens: 100 },
        },
        { type: 'message_stop' },
      ]
    },
  },

  /** Codex. A call whose `args` is text goes to a tool that takes text. */
  responses: {
    read: ({ instructions, input, tools = [] }) => ({
      turns: [{ role: 'system', content: instructions }, ...input].map(({ type = '', role, content, output }) =>
        type.endsWith('_output') ? { role: 'tool', text: textOf(output) } : { role, text: textOf(content) },
      ),
      tools: [...tools, ...input.flatMap(item => item.tools ?? [])]
        .flatMap(tool => tool.tools ?? tool)
        .map(({ name, type }) => name ?? type),
    }),
    write({ text, calls, id }, { cached = 0 }) {
      const items = calls?.map(({ id: callId, tool: name, namespace, args }) =>
        typeof args === 'string'
          ? { type: 'custom_tool_call', call_id: callId, name, input: args }
          : { type: 'function_call', call_id: callId, name, namespace, arguments: JSON.stringify(args) },
      ) ?? [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }]
      const usage = {
        input_tokens: 1000,
        input_tokens_details: { cached_tokens: cached },
        output_tokens: 100,
        total_tokens: 1100,
      }
      return [
        ...items.map(item => ({ type: 'response.output_item.done', item })),
        { type: 'response.completed', response: { id, usage } },
      ]
    },
  },
}

function textOf(content) {
  return typeof content === 'string' ? content : (content ?? []).map(part => part.text ?? '').join('')
}
