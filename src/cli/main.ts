#!/usr/bin/env node
import { flush, log } from './print'
import { runCli } from './run'

// A config can call `process.exit(0)`, or wait for something that never comes. Neither may pass for success.
function refuseEarlyExit(code: number): void {
  if (code !== 1) log.error('The command ended before it was done. Check that the config neither exits the process nor waits for ever.')
  process.exitCode = 1
}

process.on('exit', refuseEarlyExit)
const code = await runCli(process.argv.slice(2))
process.off('exit', refuseEarlyExit)
// A config may also leave a timer or a socket open, which would keep a finished command alive.
await flush()
process.exit(code)
