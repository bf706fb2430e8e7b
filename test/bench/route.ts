import { compare, type Case } from './timing'
import { addMemory, initTeam, versionsOf } from './versions'
import type { Workspace } from './workspace'

/** The members of the preset `web-app`, with what each has worked on. */
const SUBJECTS = {
  lead: ['milestone', 'tradeoff', 'ownership'],
  frontend: ['tooltip', 'focus', 'sidebar'],
  backend: ['refunds', 'ledger', 'rounding'],
  tester: ['fixture', 'snapshot', 'timeout'],
  docs: ['tutorial', 'glossary', 'screenshot'],
}
const UNMATCHED = 'Refunds are a cent off in the ledger'
const WANTED =
  '### 2024-01-01: Refunds round half to even\n**What:** A refund is rounded to the cent as the ledger does it.\n\n'

const COMMANDS: [label: string, args: string[], expected: RegExp][] = [
  ['route, by a rule', ['route', 'Add a webhook'], /backend/],
  ['route, no rule', ['route', UNMATCHED], /backend|lead/],
  ['context', ['context', 'backend', UNMATCHED], /half to even/],
]

/** Times `route` and `context` on a team with a past, beside the release. */
export function benchRoute(workspace: Workspace): void {
  const [own = [], released = []] = versionsOf(workspace).map(version => {
    const cwd = initTeam(workspace, version, 'route', 'web-app')
    addMemory(cwd, SUBJECTS, 120, WANTED)
    return COMMANDS.map(([label, args, expected]): Case => ({
      label: `${label}, ${version.name}`,
      cwd,
      args: [version.cli, ...args],
      verify(stdout) {
        if (!expected.test(stdout)) throw new Error(`"${label}" did not print ${expected}:\n${stdout}`)
      },
    }))
  })
  console.log('\nroute')
  compare(
    workspace,
    [...own, ...released],
    own.map((one, index) => [one, released[index], '1']),
  )
}
