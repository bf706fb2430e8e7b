import { spawn } from 'node:child_process'
import { createServer } from 'node:net'

// Runs this machine's git for the git.exe of stand-ins.c, and prints its port. Wine calls this machine's root `Z:`.
// A frame is a letter for its kind, four bytes for its size, and the data.

const [key, scratch] = process.argv.slice(2)

const fromWindows = text =>
  text.replace(/\bz:([\\/][^;"\n]*);?/gi, (all, path) => path.replaceAll('\\', '/') + (all.endsWith(';') ? ':' : ''))

/** Git for Windows names a folder with its drive, and with forward slashes. */
const toWindows = bytes => Buffer.from(bytes.toString('latin1').replaceAll(scratch, `Z:${scratch}`), 'latin1')

function serve(socket) {
  const call = { args: [], env: {} }
  const send = (kind, data) => {
    const head = Buffer.alloc(5, kind)
    head.writeUInt32LE(data.length, 1)
    socket.write(Buffer.concat([head, data]))
  }
  let git
  const start = cwd => {
    git = spawn('git', call.args, { cwd, env: { ...call.env, PATH: process.env.PATH, TMPDIR: scratch } })
    const namesFolders = call.args.some(word => word === 'rev-parse' || word === 'worktree')
    git.stdout.on('data', data => send('o', namesFolders ? toWindows(data) : data))
    git.stderr.on('data', data => send('e', data))
    git.stdin.on('error', () => {})
    git.on('error', () => socket.destroy()).on('close', code => send('x', Buffer.of(code ?? 1)))
  }
  const take = (kind, data) => {
    if (kind === 'i') return git.stdin.write(data)
    if (kind === 'z') return git.stdin.end()
    const text = fromWindows(data.toString('utf16le'))
    if (kind === 'a') call.args.push(text)
    if (kind === 'v') call.env[text.split('=')[0]] = text.slice(text.indexOf('=') + 1)
    if (kind === 'd') start(text)
  }

  let pending = Buffer.alloc(0)
  let isKnown = false
  socket.on('error', () => {}).on('close', () => git?.kill())
  socket.on('data', chunk => {
    pending = Buffer.concat([pending, chunk])
    while (pending.length >= 5 && pending.length >= 5 + pending.readUInt32LE(1)) {
      const data = pending.subarray(5, 5 + pending.readUInt32LE(1))
      if (isKnown) take(String.fromCharCode(pending[0]), data)
      else if (!(isKnown = data.toString('utf16le') === key)) return socket.destroy()
      pending = pending.subarray(5 + data.length)
    }
  })
}

const server = createServer({ noDelay: true }, serve).listen(0, '127.0.0.1', () => console.log(server.address().port))
