import { readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { expect } from 'vitest'
import { CLI, folder, PACKAGE_ROOT, program, start, type Repo } from './repo'

/** What differs from run to run. */
const VARYING = [
  [/\b\d{8}-\d{6}-[\da-f]{6}\b/g, 'SESSION'],
  [/\b\d{4}-\d\d-\d\d \d\d:\d\d\b|\b\d\d:\d\d\b/g, 'TIME'],
  [/\b[\da-f]{6,7}\b/g, 'ID'],
  [/(?<=Time +|next round in )\S.*/g, 'DURATION'],
  [/https?:\/\/[\w.:-]+/g, 'SERVER'],
] as const

const steady = (text: string) => VARYING.reduce((all, [pattern, word]) => all.replace(pattern, word), text.trimEnd())

/** In a guide's output, a line `…` stands for any lines. */
function expectOutput(output: string, shown: string) {
  const lines = steady(shown).split('\n')
  const source = lines.map(line => (line === '…' ? '(?:.*\\n)*' : `${line.replace(/[^\w ]/g, '\\$&')}\\n`)).join('')
  if (!new RegExp(`^${source}$`).test(`${steady(output)}\n`)) expect(output).toBe(shown)
}

/**
 * Does what a guide says, block by block. An `sh` block is run, and has to print the `text` block after it. A `ts`
 * block is saved as the file that its first line names. `instead` has what a test does in place of a block, by some
 * text of that block; it gets a function that starts the block, or a changed one.
 */
export async function follow(guide: string, project: Repo, instead: Record<string, Function> = {}) {
  const page = readFileSync(join(PACKAGE_ROOT, `docs/guides/${guide}.md`), 'utf8')
  const blocks = [...page.matchAll(/^```(sh|ts|text)\n([^]*?)^```/gm)].map(([, kind, code]) => ({ kind, code }))
  const place = folder({ cwd: project.root })
  const bin = project.env.npm_config_prefix
    ? join(project.env.npm_config_prefix, 'bin')
    : program('squad', `#!/bin/sh\nexec '${process.execPath}' '${CLI}' "$@"\n`).root
  const env = {
    npm_config_offline: 'true',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    ...project.env,
    PATH: [bin, dirname(process.execPath), project.env.PATH ?? process.env.PATH].join(delimiter),
  }
  const unused = new Set(Object.keys(instead))

  for (const [at, { kind, code }] of blocks.entries()) {
    const cwd = place.read('cwd').trim()
    const run = async (text = code) => {
      if (kind === 'ts') return writeFileSync(join(cwd, /^\/\/ (.+)/.exec(text)[1]), text)
      const script = `exec 2>&1\n${text}\npwd > '${place.path('cwd')}'`
      const { code: status, output } = await start('sh', ['-ec', script], { cwd, env }).done
      expect(status, `${text}\n${output}`).toBe(0)
      if (blocks[at + 1]?.kind === 'text') expectOutput(output, blocks[at + 1].code)
    }
    const key = [...unused].find(text => kind !== 'text' && code.includes(text))
    unused.delete(key)
    if (kind !== 'text') await (key ? instead[key](run, code) : run())
  }
  expect([...unused], 'not in the guide').toEqual([])
}

export const INVOICES = {
  'package.json': '{ "type": "module", "scripts": { "test": "node total.js" } }',
  'total.js': 'export const total = (cents, tax) => Math.floor(cents * (1 + tax))\n',
}
