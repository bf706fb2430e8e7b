import { homedir } from 'node:os'
import { join } from 'node:path'
import { parse as parseToml } from 'smol-toml'
import { homeOf } from '../../adapters/sandbox/homes'
import { ancestors } from '../../io/files'
import { skillNamesIn } from '../../io/skills'
import { hostedName } from '../../model'
import type { AgentCall } from '../../runtime/ports'
import { orUndefined, paragraphs } from '../../text'
import type { Start } from '../launch'
import { HOME, SKILL_FOLDERS } from './facts'
import { codexHost } from './host'

/** Codex cannot be started as an agent, so a conversation opens with that agent's prompt. A flag would not have room for it. */
export function promptFor({ files, env }: Start, { agent, prompt, thread, cwd }: AgentCall): string {
  const { path = '', content = '' } = files.find(file => file.path === codexHost.agentFile(hostedName(agent))) ?? {}
  const identity = path.endsWith('.toml') ? String(parseToml(content).developer_instructions) : content
  return withoutMentions(paragraphs(!thread && identity.trim(), prompt), cwd, env)
}

/** `$name` has that skill's file sent, and `[$name](address)` a skill's or an app's. Any other `$` may be code, and stays. */
function withoutMentions(text: string, cwd: string, env: NodeJS.ProcessEnv): string {
  const folders = [
    ...[...ancestors(cwd), env.HOME ?? homedir()].flatMap(top => SKILL_FOLDERS.map(folder => join(top, folder))),
    join(homeOf(HOME, env), 'skills'),
    '/etc/codex/skills',
  ]
  const skills = new Set(folders.flatMap(folder => orUndefined(() => skillNamesIn(folder)) ?? []))
  return text
    .replace(/\[([$@])(?=[\w:-]+\]\s*\()/g, '[$1 ')
    .replace(/\$([\w:-]+)/g, (all, name: string) =>
      skills.has(name) || /^[a-z][\w-]*:[a-z]/.test(name) ? `$ ${name}` : all,
    )
}
