import { renderUsage, type ArgsDef } from 'citty'
import { stripAnsi } from 'consola/utils'
import { version } from '../../package.json'
import type { Runnable } from './command'
import { COMMANDS, GROUPS } from './commands'
import { hasColor, paint } from './print'

export function overview(): string {
  const width = Math.max(...Object.keys(COMMANDS).map(name => name.length))
  const groups = Object.entries(GROUPS).map(([title, commands]) => [
    paint('bold', title),
    ...Object.entries(commands).map(([name, entry]) => `  ${paint('cyan', name.padEnd(width))}  ${entry.description}`),
  ])
  return [
    [`squadkit ${version}: a team of coding agents, configured as typed code`],
    ['Usage: squad <command> [flags]'],
    ...groups,
    ['New here? Run `squad init` in your repository.', '`squad <command> --help` shows its flags and examples.'],
  ]
    .map(lines => lines.join('\n'))
    .join('\n\n')
}

export async function helpFor(name: string, { args, examples }: Runnable): Promise<string> {
  const meta = { name: `squad ${name}`, description: COMMANDS[name]?.description }
  const usage = await renderUsage({ meta, args: withoutChoices(args) })
  const lines = Object.entries(examples).map(([line, use]) => `  ${paint('dim', `# ${use}`)}\n  ${paint('cyan', line)}`)
  const flags = (hasColor ? usage : stripAnsi(usage)).replace(/ +$/gm, '').trimEnd()
  return [flags, paint('bold', 'EXAMPLES'), lines.join('\n')].join('\n\n')
}

/** citty would list an enum's choices in the column of names, and so push every description off the screen. */
function withoutChoices(args: ArgsDef): ArgsDef {
  return Object.fromEntries(
    Object.entries(args).map(([name, arg]) => [
      name,
      arg.type === 'enum' ? { type: 'string', valueHint: arg.valueHint, description: arg.description } : arg,
    ]),
  )
}
