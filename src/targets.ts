import { compileFor } from './compile/compile'
import type { Target } from './compile/target'
import { FORGES, MAIN_FORGE } from './forges/list'
import { HOST_TARGETS, MAIN_HOST } from './hosts/list'
import { GENERATED_PATHS, hostedName, isMemoryPath, type CompiledFile, type Layout, type Squad } from './model'

/** The hosts that have files of their own, and the forges. */
export const TARGETS: readonly Target[] = [...HOST_TARGETS, ...FORGES]

const GENERATED = [...GENERATED_PATHS, ...TARGETS.flatMap(({ generated }) => generated)]

/** What no agent may change, unless it is memory. The hosts' hooks and the check of a run's diff both go by this. */
const GUARDED = [
  /^squad\.config\.\w+$/i,
  /^\.squad\/manifest\.json$/i,
  ...GENERATED,
  ...TARGETS.map(({ guarded }) => guarded),
]

/** Every file of a team. The same team always gives the same bytes. */
export function compileSquad(squad: Squad): CompiledFile[] {
  return compileFor(squad, TARGETS, { host: MAIN_HOST.name, forge: MAIN_FORGE.name }, GUARDED)
}

/** Whether build could have written this file. It never replaces or removes any other. */
export function isGeneratedPath(path: string): boolean {
  return GENERATED.some(pattern => pattern.test(path))
}

/** Whether this lies beside a skill's generated `SKILL.md`, where build copies the skill's other files. */
export function isSkillFilePath(path: string): boolean {
  const parts = path.split('/')
  const isPlain = parts.every(part => !/^(?:\.{0,2}|\.git)$|\\/i.test(part))
  return isPlain && parts.length > 3 && isGeneratedPath([...parts.slice(0, 3), 'SKILL.md'].join('/'))
}

export const LAYOUT: Layout = {
  isGuarded: path => !isMemoryPath(path) && GUARDED.some(pattern => pattern.test(path)),
  agentFile: agent => MAIN_HOST.agentFile(hostedName(agent)),
}
