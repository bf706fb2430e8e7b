import { filledList, flag, line, object, wholeNumber } from '../checks'
import { fill, type Context, type Filled } from '../context'
import { lines } from '../values'

export interface HooksConfig {
  /** Globs. The team's agents may write only here, and to their memory. @default anywhere but the squad's own files */
  allowedWritePaths?: readonly string[]
  /** Shell commands that are denied, such as `terraform destroy`. Joined with the presets'. @default [] */
  blockedCommands?: readonly string[]
  /** How often an agent may ask the user a question in one session. @default no limit */
  maxAskUser?: number
  /** In chats, where squadkit is installed: brief each agent, and do Scribe's filing. @default true */
  memory?: boolean
  /** Also redact e-mail addresses from what is stored or posted. @default false */
  scrubPii?: boolean
  /** Work that a review rejected is revised by another agent than its author. @default false */
  reviewerLockout?: boolean
}

const DEFAULTS = { blockedCommands: [], memory: true, scrubPii: false, reviewerLockout: false } satisfies HooksConfig

export type Hooks = Filled<HooksConfig, typeof DEFAULTS>

export const hooksSchema = object<HooksConfig>({
  allowedWritePaths: filledList(line, 'Leave it out to allow every path.'),
  blockedCommands: lines,
  maxAskUser: wholeNumber(0),
  memory: flag,
  scrubPii: flag,
  reviewerLockout: flag,
})

export function resolveHooks({ config }: Context): Hooks {
  return fill(config.hooks, DEFAULTS)
}
