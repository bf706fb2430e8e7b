import { readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { LARGE, ownConfig, peerConfig, SMALL } from './configs'
import { compare, type Case } from './timing'
import { CLI, createRepo, type Workspace } from './workspace'

const CONFIG = 'squad.config.ts'

/** Syntax that takes more than stripping types. */
const ENUM = `enum Tier { Low, High = 1 << 1 }
const tierOf = (tier?: Tier) => tier
export { tierOf }
export { sep } from 'node:path'
`
/** Syntax that only Babel compiles. */
const NAMESPACE = 'namespace Tier { export const low = 0 }\n'

export function benchBuild(workspace: Workspace): void {
  const [small, edited] = buildCases(workspace, '20 agents', CLI, mark => ownConfig(SMALL, mark))
  const [, compiled] = buildCases(workspace, '20 agents and an enum', CLI, mark => ownConfig(SMALL, mark) + ENUM)
  const [, babel] = buildCases(workspace, '20 agents and a namespace', CLI, mark => ownConfig(SMALL, mark) + NAMESPACE)
  const [large, largeEdited] = buildCases(workspace, '200 agents', CLI, mark => ownConfig(LARGE, mark))
  const peers = workspace.peer ? peerCases(workspace, workspace.peer) : []
  console.log('\nbuild')
  compare(
    workspace,
    [small, edited, compiled, babel, large, largeEdited, ...peers],
    [
      [small, peers[0], '0.55'],
      [edited, peers[1], '0.8'],
      [compiled, peers[1], '0.8'],
      [babel, peers[1], '0.8'],
      [large, small, '3'],
      [largeEdited, edited, '3'],
    ],
  )
}

function peerCases(workspace: Workspace, peer: string): Case[] {
  const home = join(peer, 'node_modules/@bradygaster/squad-cli')
  const { version, bin } = JSON.parse(readFileSync(join(home, 'package.json'), 'utf8')) as {
    version: string
    bin: { squad: string }
  }
  const cases = buildCases(workspace, `the original ${version}`, join(home, bin.squad), mark => peerConfig(SMALL, mark))
  for (const { cwd } of cases) symlinkSync(join(peer, 'node_modules'), join(cwd, 'node_modules'))
  return cases
}

/** A build with nothing changed and a build after an edit, each in a project of its own. */
function buildCases(workspace: Workspace, name: string, cli: string, config: (mark?: string) => string): [Case, Case] {
  const create = (label: string): Case => ({
    label,
    cwd: createRepo(workspace, label, { [CONFIG]: config(), 'package.json': '{ "type": "module" }' }),
    args: [cli, 'build'],
  })
  const edited = create(`${name}, edited`)
  let edits = 0
  return [
    create(name),
    {
      ...edited,
      prepare: () => writeFileSync(join(edited.cwd, CONFIG), config(` Edit ${++edits}.`)),
      verify() {
        if (!readFileSync(join(edited.cwd, '.squad/agents/dev0/charter.md'), 'utf8').includes(`Edit ${edits}.`))
          throw new Error(`"${edited.label}" did not build the edit.`)
      },
    },
  ]
}
