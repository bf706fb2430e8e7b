import { allowsTool, MAX_AGENT_FILE_CHARS } from '../hosts/copilot/facts'
import { describeAgent, describeProfile, describeProject, introduceAgent } from '../model/charter'
import type { CompiledFile } from '../model/files'
import { pinnedModel } from '../model/models'
import { agentFilePath, charterPath, PATHS, skillPath } from '../model/paths'
import type { Agent, Squad } from '../model/squad'
import { writeFrontmatter } from '../text/frontmatter'
import { bullets, code, paragraphs, plain, section } from '../text/markdown'
import { clip, unique } from '../text/strings'
import { document, notice } from './notice'
import { ralph, readMemory, REPORT_MEMORY, SCRIBE, writeMemory } from './prompts'

/** Every description goes into the prompt of any agent that can spawn others. The charter keeps the whole text. */
const MAX_DESCRIPTION_CHARS = 1024

/** A charter for everyone, and a Copilot agent for those who are active. */
export function compileAgents(squad: Squad): CompiledFile[] {
  return squad.agents.flatMap((agent): CompiledFile[] => {
    const keys = `agents.${agent.id}`
    const charter: CompiledFile = {
      path: charterPath(agent.id),
      kind: 'generated',
      keys: `${keys}.charter`,
      content: charterFile(squad, agent),
    }
    if (agent.status !== 'active') return [charter]
    return [
      charter,
      { path: agentFilePath(agent.copilotName), kind: 'generated', keys, content: agentFile(squad, agent) },
    ]
  })
}

function charterFile(squad: Squad, agent: Agent): string {
  const { preferred, fallback, rationale } = agent.model
  const model = bullets(
    `**Preferred:** ${plain(preferred)}`,
    fallback.length > 0 && `**Fallback:** ${fallback.map(plain).join(', ')}`,
    rationale && `**Rationale:** ${plain(rationale)}`,
    agent.reasoningEffort && `**Reasoning effort:** ${agent.reasoningEffort}`,
  )
  // A charter that was once a file of its own has a title and a Model section already.
  const { charter = '' } = agent
  const title = /^# .*/.exec(charter)?.[0].toLowerCase()
  const hasTitle = [agent.name, agent.id].some(name => title?.includes(name.toLowerCase()))
  const idle = agent.status !== 'active' && `This agent is ${agent.status} and gets no work.`
  const ownModel = /^## Model[ \t]*\n((?:(?!## ).*\n?)*)/im.exec(charter)?.[1]
  const agrees = [preferred, ...fallback, agent.reasoningEffort ?? ''].every(word => ownModel?.includes(word))
  return document(
    squad,
    hasTitle
      ? paragraphs(idle, charter, section('Profile', describeProfile(agent)))
      : paragraphs(`# ${plain(agent.name)} — ${plain(agent.role)}`, idle, describeAgent(agent)),
    builtInJob(squad, agent),
    ownModel === undefined
      ? section('Model', model)
      : !agrees && section('Model in effect', 'The config sets this, whatever "Model" says above.', model),
  )
}

/** Text that would take the file past GitHub's limit stays in the file that has it anyway, and the agent is sent there. */
function agentFile(squad: Squad, agent: Agent): string {
  const frontmatter = agentFrontmatter(squad, agent)
  const render = (charter: string, project: string): string =>
    `${frontmatter}\n${paragraphs(introduceAgent(squad, agent), charter, section('Project', project), duties(squad, agent))}\n`
  const charter = describeAgent(agent)
  const project = describeProject(squad)
  const charterPointer = `Your charter is \`${charterPath(agent.id)}\`. Read all of it before anything else.`
  const projectPointer = project && `Read "Project Context" in \`${PATHS.team}\` before you start.`
  const forms = [
    [charter, project],
    [charter, projectPointer],
    [charterPointer, project],
  ] as const
  return (
    forms.map(form => render(form[0], form[1])).find(text => text.length <= MAX_AGENT_FILE_CHARS) ??
    render(charterPointer, projectPointer)
  )
}

function builtInJob({ watch }: Squad, { id }: Agent): string | undefined {
  if (id === 'ralph') return ralph(watch.labels.map(code).join(' or '))
  return id === 'scribe' ? SCRIBE : undefined
}

function duties(squad: Squad, agent: Agent): string {
  const job = builtInJob(squad, agent)
  if (job) return job
  // Copilot CLI preloads the skills in the frontmatter. Other clients do not.
  const ownSkills =
    agent.skills.length > 0 &&
    `These skills always apply; read them unless you have their text: ${agent.skills.map(id => code(skillPath(id))).join(', ')}.`
  return section(
    'Team memory',
    readMemory(agent.id),
    ownSkills,
    allowsTool(agent.tools, 'edit') ? writeMemory(agent.id) : REPORT_MEMORY,
  )
}

function agentFrontmatter(squad: Squad, agent: Agent): string {
  const servers = Object.keys(agent.mcpServers)
  const listed = agent.tools
  // A `tools` list would otherwise hide the servers that were declared for this very agent.
  const serverTools = servers
    .filter(server => !listed?.some(tool => tool.startsWith(`${server}/`)))
    .map(server => `${server}/*`)
  return writeFrontmatter(
    {
      name: agent.copilotName,
      description: clip(agent.description ?? `${agent.name}: ${agent.role}`, MAX_DESCRIPTION_CHARS),
      tools: listed && unique([...listed, ...serverTools]),
      model: pinnedModel(agent),
      'reasoning-effort': agent.reasoningEffort,
      skills: agent.skills.length > 0 ? agent.skills : undefined,
      'mcp-servers': servers.length > 0 ? agent.mcpServers : undefined,
    },
    notice(squad),
  )
}
