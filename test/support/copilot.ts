import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { startModel } from '../../playground/stand-ins/model.mjs'
import { PACKAGE_ROOT, start, type Repo } from './repo'

export const COPILOT = join(PACKAGE_ROOT, 'node_modules/.bin/copilot')

/** Points every Copilot that is started in `repo` at a scripted model. */
export async function scriptModel(repo: Repo, script, bill?) {
  const model = await startModel(script, bill)
  onTestFinished(() => model.close())
  repo.env.COPILOT_PROVIDER_BASE_URL = model.url
  return model
}

/** Runs the real Copilot CLI on one prompt. */
export function copilot(repo: Repo, input: string, ...flags: string[]) {
  return start(COPILOT, ['--allow-all-tools', '--no-ask-user', '--no-auto-update', ...flags], {
    cwd: repo.root,
    env: repo.env,
    input,
  }).done
}

export const bash = (command: string) => ({ tool: 'bash', args: { command, description: 'Work' } })

/** A reply that ends with a JSON block. */
export const report = (block: object) => `My report.\n\n\`\`\`json\n${JSON.stringify(block)}\n\`\`\``
