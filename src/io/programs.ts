import { accessSync, constants } from 'node:fs'
import { delimiter, resolve } from 'node:path'
import { isFile } from './files'

/** The file that a shell would start for `name`. On Windows that includes `.cmd` shims. */
export function findProgram(
  name: string,
  cwd: string = process.cwd(),
  env: NodeJS.ProcessEnv = process.env,
): string | undefined {
  const folders = /[\\/]/.test(name) ? [cwd] : (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean)
  const endings = process.platform === 'win32' ? [...(env.PATHEXT ?? '.EXE;.CMD;.BAT').split(';'), ''] : ['']
  return folders.flatMap(folder => endings.map(ending => resolve(folder, name + ending))).find(canRun)
}

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return isFile(file)
  } catch {
    return false
  }
}
