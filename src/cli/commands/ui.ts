import { once } from 'node:events'
import { openViews } from '../../app/page/views'
import { UsageError } from '../../text'
import { openBrowser } from '../../web/browser'
import { serve } from '../../web/server'
import { command } from '../command'
import { paint, print, printJson } from '../print'

const DEFAULT_PORT = '4747'

export default command({
  args: {
    port: { type: 'string', valueHint: 'number', description: `The first port to try. Default: ${DEFAULT_PORT}` },
    open: { type: 'boolean', description: 'Open it in the browser, unless --no-open' },
  },
  examples: {
    'squad ui': 'Open the page',
    'squad ui --port 8080 --no-open': 'Only print its address',
  },
  async run({ args }) {
    const { port = DEFAULT_PORT, open = true, json } = args
    if (!/^\d+$/.test(port) || Number(port) > 65_535)
      throw new UsageError(`--port cannot be "${port}".`, 'Give a number up to 65535, or 0 for any.')
    const { url, close } = await serve(await openViews(args), Number(port))
    const stopped = Promise.race(['SIGINT', 'SIGTERM', 'SIGHUP'].map(name => once(process, name)))
    if (json) printJson({ ok: true, url })
    else
      print(
        `The team is at ${paint('cyan', url)}\nWhoever has that address on this machine can read the page. Ctrl+C stops it.`,
      )
    if (open) openBrowser(url)
    await stopped
    close()
    return true
  },
})
