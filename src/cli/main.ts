#!/usr/bin/env node
import { flush } from './print'
import { runCli } from './run'

process.exitCode = await runCli(process.argv.slice(2))
// A config may leave a timer or a socket open, which would keep a finished command alive.
await flush()
process.exit()
