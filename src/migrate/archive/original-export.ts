import { freeId } from '../../config/dialect/context'
import { PATHS } from '../../model'
import { cleanText, isData, SquadError, textField, type Data } from '../../text'
import type { Surroundings } from '../clashes'
import { convertTeam } from '../legacy/convert'
import { placeFiles } from '../legacy/memory'
import type { Report } from '../notes'
import { checkPaths, damaged, type Archive } from './archive'

export function isOriginalExport(data: Data): boolean {
  return (
    data.format === undefined && data.version !== undefined && (data.agents !== undefined || data.casting !== undefined)
  )
}

/** Lays the original's export out as the tree that it came from, and migrates that. */
export function readOriginalExport(data: Data, name: string, surroundings: Surroundings, report: Report): Archive {
  const version = textField(data.version) ?? 'unknown'
  if (!/^1(?:\.\d+)*$/.test(version))
    throw new SquadError(
      `${name} is an export of the original Squad in version ${version}, and squadkit reads 1.0.`,
      "Copy that project's .squad folder here, and run `squad migrate`.",
    )
  const files = new Map<string, Buffer>()
  const add = (path: string, key: string, text: unknown): void => {
    if (text === undefined || text === null) return
    if (typeof text !== 'string') throw damaged(name, `"${key}" must be text`)
    files.set(path, Buffer.from(text))
  }
  const { agents = {}, casting = {}, skills = [] } = data
  if (!isData(agents) || !isData(casting) || !Array.isArray(skills))
    throw damaged(name, '"agents" and "casting" must be objects, and "skills" a list')

  for (const part of ['team', 'routing', 'decisions', 'ceremonies'])
    add(`${part}.md`, `${part}_md`, data[`${part}_md`] ?? data[part])
  for (const part of ['registry', 'policy']) add(`casting/${part}.json`, part, JSON.stringify(casting[part]))
  for (const [agent, texts] of Object.entries(agents)) {
    if (!isData(texts) || /[\\/]|^\.*$/.test(agent)) throw damaged(name, `${JSON.stringify(agent)} is not an agent`)
    for (const part of ['charter', 'history']) add(`agents/${agent}/${part}.md`, `agents.${agent}.${part}`, texts[part])
  }
  const ids: string[] = []
  for (const [index, skill] of skills.entries()) {
    // Their frontmatter is often not valid YAML, so the name is read off its line.
    if (typeof skill !== 'string')
      throw new SquadError(`${name} is damaged: one of its skills is not text.`, 'Export the team again.')
    const text = cleanText(skill)
    ids.push(freeId(/^name:(.+)$/im.exec(text)?.[1] ?? /^#+ +(?:skill: *)?(.+)$/im.exec(text)?.[1] ?? '', ids, 'skill'))
    add(`skills/${ids.at(-1)}/SKILL.md`, `skills[${index}]`, skill)
  }

  const tree = { folder: PATHS.squad, files }
  const { config, registry, folders } = convertTeam(tree, {}, surroundings, report)
  if (!files.has('ceremonies.md'))
    report(
      name,
      "The original's export has no ceremonies or archives, and may lack skills. For those, run `squad migrate` on the team's own folder.",
    )
  const memory = [...placeFiles(tree, folders)].flatMap(([from, to]) =>
    to ? [[to, files.get(from) ?? Buffer.alloc(0)] as const] : [],
  )
  return { config, registry, files: checkPaths(new Map(memory), name) }
}
