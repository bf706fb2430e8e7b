import type { ForgeKind } from './forge'
import { githubForge } from './github/forge'

export const FORGES: readonly ForgeKind[] = [githubForge]

/** The forge that holds the team's issues. */
export const MAIN_FORGE: ForgeKind = githubForge
