import { PATHS, type CompiledFile, type Squad } from '../model'
import { cleanText, compareText } from '../text'
import { compileCharters } from './agents'
import { compileCasting } from './casting'
import { compileCeremonies } from './ceremonies'
import { compileGuides } from './coordinator'
import { compileGitBlocks } from './git'
import { compilePresets } from './presets'
import { compileRouting } from './routing'
import { compileSeeds } from './seeds'
import { compileSkills } from './skills'
import type { Names } from './target'
import { compileTeam } from './team'

type Output = (squad: Squad, names: Names) => CompiledFile | CompiledFile[]

const OUTPUTS: Output[] = [
  compileTeam,
  compileRouting,
  compileCeremonies,
  compileCasting,
  compilePresets,
  compileCharters,
  compileGuides,
  squad => compileSkills(squad, PATHS.skills),
  compileSeeds,
  compileGitBlocks,
]

/** The files that every host shares, and those of the hosts and the forge. */
export function compileFor(squad: Squad, names: Names, ofTargets: Output): CompiledFile[] {
  // Files are compared as they read back, so they are written that way: UTF-8 has no lone surrogates.
  return [...OUTPUTS, ofTargets]
    .flatMap(output => output(squad, names))
    .map(file => ({ ...file, content: cleanText(file.content).replace(/\p{Cs}/gu, '\uFFFD') }))
    .sort((a, b) => compareText(a.path, b.path))
}
