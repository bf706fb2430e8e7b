import { join } from 'node:path'
import { homeOf } from '../../adapters/sandbox/homes'
import type { Diagnosis } from '../../compile/target'
import type { Squad } from '../../model'
import { checkDoubles, checkHookSwitches, checkNestedHooks, checkTwins, twinOf } from '../doctor'
import type { OtherAgent } from '../host'
import { agentsIn } from '../other-agents'
import { agentFilePath, AGENTS_FOLDER, HOME, SETTINGS_FILES } from './facts'

/** What lies around the team, in the repository or the user's home, and changes what Copilot makes of it. */
export function checkSurroundings(root: string, squad: Squad): Diagnosis[] {
  const home = homeOf(HOME)
  return [
    ...checkAgents(root, home, squad),
    ...(checkNestedHooks(root, squad, 'Copilot CLI') ??
      checkHookSwitches(root, squad, [...SETTINGS_FILES, join(home, 'settings.json')])),
  ]
}

export function findOtherAgents(root: string): OtherAgent[] {
  return [AGENTS_FOLDER, '.claude/agents'].flatMap(folder => agentsIn(root, folder))
}

/** Copilot drops a broken or doubled agent with only a log line. */
function checkAgents(root: string, home: string, squad: Squad): Diagnosis[] {
  const others = findOtherAgents(root)
  const fix = 'Begin it with frontmatter that has a description, or move it out of that folder.'
  const broken = others.filter(agent => !agent.loads && agent.path.startsWith(AGENTS_FOLDER) && !twinOf(squad, agent))
  const personal = agentsIn(home, 'agents').filter(({ loads }) => loads)
  return [
    ...checkDoubles(squad, others, { name: 'Copilot', agentFile: agentFilePath }),
    ...broken.map(({ path }): Diagnosis => ({
      name: 'agents',
      status: 'warning',
      message: `${path} is not a valid agent.`,
      fix,
    })),
    ...checkTwins(
      squad,
      personal,
      (path, twin) => `Copilot runs your own ${join(home, path)} in place of the team's "${twin}".`,
    ),
  ]
}
