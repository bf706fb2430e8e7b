import { runCli } from './cli'
import { keepHeapSmall } from './heap'
import { flush, log } from './print'

/** Runs this process's command line, and ends the process with its code. */
export async function runToExit(): Promise<never> {
  process.on('exit', refuseEarlyExit)
  const code = await runCli(process.argv.slice(2), keepHeapSmall)
  process.off('exit', refuseEarlyExit)
  // A config may also leave a timer or a socket open, which would keep a finished command alive.
  await flush()
  process.exit(code)
}

// A config can call `process.exit(0)`, or wait for something that never comes. Neither may pass for success.
function refuseEarlyExit(code: number): void {
  if (code !== 1)
    log.error(
      'The command ended before it was done. Check that the config neither exits the process nor waits for ever.',
    )
  process.exitCode = 1
}
