import { MAX_SKILL_DESCRIPTION_CHARS } from '../../hosts/copilot/facts'
import type { Skill } from '../../model/squad'
import { listField, readFrontmatter, textField } from '../../text/frontmatter'
import { slug } from '../../text/strings'
import { reportClashes, type Context } from '../context'
import type { SkillConfig } from '../types'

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
function resolveSkill({ report }: Context, id: string, skill: SkillConfig): Skill {
  const path = ['skills', id]
  const { data, body, error } = readFrontmatter((skill.content as string | undefined) ?? '')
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
    report([...path, 'description'], 'is missing.', 'Say when the skill is of use: Copilot picks skills by it.')
  if (description.length > MAX_SKILL_DESCRIPTION_CHARS) {
    report(
      [...path, 'description'],
      `is longer than the ${MAX_SKILL_DESCRIPTION_CHARS} characters that Copilot accepts.`,
      'Move the detail to `content`.',
    )
  }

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
  }
}
