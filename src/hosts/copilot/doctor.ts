import { join } from 'node:path'
import spawn from 'cross-spawn'
import type { Diagnosis } from '../../compile/target'
import { isFile, listFolder, readText } from '../../io/files'
import { findProgram } from '../../io/programs'
import { COORDINATOR_NAME, type Squad } from '../../model'
import { clip, readFrontmatter, textField } from '../../text'
import { AGENTS_FOLDER, INSTALL_COMMAND } from './facts'

/** Copilot loads every Markdown file in the folder, and drops a broken or doubled one with only a log line. */
export function checkOtherAgents(root: string, squad: Squad): Diagnosis[] {
  const ours = new Set([
    COORDINATOR_NAME,
    ...squad.agents.filter(({ status }) => status === 'active').map(({ copilotName }) => copilotName),
  ])
  const files = listFolder(join(root, AGENTS_FOLDER))
    .map(({ name }) => name)
    .filter(name => name.endsWith('.md') && !ours.has(name.replace(/\.agent\.md$/, '')))
  return files.flatMap((file): Diagnosis[] => {
    const path = `${AGENTS_FOLDER}/${file}`
    const { data } = readFrontmatter(isFile(join(root, path)) ? (readText(join(root, path)) ?? '') : '')
    const twin = [file.replace(/(?:\.agent)?\.md$/, ''), textField(data.name) ?? ''].find(name =>
      ours.has(name.toLowerCase()),
    )
    if (twin) {
      const message = `${path} has the same name as the team's "${twin}", so Copilot loads only one.`
      return [{ name: 'agents', status: 'fault', message, fix: 'Rename it.' }]
    }
    if (textField(data.description)) return []
    const fix = 'Begin it with frontmatter that has a description, or move it out of that folder.'
    return [{ name: 'agents', status: 'warning', message: `${path} is not a valid agent.`, fix }]
  })
}

export function checkCopilot(): Diagnosis {
  const program = findProgram('copilot')
  if (!program) {
    const message = 'Copilot CLI is not on PATH. Editors can use the team without it.'
    return { name: 'copilot', status: 'warning', message, fix: `Install it with \`${INSTALL_COMMAND}\`.` }
  }
  const { status, stdout, stderr } = spawn.sync(program, ['--no-auto-update', '--version'], {
    encoding: 'utf8',
    timeout: 60_000,
  })
  const version = status === 0 ? /\d+\.\d+\.\d+/.exec(stdout)?.[0] : undefined
  if (version)
    return { name: 'copilot', status: 'ok', message: `Copilot CLI ${version} starts. Its sign-in was not checked.` }
  const message = `${program} does not start. ${clip(stderr?.trim() ?? '', 200)}`
  return { name: 'copilot', status: 'fault', message, fix: `Install it again with \`${INSTALL_COMMAND}\`.` }
}
