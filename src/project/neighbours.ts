import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Host, OtherAgent } from '../hosts/host'
import { DEFAULT_HOST, HOSTS } from '../hosts/list'
import { findProgram } from '../io/programs'
import { hostedName, type Squad } from '../model'
import { idsOf, quote, slug, titleCase, unique } from '../text'

// What a repository has of hosts and agents before it has a team.

/** The hosts that it shows signs of, and the default one. The first runs the team, so that is one that is installed. */
export function proposeHosts(root: string): Host[] {
  const found = Object.values(HOSTS).filter(({ signs }) => signs.some(path => existsSync(join(root, path))))
  const hosts = unique([DEFAULT_HOST, ...found])
  const ready = hosts.find(({ unattended, program }) => unattended && findProgram(program.command[0]))
  return unique([ready ?? DEFAULT_HOST, ...hosts])
}

export async function otherAgentsIn(root: string, hosts: readonly Host[]): Promise<OtherAgent[]> {
  const found = await Promise.all(hosts.map(host => host.otherAgents(root)))
  return [...new Map(found.flat().map(agent => [agent.path, agent])).values()]
}

/** By id, another name in the host for each member that would hide one of the repository's own agents. */
export function freeNames({ agents }: Squad, others: readonly OtherAgent[]): Map<string, string> {
  const theirs = others.flatMap(({ names }) => names)
  const taken = new Set([...theirs, ...agents.map(agent => hostedName(agent).toLowerCase())])
  const clashing = agents.filter(agent => theirs.includes(hostedName(agent).toLowerCase()))
  return new Map(clashing.map(({ id }) => [id, takeFree(`squad-${id}`, taken)]))
}

/** For each of the repository's own agents, how to put it on the team. */
export function invitations({ agents, humans }: Squad, others: readonly OtherAgent[]): string[] {
  const taken = new Set(idsOf([...agents, ...humans]))
  return others
    .filter(({ loads }) => loads)
    .map(({ path, id: stem }) => {
      const id = takeFree(slug(stem) || 'agent', taken)
      const file = `squad/charters/${id}.md`
      const entry = `${quote(id)}: { role: ${quote(titleCase(id))}, charter: ${quote(`./${file}`)} }`
      return `${path} is not on the team. To add it, move it to ${file} and put this under agents: ${entry}`
    })
}

function takeFree(wanted: string, taken: Set<string>): string {
  let name = wanted
  for (let number = 2; taken.has(name.toLowerCase()); number++) name = `${wanted}-${number}`
  taken.add(name.toLowerCase())
  return name
}
