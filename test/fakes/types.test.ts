import { join } from 'node:path'
import ts from 'typescript'
import { expect, test } from 'vitest'
import { PACKAGE_ROOT } from '../support/repo'

// Nothing else in test/ is type-checked, so without this a fake could drift from its port.
test('each fake has the type of its port', () => {
  const { config } = ts.readConfigFile(join(PACKAGE_ROOT, 'tsconfig.json'), ts.sys.readFile)
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, PACKAGE_ROOT)
  const fakes = ts.sys.readDirectory(import.meta.dirname, ['.ts'], ['*.test.ts'])
  const checked = ts.createProgram(fakes, options)
  const errors = fakes.flatMap(file => checked.getSemanticDiagnostics(checked.getSourceFile(file)))
  expect(fakes).not.toEqual([])
  expect(
    errors.map(({ file, messageText }) => `${file.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`),
  ).toEqual([])
})
