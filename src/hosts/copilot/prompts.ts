import { AGENTS_FOLDER } from './facts'

// What the coordinator is told of Copilot's own tools. A model reads it on each turn.

export const SPAWNING = `- **With a \`task\` tool:** set \`agent_type\` to the member's agent, and \`model\` as below. For several, use \`mode: "background"\`, tell the user who is on what, then collect each with \`read_agent\`.
- **With \`runSubagent\` or \`agent\`:** name the member's agent. If the tool takes no name, begin the prompt with its charter: the text of \`${AGENTS_FOLDER}/<agent>.agent.md\`. Give \`model\` by its display name, as in \`Claude Haiku 4.5 (copilot)\`. One that is unknown or costs more than yours fails the call: try the next, then your own. Calls in one turn run in parallel and block.
- **With neither:** read that file, then do the work yourself as that member, its memory steps included.`

export const STARTING_SCRIBE =
  'With `task`, run it in the background; with `runSubagent`, make it the last call of the last batch; with neither, do its job yourself.'
