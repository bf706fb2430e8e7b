import type { ConnectedRuntime } from '../connected'

/** The remote's branches that have to do with the names that we push. */
export function listOurBranches({ remote }: Pick<ConnectedRuntime, 'remote'>): Promise<string[]> {
  return remote.branches('squad')
}

/** git keeps branches as files, so it cannot have both `a` and `a/b`. */
export function whyNoRoom(wanted: string, branches: readonly string[]): string | undefined {
  const other = branches.find(name => wanted.startsWith(`${name}/`) || name.startsWith(`${wanted}/`))
  return other && `the remote has a branch "${other}", and git cannot have ${wanted} beside it; rename "${other}"`
}
