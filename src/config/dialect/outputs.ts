import { agentFilePath } from '../../hosts/copilot/facts'
import { PATHS } from '../../model'
import { readFrontmatter } from '../../text'
import { ORIGINAL_NOTICE } from './detect'

/** The original wrote these itself, with no notice in them. */
const UNMARKED: readonly string[] = [PATHS.policy, PATHS.registry, PATHS.castingHistory]

/** Whether the original Squad, and no person, wrote this file. */
export function isOriginalOutput(path: string, text: string): boolean {
  if (path === agentFilePath('squad')) return /^name:\s*["']?Squad\b/m.test(text) && /\.(?:squad|ai-team)\//.test(text)
  return UNMARKED.includes(path) || ORIGINAL_NOTICE.test(text)
}

/** The original built skills with no notice. One is known by holding the config's text and, besides its title, no other. */
export function isSameSkill(text: string, content: string): boolean {
  const words = (skill: string): string =>
    readFrontmatter(skill.replace(ORIGINAL_NOTICE, '')).body.trim().replace(/^# .*/, '').replace(/\s+/g, '')
  return words(text) === words(content)
}
