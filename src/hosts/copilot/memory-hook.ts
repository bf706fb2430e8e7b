import type { CompiledFile, Squad } from '../../model'
import { formatJson, writeFields, type Data } from '../../text'
import { memoryFile } from '../memory-script'

// The repository's hook is told which sub-agent is at work, but not which agent the user has chosen. So each agent's file
// has a hook too, which runs only while that agent is active, but only in a folder that the user has trusted for good.

const SCRIPT = '.github/hooks/squad-memory.cjs'

/** Copilot's events, with our word for each. */
const EVENTS = { userPromptSubmitted: 'prompt', subagentStop: 'reply', agentStop: 'stop', preCompact: 'forget' }

const COPILOT_PART = String.raw`function readEvent({ sessionId, agentType, parentAgentId, prompt, response, cwd }) {
  const [type, own] = process.argv.slice(2)
  const named = agentType || agentOfScript()
  // Where both hooks run, one answers.
  const agent = own ? !named && own : Object.keys(team.names).includes(named) && team.names[named]
  // Copilot's own notices, such as that a member has finished, come as prompts too.
  const isDue = type === 'stop' ? agent === 'coordinator' : agent && !/^<system_notification>/.test(prompt)
  return isDue && sessionId && { type, agent, session: sessionId, chat: parentAgentId || sessionId, text: prompt || response, cwd }
}

// With this variable, a script has the repository's hooks run in a folder that is not trusted. It can choose an agent only by the flag.
function agentOfScript() {
  const { GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS: optedIn, COPILOT_LOADER_PID: pid } = process.env
  if (optedIn !== 'true' || !pid) return undefined
  const line = attempt(() => fs.readFileSync('/proc/' + pid + '/cmdline', 'utf8')) || String(spawnSync('ps', ['-ww', '-o', 'args=', '-p', pid]).stdout)
  return (/\0--agent[\0=]([\w-]+)/.exec(line) || /^[^\0]* --agent[ =]([\w-]+)[^\0]*$/.exec(line) || [])[1]
}

function answer(additionalContext) {
  return { additionalContext }
}
`

export function compileMemoryHook(squad: Squad): CompiledFile[] {
  if (!squad.hooks.memory) return []
  const hooks = hooksFor(['userPromptSubmitted', 'subagentStop', 'agentStop', 'preCompact'])
  return [
    {
      path: '.github/hooks/squad-memory.json',
      kind: 'generated',
      keys: 'hooks.memory',
      content: formatJson({ version: 1, hooks }),
    },
    memoryFile(squad, SCRIPT, COPILOT_PART),
  ]
}

/** Workers' hooks differ only in the id, and writing them as YAML for each would be a tenth of a build's own time. */
let workerHooks: string | undefined

/** The `hooks` in the frontmatter of a worker, or of the coordinator. */
export function agentHooks(squad: Squad, id: string): string | undefined {
  if (!squad.hooks.memory) return undefined
  const events = ['userPromptSubmitted', 'preCompact'] as const
  if (id === 'coordinator') return writeFields({ hooks: hooksFor([...events, 'agentStop'], id) })
  workerHooks ??= writeFields({ hooks: hooksFor(events, '<id>') })
  return workerHooks.replaceAll('<id>', id)
}

/** With no Node, no script or a broken one, these succeed and say nothing. */
function hooksFor(events: readonly (keyof typeof EVENTS)[], id?: string): Data {
  const hook = (type: string): Data => {
    const run = `node ${SCRIPT} ${type}${id ? ` '${id}'` : ''}`
    return {
      type: 'command',
      bash: `${run} 2>/dev/null; exit 0`,
      powershell: `try { ${run} 2>$null } catch {}; exit 0`,
      timeoutSec: 10,
    }
  }
  return Object.fromEntries(events.map(event => [event, [hook(EVENTS[event])]]))
}
