#!/usr/bin/env node
import module from 'node:module'
import { cacheFolder } from '../config/load/cache'
import { runCli } from './cli'
import { keepHeapSmall } from './heap'
import { flush, log } from './print'

// A config can call `process.exit(0)`, or wait for something that never comes. Neither may pass for success.
function refuseEarlyExit(code: number): void {
  if (code !== 1)
    log.error(
      'The command ended before it was done. Check that the config neither exits the process nor waits for ever.',
    )
  process.exitCode = 1
}

/** From Node 22 on, the code that is loaded after this is compiled once and not at every start. */
function cacheCompiledCode(): void {
  const { enableCompileCache } = module as { enableCompileCache?(folder: string): unknown }
  const folder = enableCompileCache && cacheFolder()
  if (folder) enableCompileCache(folder)
}

cacheCompiledCode()
process.on('exit', refuseEarlyExit)
const code = await runCli(process.argv.slice(2), keepHeapSmall)
process.off('exit', refuseEarlyExit)
// A config may also leave a timer or a socket open, which would keep a finished command alive.
await flush()
process.exit(code)
