import type { HostHome } from '../../adapters/sandbox/homes'
import type { Program } from '../host'

// Facts about Codex 0.177.3.

export const FOLDER = '.codex'
export const CONFIG_FILE = '.codex/config.toml'
export const HOOKS_FILE = '.codex/hooks.json'
export const SKILL_FOLDERS = ['.agents/skills', '.codex/skills'] as const

/** It reads no further in AGENTS.md. */
export const INSTRUCTION_BYTES = 32 * 1024

export const PROGRAM: Program = {
  title: 'Codex',
  command: ['codex', '--version'],
  install: 'npm install --global @openai/codex',
}

export const HOME: HostHome = {
  variable: 'CODEX_HOME',
  folder: FOLDER,
  settings: ['config.toml', '.env'],
  signIn: 'auth.json',
}

/** The families in `codex debug models --bundled`. */
export const MODEL_ID = /^gpt-(?:5\.5|[\d.]+-(?:astra|sol|terra|luna))$/
