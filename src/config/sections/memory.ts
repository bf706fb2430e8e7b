import { object, wholeNumber } from '../checks'
import { fill, type Context, type Filled } from '../context'

export interface MemoryConfig {
  /** The most characters in a brief. @default 24000 */
  contextChars?: number
  /** When `squad nap` archives. @default {} */
  nap?: NapConfig
}

export interface NapConfig {
  /** A history is archived once it is larger than this. @default 15360 */
  historyBytes?: number
  /** How many of its newest entries it then keeps. @default 5 */
  historyEntries?: number
  /** The decision log is archived once it is larger than this. @default 20480 */
  decisionsBytes?: number
  /** It then keeps the entries of this many days. @default 30 */
  decisionsDays?: number
}

const DEFAULTS = { contextChars: 24_000 } satisfies MemoryConfig

const NAP_DEFAULTS = {
  historyBytes: 15 * 1024,
  historyEntries: 5,
  decisionsBytes: 20 * 1024,
  decisionsDays: 30,
} satisfies NapConfig

export interface MemorySettings extends Filled<MemoryConfig, typeof DEFAULTS> {
  nap: Filled<NapConfig, typeof NAP_DEFAULTS>
}

export const memorySchema = object<MemoryConfig>({
  contextChars: wholeNumber(2000),
  nap: object<NapConfig>({
    historyBytes: wholeNumber(0),
    historyEntries: wholeNumber(0),
    decisionsBytes: wholeNumber(0),
    decisionsDays: wholeNumber(0),
  }),
})

export function resolveMemory({ config: { memory } }: Context): MemorySettings {
  return { ...fill(memory, DEFAULTS), nap: fill(memory?.nap, NAP_DEFAULTS) }
}
