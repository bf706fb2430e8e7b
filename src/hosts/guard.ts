import { script } from '../compile/notice'
import type { Guarded } from '../compile/target'
import { grantingGlobs, hostedName, MEMORY_PATHS, PATHS, type CompiledFile, type Squad } from '../model'
import { formatJson, globSources } from '../text'
import { guardScript, type GuardDialect } from './guard-script'

export function hasGuard({ hooks }: Squad): boolean {
  return Boolean(hooks.allowedWritePaths) || hooks.blockedCommands.length > 0 || hooks.maxAskUser !== undefined
}

/** The script of a host's guard. */
export function guardFile(squad: Squad, path: string, guarded: Guarded, dialect: GuardDialect): CompiledFile {
  const { allowedWritePaths, blockedCommands, maxAskUser } = squad.hooks
  const globs = allowedWritePaths && globSources(allowedWritePaths)
  const policy = {
    blockedCommands,
    maxAskUser,
    agents: squad.agents.map(hostedName),
    allowed: globs?.include,
    excluded: globs?.exclude,
    memory: [...MEMORY_PATHS.map(({ source }) => source), ...globSources([PATHS.log]).include],
    guarded: [...guarded.paths.map(({ source }) => source), `^${squad.configFile.replace(/[^\w/-]/g, '\\$&')}$`],
    switches: guarded.switches.map(({ source }) => source).join('|'),
    granted: globSources(grantingGlobs(allowedWritePaths)).include,
  }
  const content = script(squad, `const policy = ${formatJson(policy)}\n${guardScript(dialect)}`)
  return { path, kind: 'generated', keys: 'hooks', content }
}

/** The `tools` of a dialect, from patterns for whole names. */
export function toolPatterns(runs: string, writes: string, asks: string): string {
  return `const RUNS = /^(${runs})$/\nconst WRITES = /^(${writes})$/\nconst ASKS = /^(${asks})$/`
}
