import yaml from 'js-yaml'
import { parse } from 'smol-toml'
import { isData, isText, orUndefined, type Data } from '../../text'
import type { Folder } from './tree'

export interface Ecosystem {
  /** Also the id of an agent that is added for it. */
  id: string
  /** The names of the files that make a folder a package. */
  marker: RegExp
  /** By the extension of their files. */
  languages: Record<string, string>
  /** Undefined passes the package over. `text` is that of its marker files. */
  read(folder: Folder, text: string): Manifest | undefined
  /** For a package that is in no workspace, or for a workspace with its members. */
  commands(top: Package, members: readonly Package[]): Commands
}

export interface Manifest {
  name?: string
  description?: string
  /** Where the manifest says more than the extensions do. */
  language?: string
  /** Text that names what it needs when it runs. */
  needs: string
  /** The same for what it is only built or tested with. */
  uses?: string
  /** Made for others to install, so no framework makes it a web app. */
  isPublished?: boolean
  /** Shaped like a library, as some web apps are too. */
  isLibrary?: boolean
  /** Globs, from its folder, for the packages that are installed and tested from there. */
  members?: string[]
}

export interface Package {
  /** The folder, from the top of the repository. */
  path: string
  folder: Folder
  manifest: Manifest
}

export interface Commands {
  setup?: string
  /** Starts a program in the environment that `setup` makes, such as `uv run`. */
  launcher?: string
  /** What runs ahead of the tests. */
  gates?: string[]
  test?: string
  /** A usual way to test, for which the repository gives no evidence. */
  guess?: string
}

export function parseToml(text: string): Data | undefined {
  return orUndefined((): Data => parse(text))
}

export function parseYaml(text: string): unknown {
  return orUndefined(() => yaml.load(text) ?? {})
}

/** The value at a path such as `tool.uv`, in data that may have any shape. */
export function dig(data: unknown, path: string): unknown {
  return path.split('.').reduce((value, key) => (isData(value) ? value[key] : undefined), data)
}

export function entriesOf(value: unknown): [string, unknown][] {
  return isData(value) ? Object.entries(value) : []
}

/** The texts in a list, or the keys of a table. */
export function namesIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter(isText) : entriesOf(value).map(([key]) => key)
}

export function identity(table: unknown): Pick<Manifest, 'name' | 'description'> {
  const [name, description] = ['name', 'description'].map(key => [dig(table, key)].find(isText)?.trim() || undefined)
  return { name, description }
}
