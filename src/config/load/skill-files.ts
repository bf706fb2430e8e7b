import { readFileSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { isInside, listFolder } from '../../io/files'
import { ignoredAmong } from '../../io/git'
import { listSkillFiles, readSkillFile, skillFolderName, type SkillSourceFile } from '../../io/skills'
import type { SkillFile } from '../../model'
import { compareText, count, some } from '../../text'
import { LIMITS } from '../limits'

const LITTER = /^(?:\.git|\.DS_Store|\.env|Thumbs\.db|node_modules|__pycache__)$|\\/i

/** The repository's own skill with this name, or in the folder with this path. No file is read that need not be. */
export function findSkill(root: string, reference: string): SkillSourceFile | undefined {
  const wanted = reference.toLowerCase().replace(/^\.\/|\/(?:skill\.md)?$/g, '')
  const isThere = (path: string): boolean =>
    [skillFolderName(path), dirname(path)].some(name => name.toLowerCase() === wanted)
  const paths = listSkillFiles(root)
  for (const path of [...paths.filter(isThere), ...paths]) {
    const skill = readSkillFile(root, path)
    if (skill && (isThere(path) || skill.id.toLowerCase() === wanted)) return skill
  }
  return undefined
}

/** What lies beside a `SKILL.md`, and what had to be left out. Any other file stands alone, and so does one above the project. */
export function readBeside(file: string, root: string): { files: SkillFile[]; fault?: string } {
  const folder = dirname(file)
  if (basename(file).toLowerCase() !== 'skill.md' || isInside(folder, root)) return { files: [] }
  const entries = entriesOf(folder, '')
  // What git ignores is not in the next clone. A skill in a package is ignored whole, and is installed whole.
  const names = entries.map(({ path }) => path)
  const ignored = new Set(entries.length > 1 ? ignoredAmong(folder, names) : [])
  const kept = entries.filter(
    ({ path }) => path !== basename(file) && (ignored.has(basename(file)) || !ignored.has(path)),
  )
  const found = kept.flatMap(({ path, isFile }) => (isFile ? [{ path, stats: statSync(join(folder, path)) }] : []))
  if (found.length > LIMITS.skillFiles || found.reduce((sum, { stats }) => sum + stats.size, 0) > LIMITS.skillBytes) {
    const limit = `${count(LIMITS.skillFiles, 'file')} or ${LIMITS.skillBytes / 2 ** 20} MiB`
    return { files: [], fault: `has more than ${limit} beside it, so none of them is copied.` }
  }
  const links = kept.flatMap(({ path, isFile }) => (isFile ? [] : path))
  return {
    files: found.map(({ path, stats }) => ({
      path,
      bytes: readFileSync(join(folder, path)),
      isExecutable: (stats.mode & 0o100) !== 0,
    })),
    fault: links.length > 0 ? `has links beside it, which are not copied: ${some(links)}.` : undefined,
  }
}

function entriesOf(folder: string, prefix: string): { path: string; isFile: boolean }[] {
  return listFolder(join(folder, prefix))
    .filter(({ name }) => !LITTER.test(name))
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap(entry =>
      entry.isDirectory()
        ? entriesOf(folder, `${prefix}${entry.name}/`)
        : [{ path: prefix + entry.name, isFile: entry.isFile() }],
    )
}
