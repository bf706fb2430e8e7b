import { activeAgents, aliasesIn, toolLimit, type Agent, type McpServer, type Squad, type ToolAlias } from '../model'
import { given, unique, type Data } from '../text'

// Copilot starts an MCP server for one agent. The other hosts have one list of servers for a project.

const REFERENCE = /\$\{(\w+)\}|\$([A-Z_][A-Z\d_]*)/g

/** By name, each with the tools that any agent has of it. */
export function teamServers(squad: Squad): [string, McpServer][] {
  const all = activeAgents(squad).flatMap(({ mcpServers }) => Object.entries(mcpServers))
  const toolsOf = (name: string): string[] => all.flatMap(([other, { tools }]) => (other === name ? tools : []))
  return [...new Map(all)].map(([name, server]) => [name, { ...server, tools: unique(toolsOf(name)) }])
}

/** The team's servers in a host's own form. `spell` writes a reference to a variable. */
export function serverEntries(
  squad: Squad,
  spell: (variable: string) => string,
  form: (server: McpServer) => Data,
): Data {
  const respell = (_: string, value: unknown): unknown =>
    typeof value === 'string' ? value.replace(REFERENCE, (_all, braced, bare) => spell(braced ?? bare)) : value
  return Object.fromEntries(
    teamServers(squad).map(([name, server]) => [name, given(form(JSON.parse(JSON.stringify(server), respell)))]),
  )
}

/** The variable, if the text is only a reference to one. */
export function referenceIn(text: string): string | undefined {
  return /^\$(?:\{(\w+)\}|([A-Z_][A-Z\d_]*))$/.exec(text)?.slice(1).find(Boolean)
}

export function hasReference(text: string): boolean {
  return text.search(REFERENCE) >= 0 || /\$\{\w+:-/.test(text)
}

/** Undefined if it has them all. */
export function listedTools({ tools }: McpServer): string[] | undefined {
  return tools.includes('*') ? undefined : tools
}

/** The MCP tools that an agent is given, as server and tool. A tool can be `*`. */
export function serverTools({ tools = [], mcpServers }: Agent): [string, string][] {
  const named = tools.filter(tool => tool.includes('/')).map(tool => tool.split(/\/(.*)/s, 2) as [string, string])
  const own = Object.entries(mcpServers)
    .filter(([name]) => !named.some(([server]) => server === name))
    .flatMap(([name, server]) => server.tools.map((tool): [string, string] => [name, tool]))
  return [...named, ...own]
}

/** The team's servers that are not this agent's. */
export function othersServers(squad: Squad, agent?: Agent): string[] {
  const own = agent ? serverTools(agent).map(([server]) => server) : []
  return teamServers(squad)
    .map(([name]) => name)
    .filter(name => !own.includes(name))
}

/** An agent's limit in a host's names for its built-in tools. Undefined if it has none. */
export function builtInTools(agent: Agent, names: Record<ToolAlias, readonly string[]>): string[] | undefined {
  const limit = toolLimit(agent)
  return limit && !limit.includes('*') ? aliasesIn(limit).flatMap(alias => names[alias]) : undefined
}
