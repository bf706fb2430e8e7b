import { join } from 'node:path'
import ts from 'typescript'
import { PACKAGE_ROOT } from './repo'

// The file lies inside the package, so `squadkit` resolves to the built declarations, as it does for a user.
const FILE = join(PACKAGE_ROOT, 'virtual.config.ts')
let current = { text: '', version: 0 }

const service = ts.createLanguageService({
  ...ts.sys,
  useCaseSensitiveFileNames: () => true,
  getScriptFileNames: () => [FILE],
  getScriptVersion: file => (file === FILE ? String(current.version) : '0'),
  getScriptSnapshot: file => ts.ScriptSnapshot.fromString(file === FILE ? current.text : (ts.sys.readFile(file) ?? '')),
  getCurrentDirectory: () => PACKAGE_ROOT,
  getCompilationSettings: () => ({
    strict: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.NodeNext,
    types: [],
    skipLibCheck: true,
  }),
  getDefaultLibFileName: ts.getDefaultLibFilePath,
})

function open(text: string) {
  current = { text: text.replace('‸', ''), version: current.version + 1 }
  return text.indexOf('‸')
}

/** What an editor underlines in a config, and why. */
export function typeErrors(code: string) {
  open(code)
  return [...service.getSyntacticDiagnostics(FILE), ...service.getSemanticDiagnostics(FILE)].map(
    ({ start = 0, length = 0, messageText }) => ({
      at: current.text.slice(start, start + length),
      message: ts.flattenDiagnosticMessageText(messageText, '\n'),
    }),
  )
}

/** What an editor offers at the `‸`. */
export function completionsIn(code: string) {
  return service.getCompletionsAtPosition(FILE, open(code), {})?.entries.map(({ name }) => name)
}

/** The text that an editor shows for the name at the `‸`. */
export function hoverIn(code: string) {
  const { documentation, tags = [] } = service.getQuickInfoAtPosition(FILE, open(code)) ?? {}
  return [ts.displayPartsToString(documentation), ...tags.map(({ name }) => `@${name}`)].join(' ')
}
