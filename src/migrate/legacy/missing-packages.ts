import { createJiti } from 'jiti'
import { NAMED_EXPORTS, SDK_MODULES } from '../../config/dialect/sdk'
import { missingModule } from '../../config/load/load-error'
import { isPathSpecifier } from '../../io/files'
import { isData, messageOf, oneLine, redact, some } from '../../text'

/**
 * Has every export, and can be called, as `dotenv.config()` is. No key takes a function, so one that is set to this is
 * reported. Within a text it would go unseen, and so it refuses to be one.
 */
const STAND_IN: unknown = new Proxy(() => undefined, {
  has: () => true,
  apply: () => STAND_IN,
  get(_, key) {
    if (key === Symbol.toPrimitive) throw new Error('it takes a value from there')
    return key === 'then' || typeof key === 'symbol' ? undefined : STAND_IN
  },
})

/**
 * Runs a config again that failed for want of a package, with stand-ins. Few who migrate have its imports installed,
 * and most of their team is in the Markdown. Gives an empty config if it still fails, and throws for any other cause.
 */
export async function loadWithoutPackages(
  file: string,
  error: unknown,
  note: (message: string) => void,
  missing: readonly string[] = [],
): Promise<unknown> {
  const name = missingModule(error)
  const lacking = (names: readonly string[]): string => `It imports ${some(names)}, which is not installed`
  if (!name || isPathSpecifier(name) || missing.includes(name)) {
    if (missing.length === 0) throw error
    const reason = redact(oneLine(messageOf(error).split('\n')[0] ?? ''))
    note(
      `${lacking(missing)}, and fails without it (${reason}). Only the Markdown came over. Install the package before you migrate, or take the config's settings from the backup.`,
    )
    return {}
  }

  const names = [...missing, name]
  const virtualModules = { ...SDK_MODULES, ...Object.fromEntries(names.map(other => [other, STAND_IN])) }
  try {
    const module = await createJiti(file, { virtualModules, fsCache: false, moduleCache: false }).import(file)
    const key = isData(module) && ['default', ...NAMED_EXPORTS].find(other => Object.hasOwn(module, other))
    const exported: unknown = key ? module[key] : module
    const config: unknown = await (typeof exported === 'function' ? exported() : exported)
    if (!isData(config)) throw new Error('it gives no config')
    note(`${lacking(names)}, so it was read without that. Check any value that came from there.`)
    return config
  } catch (next) {
    return loadWithoutPackages(file, next, note, names)
  }
}
