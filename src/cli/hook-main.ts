import { json } from 'node:stream/consumers'
import { onChatEvent, type ChatRequest } from '../app/chat'
import { flush, printJson, reserveStdout } from './print'

// What a host's memory hook starts: an event on stdin, and `{ context }` on stdout. The hook passes over any failure.
// Committed hooks of every release start this file, so its name and its input are kept for good.

reserveStdout()
printJson(await onChatEvent((await json(process.stdin)) as ChatRequest), 'one line')
// A config may leave a timer or a socket open.
await flush()
process.exit(0)
