import { historyPath, PATHS, RUNTIME_FOLDERS, type CompiledFile } from '../model'

export function compileGitBlocks(): CompiledFile[] {
  const appendOnly = [PATHS.decisions, historyPath('*')]
  const ignored = [...RUNTIME_FOLDERS.map(folder => `${folder}/`), PATHS.stop]
  return [
    { path: '.gitattributes', kind: 'block', content: appendOnly.map(path => `${path} merge=union\n`).join('') },
    { path: '.gitignore', kind: 'block', content: ignored.map(path => `${path}\n`).join('') },
  ]
}
