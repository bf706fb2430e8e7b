import { EMPTY_DECISIONS, EMPTY_HISTORY, historyPath, PATHS, workers, type CompiledFile, type Squad } from '../model'

/** The agents' files, as they are before anything is remembered. */
export function compileSeeds(squad: Squad): CompiledFile[] {
  return [
    { path: PATHS.decisions, kind: 'seed', content: EMPTY_DECISIONS },
    { path: `${PATHS.inbox}/.gitkeep`, kind: 'seed', content: '' },
    ...workers(squad).map(({ id }): CompiledFile => ({ path: historyPath(id), kind: 'seed', content: EMPTY_HISTORY })),
  ]
}
