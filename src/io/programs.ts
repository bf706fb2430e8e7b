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

/** The file that a word of a command names, if it names one. A worktree lacks it, or has a copy that an agent could edit. */
export function fileNamedBy(word: string, cwd: string): string | undefined {
  const isPath = /[./\\]/.test(word) && !word.startsWith('-') && word.length < 250
  return isPath && isFile(resolve(cwd, word)) ? resolve(cwd, word) : undefined
}

function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK)
    return isFile(file)
  } catch {
    return false
  }
}
