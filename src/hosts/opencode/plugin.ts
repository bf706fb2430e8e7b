import { notice } from '../../compile/notice'
import type { CompiledFile, Squad } from '../../model'
import { HOOK_SCRIPTS } from '../dialect'
import { hasGuard, toolPatterns } from '../guard'
import type { GuardDialect } from '../guard-script'

// OpenCode has plugins where others have hooks. This one starts the same two scripts.

const TOOLS = ['bash', 'write|edit|multiedit|apply_patch', 'question'] as const

export const GUARD: GuardDialect = {
  tools: toolPatterns(...TOOLS),
  denial: '  console.log(JSON.stringify(reason))',
  args: 'input.tool_input.patchText || input.tool_input',
  agent: 'input.agent',
}

export const MEMORY = `function readEvent(event) {
  const agent = Object.keys(team.names).includes(event.agent) && team.names[event.agent]
  return (event.type === 'stop' ? agent === 'coordinator' : agent) && { ...event, agent }
}

function answer(context) {
  return context
}
`

const PLUGIN = `export async function Squad({ directory: cwd }) {
  const { spawnSync } = await import('node:child_process')
  const { existsSync } = await import('node:fs')
  const { fileURLToPath } = await import('node:url')
  const [agents, parents] = [new Map(), new Map()]
  const ask = (script, input) => {
    const file = fileURLToPath(new URL('../' + script, import.meta.url))
    const { stdout } = existsSync(file) ? spawnSync('node', [file], { input: JSON.stringify({ ...input, cwd }), encoding: 'utf8', timeout: 30000 }) : {}
    return stdout && JSON.parse(stdout)
  }
  const tell = (type, session, text) => ask('${HOOK_SCRIPTS.memory}', { type, agent: agents.get(session), session, chat: parents.get(session) || session, text })
  return {
    async event({ event: { type, properties } }) {
      if (type === 'session.created') parents.set(properties.info.id, properties.info.parentID)
      if (type === 'session.compacted') tell('forget', properties.sessionID)
      if (type === 'session.idle') tell('stop', properties.sessionID)
    },
    async 'chat.message'({ sessionID }, { message, parts }) {
      agents.set(sessionID, message.agent)
      const prompt = parts.find(({ type }) => type === 'text')
      const context = prompt && tell('prompt', sessionID, prompt.text)
      if (context) parts.push({ ...prompt, id: prompt.id + 's', text: context, synthetic: true })
    },
    async 'tool.execute.before'({ tool, sessionID }, { args }) {
      const call = { tool_name: tool, tool_input: args, session_id: parents.get(sessionID) || sessionID, agent: agents.get(sessionID) }
      const reason = /^(${TOOLS.join('|')})$/.test(tool) && ask('${HOOK_SCRIPTS.guard}', call)
      if (reason) throw new Error(reason)
    },
    async 'tool.execute.after'({ tool }, result) {
      if (tool === 'task' && result) tell('reply', result.metadata.sessionId, result.output)
    },
  }
}
`

export function pluginFiles(squad: Squad): CompiledFile[] {
  if (!hasGuard(squad) && !squad.hooks.memory) return []
  const content = `// ${notice(squad)}\n/* eslint-disable */\n// prettier-ignore\n${PLUGIN}`
  return [{ path: '.opencode/plugins/squad.js', kind: 'generated', keys: 'hooks', content }]
}
