import { memberDescription } from '../../compile/agents'
import { definition } from '../../compile/notice'
import { hostedName, onlyReads } from '../../model'
import {
  FIXED_MODELS,
  fixedModel,
  HOOK_SCRIPTS,
  hostFrom,
  jsonPart,
  NO_AGENT_IN_HOOKS,
  NO_COORDINATOR,
  NO_EFFORT,
} from '../dialect'
import { hasGuard, toolPatterns } from '../guard'
import { serverEntries } from '../servers'

// From Cursor's documentation.

const HOOKS_FILE = '.cursor/hooks.json'
const SERVERS_FILE = '.cursor/mcp.json'

export const cursorHost = hostFrom({
  id: 'cursor',
  name: 'Cursor',
  isTested: false,
  folder: '.cursor',
  program: { title: 'Cursor CLI', command: ['cursor-agent', '--version'], hasEditors: true },
  signs: ['.cursor', '.cursorrules'],
  ending: '.md',
  settings: [HOOKS_FILE, SERVERS_FILE, '.cursor/cli.json'],
  shared: [HOOKS_FILE, SERVERS_FILE],
  instructionsFile: 'AGENTS.md',
  skillFolders: ['.agents/skills', '.claude/skills', '.cursor/skills'],
  models: {
    tiers: { premium: [], standard: [], fast: ['fast'] },
    has: id => id.startsWith('composer-'),
  },
  chatCommand: 'cursor-agent "Ask the squad to ..."',
  advice: () => ({
    spawning: "Start a member as the subagent with its agent's name. Calls in one turn run in parallel.",
    scribe: 'Start it last.',
    models: FIXED_MODELS,
  }),
  memberFile(squad, agent, prompt) {
    const fields = {
      name: hostedName(agent),
      description: memberDescription(agent),
      model: fixedModel(squad, agent) ?? 'inherit',
      readonly: onlyReads(agent.tools) || undefined,
    }
    return definition(squad, fields, prompt)
  },
  guard: {
    tools: toolPatterns('Shell', 'Write|Delete', 'AskQuestion'),
    denial: "  console.log(JSON.stringify({ permission: 'deny', user_message: reason, agent_message: reason }))",
    args: 'parsed(input.tool_input)',
    agent: 'undefined',
  },
  memory: `function readEvent({ conversation_id: session }) {
  return { type: 'prompt', agent: 'coordinator', session, chat: session, seesNoMembers: true }
}

function answer(context) {
  return { additional_context: context }
}
`,
  files: squad => [
    ...jsonPart(HOOKS_FILE, {
      version: 1,
      hooks: {
        preToolUse: hasGuard(squad)
          ? [{ command: `node .cursor/${HOOK_SCRIPTS.guard}`, matcher: 'Shell|Write|Delete' }]
          : undefined,
        sessionStart: squad.hooks.memory ? [{ command: `node .cursor/${HOOK_SCRIPTS.memory}` }] : undefined,
      },
    }),
    ...jsonPart(SERVERS_FILE, {
      mcpServers: serverEntries(
        squad,
        variable => `\${env:${variable}}`,
        ({ command, args, env, url, headers }) => ({ command, args, env, url, headers }),
      ),
    }),
  ],
  support: squad => ({
    delegation: 'in parallel, when you ask for the squad',
    delegateOnly: NO_COORDINATOR,
    modelTiers: {
      lacks: "has no model for the premium and standard tiers, and uses the session's.",
      hint: 'Name them in models.cursor.',
      affects: agent => !fixedModel(squad, agent),
    },
    reasoningEffort: NO_EFFORT,
    toolLimits: {
      lacks: 'can only make a member read-only, and has no other limit on tools.',
    },
    mcpServers: { lacks: "gives all of each server's tools to every agent." },
    skills: 'found',
    blockedCommands: 'denied',
    questions: { lacks: 'has no hook for questions, so they are not counted.' },
    ...NO_AGENT_IN_HOOKS,
  }),
})
