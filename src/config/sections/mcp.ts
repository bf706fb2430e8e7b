import { MCP_TYPES, type McpServer, type McpType } from '../../model'
import { holdsSecret, isLiteralSecret } from '../../text'
import { anyText, choice, filledList, line, list, object, record, text } from '../checks'
import type { Context } from '../context'
import type { ConfigPath } from '../problems'

export interface McpServerConfig {
  /** The transport. @default 'http' with `url`, else 'local' */
  type?: McpType
  /** The program that starts a local server. Required, unless there is a `url`. */
  command?: string
  /** Its arguments. @default [] */
  args?: readonly string[]
  /** Its environment. Write a secret as `'${NAME}'`. @default {} */
  env?: Readonly<Record<string, string>>
  /** The address of a remote server. Required, unless there is a `command`. */
  url?: string
  /** Headers for a remote server. Write a secret as `'Bearer ${NAME}'`. @default {} */
  headers?: Readonly<Record<string, string>>
  /** The server's tools that the agent gets. @default ['*'] */
  tools?: readonly string[]
}

export const mcpServerSchema = object<McpServerConfig>({
  type: choice(MCP_TYPES),
  command: line,
  args: list(anyText),
  env: record(anyText),
  url: text,
  headers: record(anyText),
  tools: filledList(line, "Leave it out for all of the server's tools."),
})

export function resolveMcpServers(
  context: Context,
  path: ConfigPath,
  servers: Record<string, McpServerConfig | false>,
): Record<string, McpServer> {
  return Object.fromEntries(
    Object.entries(servers).flatMap(([name, server]) =>
      server ? [[name, resolveServer(context, [...path, name], server)]] : [],
    ),
  )
}

function resolveServer(context: Context, path: ConfigPath, server: McpServerConfig): McpServer {
  const type = server.type ?? (server.url ? 'http' : 'local')
  const remote = type === 'http' || type === 'sse'
  const needed = remote ? 'url' : 'command'
  if (!server[needed])
    context.report([...path, needed], 'is missing.', 'A server needs a `command` to start it, or a `url` to reach it.')
  for (const key of remote ? (['command', 'args', 'env'] as const) : (['url', 'headers'] as const)) {
    if (server[key])
      context.report([...path, key], `has no effect on a server of type "${type}".`, 'Remove it.', { key: true })
  }
  ensureNoSecrets(context, path, server)
  const { command, args = [], env, url, headers, tools = ['*'] } = server
  return { type, command, args: remote ? undefined : [...args], env, url, headers, tools: [...tools] }
}

/** The server's settings are written to a file that is committed. */
function ensureNoSecrets(
  { report }: Context,
  path: ConfigPath,
  { command = '', args = [], env = {}, url = '', headers = {} }: McpServerConfig,
): void {
  const check = (at: ConfigPath, value: string | undefined, name: string = ''): void => {
    if (!value) return
    const named = [
      [name, value],
      ...[...value.matchAll(/(?:^|[?&\s])-*([\w-]+)=([^&\s]*)/g)].map(match => match.slice(1)),
    ]
    if (!holdsSecret(value) && !named.some(([key = '', literal = '']) => isLiteralSecret(key, literal))) return
    const hint = "Write a reference in plain quotes, such as '${MY_TOKEN}', and set that variable."
    report([...path, ...at], 'holds a secret, which would be committed.', hint, { secret: true })
  }
  check(['command'], command)
  check(['url'], url)
  for (const [index, value] of args.entries())
    check(['args', index], value, /^--[\w-]+$/.exec(args[index - 1] ?? '')?.[0])
  for (const [name, value] of Object.entries(env)) check(['env', name], value, name)
  for (const [name, value] of Object.entries(headers)) check(['headers', name], value, name)
}
