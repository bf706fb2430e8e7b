import { basename } from 'node:path'
import { oneLine, unique } from '../../text'
import { findCodeOwners, type CodeOwner } from './code-owners'
import { findGates, type Gates } from './commands'
import { findParts, languageOf, unreadableIn } from './parts'
import { choosePreset, type Layout } from './team'
import { readTree } from './tree'

/** What a look at a repository says about the team that it needs. */
export interface Survey extends Gates {
  name: string
  description?: string
  preset: string
  stack: string[]
  layout: Layout
  codeOwners: CodeOwner[]
  unreadable: string[]
}

/** Reads files, and runs nothing of the project's. */
export function surveyRepository(root: string): Survey {
  const tree = readTree(root)
  const layout = { tree, ...findParts(tree) }
  const { parts } = layout
  const { name = '', description } = parts.find(({ path, manifest }) => path === '.' && manifest.name)?.manifest ?? {}
  const languages = unique(parts.map(({ ecosystem }) => ecosystem)).map(ecosystem => languageOf(ecosystem, parts))
  // A Go module's name is its address, and the top of a workspace often has one such as `@acme/root`.
  const short = oneLine(name.replace(/\/v\d+$/, '').replace(/^.*\//, ''))
  return {
    name: short.replace(/^(?:root|repo|repository|monorepo|workspace)$/, '') || oneLine(basename(root)) || 'Squad',
    description,
    preset: choosePreset(layout),
    stack: unique([...languages, ...parts.flatMap(({ frameworks }) => frameworks)]),
    layout,
    codeOwners: findCodeOwners(tree),
    unreadable: unreadableIn(tree),
    ...findGates(tree, parts),
  }
}
