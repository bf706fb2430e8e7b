import { join } from 'node:path'
import { findConfig } from '../config/load/find'
import { isInside } from '../io/files'
import { PATHS } from '../model'
import type { BuildOptions, BuildResult } from '../project/build'
import type { ThreadResult } from '../project/thread'
import { TARGETS } from '../targets'

export { buildProject as build } from '../project/build'

/** Builds, and again each time that something changes which the config is made of. A failure is yielded, not thrown. */
export async function* buildOnChange(options: BuildOptions): AsyncGenerator<ThreadResult<BuildResult>, never> {
  const { cwd, config, dryRun } = options
  const [{ runInThread }, { filesToTrack, trackInputs, untilChanged }] = await Promise.all([
    import('../project/thread'),
    import('../project/inputs'),
  ])
  const { root, file } = findConfig({ cwd, config })
  const outputs = [PATHS.squad, '.gitignore', '.gitattributes', ...TARGETS.map(({ folder }) => folder)]
  const isOutput = (path: string): boolean => path === root || outputs.some(name => isInside(join(root, name), path))
  let files = [file]
  for (;;) {
    const startedAt = Date.now()
    const result = await runInThread('build', { cwd, config, dryRun })
    files = filesToTrack(result, files)
    const inputs = trackInputs(files, startedAt, isOutput)
    yield result
    await untilChanged(inputs)
  }
}
