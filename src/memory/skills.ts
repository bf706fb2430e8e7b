import { join } from 'node:path'
import { isFile, listFolder } from '../io/files'
import { listSkillFiles, readSkillFile, skillFolderName } from '../io/skills'
import { parseSkill, PATHS, skillPath, type Skill, type Squad } from '../model'
import { compareText } from '../text'

/** The config's skills, those that agents have learned, and the repository's own. Of two with one id, the first counts. */
export function readSkills(root: string, squad: Pick<Squad, 'skills'>): Skill[] {
  const skills = new Map(squad.skills.map(skill => [skill.id.toLowerCase(), skill]))
  const learned = listFolder(join(root, PATHS.skills))
    .map(({ name }) => name)
    .sort(compareText)
    .map(name => skillPath(name))
    .filter(path => isFile(join(root, path)))
  for (const path of [...learned, ...listSkillFiles(root)]) {
    const file = skills.has(skillFolderName(path).toLowerCase()) ? undefined : readSkillFile(root, path)
    if (!file) continue
    const id = path.startsWith(PATHS.skills) ? skillFolderName(path) : file.id
    if (!skills.has(id.toLowerCase())) skills.set(id.toLowerCase(), { ...parseSkill(id, file.text), path })
  }
  return [...skills.values()]
}
