import { CONFIDENCES, SKILL_SOURCES, type Confidence, type Skill, type SkillSource } from '../../model'
import { isData, listField, readFrontmatter, slug, textField } from '../../text'
import { choice, either, line, list, object, text } from '../checks'
import { reportClashes, type Context } from '../context'
import { lines, prose, textOf, type Prose } from '../values'

export interface SkillConfig {
  /** Array form only: its slug is the id. @default none */
  name?: string
  /** When the skill is of use. Required, unless the frontmatter of `content` has it. */
  description?: string
  /** The skill itself. The files beside a `SKILL.md` come too. Required, unless a preset gives it. */
  content?: Prose
  /** Words in a task that call for the skill. @default the words of the id and `domain` */
  triggers?: readonly string[]
  /** The roles that it suits. A match adds 0.3 to its score. @default [] */
  roles?: readonly string[]
  /** Its subject. @default none */
  domain?: string
  /** How well proven it is. @default none */
  confidence?: Confidence
  /** Where it came from. @default none */
  source?: SkillSource
  /** The tools that it relies on. @default [] */
  tools?: readonly (string | SkillToolConfig)[]
}

export interface SkillToolConfig {
  /** The tool. Required. */
  name: string
  /** What it does. @default none */
  description?: string
  /** When to use it. @default none */
  when?: string
}

export const skillSchema = object<SkillConfig>({
  name: line,
  description: text,
  content: prose,
  triggers: lines,
  roles: lines,
  domain: line,
  confidence: choice(CONFIDENCES),
  source: choice(SKILL_SOURCES),
  tools: list(either(isData, object<SkillToolConfig>({ name: line, description: text, when: text }, 'name'), line)),
})

export function resolveSkills(context: Context): Skill[] {
  const entries = Object.entries(context.config.skills)
  reportClashes(
    entries,
    ([id]) => id.toLowerCase(),
    ([id], [first]) =>
      context.report(
        ['skills', id],
        `differs from "${first}" only in letter case, so they would share a folder.`,
        'Rename one.',
        { key: true },
      ),
  )
  return entries.map(([id, skill]) => resolveSkill(context, id, skill))
}

/** `content` may be a whole SKILL.md. Its frontmatter then fills in what the config leaves out. */
function resolveSkill({ report, disk }: Context, id: string, skill: SkillConfig): Skill {
  const path = ['skills', id]
  const { data, body, error } = readFrontmatter(textOf(skill.content) ?? '')
  const description = skill.description?.trim() ?? textField(data.description) ?? ''

  if (skill.name !== undefined && slug(skill.name) !== slug(id))
    report([...path, 'name'], 'has no effect, because a skill is named by its key.', 'Remove it.')
  if (error)
    report(
      [...path, 'content'],
      `its frontmatter is not valid YAML: ${error}.`,
      'Correct it, or remove it and set those fields here.',
    )
  else if (!body.trim())
    report(
      [...path, 'content'],
      skill.content === undefined ? 'is missing.' : 'is empty.',
      'Give the skill as text, or a path such as "./squad/skills/name.md".',
    )
  if (!description && !error)
    report([...path, 'description'], 'is missing.', 'Say when the skill is of use: hosts pick skills by it.')

  const { files = [], fault } = disk?.besideSkill(id) ?? {}
  if (fault) report([...path, 'content'], fault, 'Give the skill a folder with only its own files.', { warning: true })

  return {
    id,
    description,
    content: body.replace(/^\n+/, ''),
    triggers: [...(skill.triggers ?? listField(data.triggers))],
    roles: [...(skill.roles ?? listField(data.roles))],
    domain: skill.domain ?? textField(data.domain),
    confidence: skill.confidence,
    source: skill.source,
    tools: (skill.tools ?? []).map(tool => (typeof tool === 'string' ? { name: tool } : tool)),
    files: files.length > 0 ? files : undefined,
  }
}
