import { memberDescription } from '../../compile/agents'
import { notice } from '../../compile/notice'
import { hostedName, type Agent, type CompiledFile, type McpServer, type Squad } from '../../model'
import type { Data } from '../../text'
import { effortOf, fixedModel, jsonPart } from '../dialect'
import { hookGroups } from '../hook-groups'
import { hasReference, listedTools, referenceIn, teamServers } from '../servers'
import { CONFIG_FILE, FOLDER, HOOKS_FILE } from './facts'
import { HOOKS } from './hooks'
import { multiline, pairs } from './toml'

/** Codex drops an agent that has any other key, such as `tools`. */
export function memberFile(squad: Squad, agent: Agent, prompt: string): string {
  const fields = pairs({
    name: hostedName(agent),
    description: memberDescription(agent),
    model: fixedModel(squad, agent),
    model_reasoning_effort: effortOf(agent),
  })
  return [`# ${notice(squad)}`, ...fields, `developer_instructions = ${multiline(prompt)}`, ''].join('\n')
}

export function settingsFiles(squad: Squad): CompiledFile[] {
  // A hook starts in the folder of the chat, which may be any in the repository.
  const hooks = hookGroups(squad, HOOKS, script => `"$(git rev-parse --show-toplevel)/${FOLDER}/${script}"`)
  const content = serversOf(squad)
    .map(([name, entry]) => [`[mcp_servers.${name}]`, ...pairs(entry), ''].join('\n'))
    .join('\n')
  return [
    ...jsonPart(HOOKS_FILE, { hooks }),
    ...(content ? [{ path: CONFIG_FILE, kind: 'block', content } as const] : []),
  ]
}

/** Those that Codex can start. */
export function serversOf(squad: Squad): [string, Data][] {
  return teamServers(squad).flatMap(([name, server]): [string, Data][] => {
    const entry = serverEntry(server)
    return entry ? [[name, entry]] : []
  })
}

/** Undefined if Codex cannot start it. It fills in no variable, and can only pass one on whole. */
export function serverEntry(server: McpServer): Data | undefined {
  const { type, command, args, url } = server
  const [env, headers] = [Object.entries(server.env ?? {}), Object.entries(server.headers ?? {})]
  const passed = env.filter(([name, value]) => referenceIn(value) === name)
  const bearer = headers.find(([name, value]) => /^authorization$/i.test(name) && referenceIn(tokenIn(value)))
  const whole = headers.filter(([, value]) => referenceIn(value))
  const literalEnv = env.filter(entry => !passed.includes(entry))
  const literalHeaders = headers.filter(entry => entry !== bearer && !whole.includes(entry))
  const texts = [command, url, ...(args ?? []), ...[...literalEnv, ...literalHeaders].map(([, value]) => value)]
  if (type === 'sse' || texts.some(text => text && hasReference(text))) return undefined
  const table = (entries: unknown[][]): unknown => (entries.length > 0 ? Object.fromEntries(entries) : undefined)
  return {
    command,
    args,
    url,
    env: table(literalEnv),
    env_vars: passed.length > 0 ? passed.map(([name]) => name) : undefined,
    bearer_token_env_var: bearer && referenceIn(tokenIn(bearer[1])),
    http_headers: table(literalHeaders),
    env_http_headers: table(whole.map(([name, value]) => [name, referenceIn(value)])),
    enabled_tools: listedTools(server),
  }
}

function tokenIn(header: string): string {
  return /^Bearer (.+)/.exec(header)?.[1] ?? ''
}
