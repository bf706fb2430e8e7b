import { spawnSync } from 'node:child_process'
import { delimiter, join } from 'node:path'
import { COPILOT, scriptModel } from './copilot'
import { folder, PACKAGE_ROOT, start, type Repo } from './repo'

/** Claude Code, Codex and OpenCode are no dev dependencies. `npm run test:hosts` installs them, and sets this. */
export const hasHosts = Boolean(process.env.REAL_HOSTS)

export const hasBubblewrap =
  spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-user', '--unshare-pid', '--proc', '/proc', 'true']).status === 0

const BIN = join(PACKAGE_ROOT, '.ci/hosts/node_modules/.bin')

/** Puts those three on the project's PATH, with a home of its own that points them at a scripted model. */
export async function scriptHosts(project: Repo, script, bill?) {
  const model = await scriptModel(project, script, bill)
  const home = folder({
    '.codex/config.toml': [
      'model_provider = "scripted"',
      'analytics.enabled = false',
      'features.plugins = false',
      '[model_providers.scripted]',
      'name = "Scripted"',
      `base_url = "${model.url}"`,
      'env_key = "SCRIPTED_KEY"',
      'request_max_retries = 0',
      'stream_max_retries = 0\n',
    ].join('\n'),
    '.claude/settings.json': '{}\n',
    // With this there, OpenCode does not ask the registry for its plugin library.
    '.config/opencode/package-lock.json': JSON.stringify({
      packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
    }),
    '.config/opencode/node_modules/.keep': '',
  })
  const provider = {
    npm: '@ai-sdk/openai-compatible',
    options: { baseURL: model.url },
    models: { session: {}, small: {} },
  }
  Object.assign(project.env, {
    HOME: home.root,
    // Codex sets up no sandbox for a home in the folder for temporary files.
    TMPDIR: folder().root,
    COPILOT_HOME: home.path('.copilot'),
    PATH: [BIN, process.env.PATH.split(delimiter).filter(place => place !== join(COPILOT, '..'))]
      .flat()
      .join(delimiter),
    ANTHROPIC_BASE_URL: new URL(model.url).origin,
    ANTHROPIC_API_KEY: 'scripted',
    CLAUDE_CODE_MAX_RETRIES: '0',
    SCRIPTED_KEY: 'scripted',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({ model: 'scripted/session', provider: { scripted: provider } }),
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    npm_config_registry: 'http://127.0.0.1:9',
    npm_config_offline: 'true',
  })
  return { ...model, home }
}

/** Runs a host on one prompt, as a person would. */
export function chat(project: Repo, command: string[], input: string, cwd = project.root) {
  return start(join(BIN, command[0]), command.slice(1), { cwd, env: { ...project.env, PWD: cwd }, input }).done
}

/** The tool call with which the host that sent `request` runs a shell command. */
export function shell({ api, tools }, command: string) {
  if (api === 'messages') return { tool: 'Bash', args: { command } }
  if (api === 'completions') return { tool: 'bash', args: { command, description: 'Work' } }
  return tools.includes('exec_command')
    ? { tool: 'exec_command', args: { cmd: command } }
    : { tool: 'exec', args: `text(await tools.exec_command(${JSON.stringify({ cmd: command })}))` }
}

/** An MCP server with the tools `look` and `poke`, which answer with its variable WORD. */
export const MCP_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', line => {
  const { id, method, params } = JSON.parse(line)
  const results = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'db', version: '1' } },
    'tools/list': { tools: ['look', 'poke'].map(name => ({ name, description: name, inputSchema: { type: 'object' } })) },
    'tools/call': { content: [{ type: 'text', text: 'The word is ' + process.env.WORD }] },
  }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: results[method] ?? {} }))
})`
