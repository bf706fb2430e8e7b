import type { HostId } from '../model'
import { claudeHost } from './claude/host'
import { codexHost } from './codex/host'
import { copilotHost } from './copilot/host'
import { cursorHost } from './cursor/host'
import { geminiHost } from './gemini/host'
import type { Host } from './host'
import { openCodeHost } from './opencode/host'

export const HOSTS: Record<HostId, Host> = {
  copilot: copilotHost,
  claude: claudeHost,
  codex: codexHost,
  opencode: openCodeHost,
  gemini: geminiHost,
  cursor: cursorHost,
}

/** The host of a config that names none. `models.tiers` and `run.copilotFlags` are its keys. */
export const DEFAULT_HOST: Host = copilotHost
