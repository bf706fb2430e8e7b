/**
 * Left alone, V8 trades memory for fewer collections, and a watcher with many issues holds three times what it uses.
 * V8 complains of a flag that it does not know, so this is only for the releases of Node that are known to have it.
 */
export async function keepHeapSmall(): Promise<void> {
  if (Number.parseInt(process.versions.node) > 22) return
  const { setFlagsFromString } = await import('node:v8')
  const limit = (): void =>
    ['--semi-space-growth-factor=1', '--heap-growing-percent=30'].forEach(flag => setFlagsFromString(flag))
  limit()
  // Each load of the config starts threads, and each new thread resets the growth factor.
  process.on('worker', worker => worker.once('exit', limit))
}
