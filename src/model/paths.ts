/** Where everything lives, from the project root. */
export const PATHS = {
  squad: '.squad',
  team: '.squad/team.md',
  routing: '.squad/routing.md',
  ceremonies: '.squad/ceremonies.md',
  policy: '.squad/casting/policy.json',
  registry: '.squad/casting/registry.json',
  castingHistory: '.squad/casting/history.json',
  manifest: '.squad/manifest.json',
  presets: '.squad/presets.yml',
  guides: '.squad/guides',

  agents: '.squad/agents',
  skills: '.squad/skills',
  decisions: '.squad/decisions.md',
  inbox: '.squad/decisions/inbox',
  minutes: '.squad/ceremonies',

  sessions: '.squad/sessions',
  log: '.squad/log',
  backup: '.squad/backup',
  scratch: '.squad/scratch',
  state: '.squad/state',
  stop: '.squad/ralph-stop',
} as const

/** What git ignores. */
export const RUNTIME_FOLDERS = [PATHS.sessions, PATHS.log, PATHS.backup, PATHS.scratch, PATHS.state] as const

export function agentFolder(id: string): string {
  return `${PATHS.agents}/${id}`
}

export function charterPath(id: string): string {
  return `${agentFolder(id)}/charter.md`
}

export function historyPath(id: string): string {
  return `${agentFolder(id)}/history.md`
}

export function skillPath(id: string, folder: string = PATHS.skills): string {
  return `${folder}/${id}/SKILL.md`
}

/** What build can write in `.squad`. */
export const GENERATED_PATHS = [
  /^\.squad\/(?:team|routing|ceremonies)\.md$/,
  /^\.squad\/presets\.yml$/,
  /^\.squad\/casting\/(?:policy|registry|history)\.json$/,
  /^\.squad\/agents\/\w[\w-]*\/charter\.md$/,
  /^\.squad\/guides\/\w[\w-]*\.md$/,
  /^\.squad\/skills\/\w[\w-]*\/SKILL\.md$/,
]

/** What agents own. A skill of the config has such a path too, and is known by the manifest. On macOS and Windows, `Charter.md` is the charter. */
export const MEMORY_PATHS = [
  /^\.squad\/(?:decisions\.md$|decisions\/|skills\/|ceremonies\/)/,
  /^\.squad\/agents\/[^/]+\/(?!charter\.md$)/i,
]

export function isMemoryPath(path: string): boolean {
  return MEMORY_PATHS.some(pattern => pattern.test(path))
}

/** The globs that can hand over a guarded path. One that starts with `*` is how a config says "anywhere", and does not. */
export function grantingGlobs(globs: readonly string[] = []): string[] {
  return globs.filter(glob => !/^(?:\.?\/)?(?:\*|\.?$)/.test(glob))
}
