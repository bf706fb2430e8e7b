import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import ts from 'typescript'
import { ALIASES, COMMANDS } from '../../src/cli/commands'
import * as vocabulary from '../../src/model/vocabulary'
import { PACKAGE_ROOT } from './repo'

const parse = (path: string) =>
  ts.createSourceFile(path, readFileSync(join(PACKAGE_ROOT, path), 'utf8'), ts.ScriptTarget.Latest, true)

/** Every key of the config. The schema is typed against these interfaces, so it has the same. */
export function configFields() {
  const files = ['define.ts', ...readdirSync(join(PACKAGE_ROOT, 'src/config/sections')).map(name => `sections/${name}`)]
  const types = files
    .flatMap(name => parse(`src/config/${name}`).statements.filter(ts.isInterfaceDeclaration))
    .filter(({ name }) => /Config$|^(?:Settings|PresetRoot)$/.test(name.text))
  return types.flatMap(type =>
    type.members.map(member => ({ type: type.name.text, name: member.name.getText(), comment: member.getFullText() })),
  )
}

/** By command, the names of its flags. */
export async function commandFlags(): Promise<Record<string, string[]>> {
  const entries = Object.entries(COMMANDS).map(async ([name, { load }]) => {
    const { args } = (await load()).default
    return [name, Object.keys(args).filter(flag => args[flag].type !== 'positional')]
  })
  return Object.fromEntries(await Promise.all(entries))
}

/** All that a program or config can be written against, one name to a line. */
export async function publicSurface() {
  const exportsOf = (entry: string) =>
    parse(`src/${entry}.ts`)
      .statements.filter(ts.isExportDeclaration)
      .flatMap(({ exportClause }) => exportClause.elements.map(({ name }) => `export ${entry} ${name.text}`))
  const { BUILT_IN_PRESETS } = await import('../../src/presets/built-in')
  return [
    ...['index', 'api'].flatMap(exportsOf),
    ...Object.entries(BUILT_IN_PRESETS).flatMap(([name, { agents, routing }]) => [
      ...Object.keys(agents).map(id => `preset ${name} agent ${id}`),
      ...routing.rules.map(({ id }) => `preset ${name} rule ${id}`),
    ]),
    ...configFields().map(({ type, name }) => `key ${type} ${name}`),
    ...Object.entries(vocabulary).flatMap(([name, values]) =>
      Array.isArray(values) ? values.map(value => `value ${name} ${value}`) : [],
    ),
    ...Object.entries(await commandFlags()).flatMap(([name, flags]) => flags.map(flag => `flag ${name} --${flag}`)),
    ...Object.entries(ALIASES).map(([alias, name]) => `alias ${name} ${alias}`),
  ].sort()
}
