import { spawnSync } from 'node:child_process'
import { homedir } from 'node:os'
import { basename, join } from 'node:path'
import { listFiles, readBytes } from '../../io/files'
import { askGit } from '../../io/git'
import { PATHS } from '../../model'
import {
  decodeText,
  fenced,
  isText,
  oneLine,
  paragraphs,
  parseData,
  SquadError,
  textField,
  type Data,
} from '../../text'

/** A place outside the checkout where the original kept files of the team. */
export interface Store {
  name: string
  /** By path from the team's folder. */
  files: Map<string, Buffer>
}

const BRANCH = 'squad-state'
const NOTES = 'refs/notes/squad'
const MAX_MIB = 256

/** All that is taken from a branch that also holds the project's code. */
const OF_A_TEAM = /^(?:\.squad\/|decisions(?:[\w-]*\.md$|\/)|agents\/[^/]+\/history[\w-]*\.md$|identity\/\w+\.md$)/

/** The state branch, here and as fetched, and then the notes. */
export function readGitStores(root: string): Store[] {
  const patterns = [`refs/heads/${BRANCH}`, `refs/remotes/*/${BRANCH}`, NOTES]
  const refs = linesOf(askGit(root, ['for-each-ref', '--format=%(objectname) %(refname)', ...patterns]))
  const tips = refs.filter(([, ref = '']) => ref.endsWith(`/${BRANCH}`))
  // A copy that is only behind would bring back what was deleted since, such as an inbox that Scribe has emptied.
  const newest = tips.length > 0 ? git(root, ['merge-base', '--independent', ...tips.map(([id = '']) => id)]) : ''
  const branches = tips
    .filter(([id = ''], index) => newest.includes(id) && tips.findIndex(([other]) => other === id) === index)
    .map(([id = '', ref = '']) => ({ name: ref.replace(/^refs\/\w+\//, ''), files: readBranch(root, id) }))
  const notes = refs.flatMap(([, ref = '']) =>
    ref.startsWith(NOTES) ? [{ name: ref, files: readNotes(root, ref) }] : [],
  )
  // Each write went to the branch, and then to the note if it could.
  for (const { files } of notes)
    for (const name of files.keys()) if (branches.some(branch => branch.files.has(name))) files.delete(name)
  return [...branches, ...notes]
}

/** The folder in the user's profile to which `squad externalize` moved the team. */
export function readExternalStore(root: string, { projectKey }: Data): Store {
  const { APPDATA, LOCALAPPDATA, XDG_CONFIG_HOME } = process.env
  const profiles: Record<string, string | undefined> = {
    win32: APPDATA ?? LOCALAPPDATA,
    darwin: join(homedir(), 'Library', 'Application Support'),
  }
  const profile = profiles[process.platform] ?? XDG_CONFIG_HOME ?? join(homedir(), '.config')
  const key = (textField(projectKey) ?? basename(root).toLowerCase()).replace(/[^\w.-]/g, '-').replace(/^-+|-+$/g, '')
  const folder = join(profile, 'squad', 'projects', key)
  const names = /^\.*$/.test(key) ? [] : listFiles(folder)
  return { name: folder, files: new Map(names.map(name => [name, readBytes(join(folder, name)) ?? Buffer.alloc(0)])) }
}

function readBranch(root: string, commit: string): Map<string, Buffer> {
  const isOrphan = askGit(root, ['merge-base', 'HEAD', commit]) === undefined
  const entries = String(git(root, ['ls-tree', '-r', '-z', '--full-tree', commit]))
    .split('\0')
    .flatMap(entry => {
      const [, id = '', path] = /^100\d+ blob (\w+)\t([^]+)$/.exec(entry) ?? []
      // The original opens the branch with a README, which is about the branch.
      return path && path !== 'README.md' && (isOrphan || OF_A_TEAM.test(path)) ? [{ id, path }] : []
    })
  const contents = readBlobs(
    root,
    entries.map(({ id }) => id),
  )
  return new Map(entries.map(({ path, id }) => [path.replace(`${PATHS.squad}/`, ''), contents(id)]))
}

/** The team's note is one JSON object of texts by path. An agent's notes, each on a commit, become an archive of its history. */
function readNotes(root: string, ref: string): Map<string, Buffer> {
  const notes = linesOf(String(git(root, ['notes', '--ref', ref, 'list'])))
  const contents = readBlobs(
    root,
    notes.map(([id = '']) => id),
  )
  const files = new Map<string, Buffer>()
  const entries: string[] = []
  for (const [id = '', commit = ''] of notes) {
    const text = decodeText(contents(id))
    const texts = ref === NOTES ? Object.entries(parseData(text) ?? {}) : []
    if (texts.length > 0 && texts.every(([path, value]) => /\.\w+$/.test(path) && isText(value)))
      for (const [path, value] of texts) files.set(path, Buffer.from(String(value)))
    else if (text.trim() !== '{}') {
      const date = askGit(root, ['show', '--no-patch', '--no-show-signature', '--format=%as: ', commit])?.trimStart()
      entries.push(paragraphs(oneLine(`### ${date ?? ''} Note on commit ${commit.slice(0, 7)}`), fenced(text.trim())))
    }
  }
  const shelf = ref === NOTES ? 'decisions' : `agents/${ref.split('/')[3]}`
  const name = ['notes', ...ref.split('/').slice(4)].join('-')
  if (entries.length > 0) files.set(`${shelf}/archive/${name}.md`, Buffer.from(`${paragraphs(...entries.sort())}\n`))
  return files
}

function readBlobs(root: string, ids: readonly string[]): (id: string) => Buffer {
  const output = git(root, ['cat-file', '--batch'], ids.map(id => `${id}\n`).join(''))
  const blobs = new Map<string, Buffer>()
  let at = 0
  for (const id of ids) {
    const start = output.indexOf('\n', at) + 1
    const size = Number(output.toString('utf8', at, start).split(' ')[2])
    if (Number.isNaN(size)) throw unreadable(`git has no object ${id}`)
    blobs.set(id, output.subarray(start, start + size))
    at = start + size + 1
  }
  return id => blobs.get(id) ?? Buffer.alloc(0)
}

/** Memory is carried as bytes, and a failure to read it must not pass for a team that has none. */
function git(root: string, args: readonly string[], input?: string): Buffer {
  const { status, stdout, stderr, error } = spawnSync('git', args, { cwd: root, input, maxBuffer: MAX_MIB * 2 ** 20 })
  if (status === 0 && !error) return stdout
  throw unreadable(error?.message.includes('ENOBUFS') ? `it is larger than ${MAX_MIB} MiB` : oneLine(String(stderr)))
}

function unreadable(reason: string): SquadError {
  return new SquadError(
    `The team's memory on the branch ${BRANCH} or in ${NOTES} cannot be read: ${reason}. Nothing was changed.`,
    'Fetch it again, or rename it to migrate without it.',
  )
}

function linesOf(text: string = ''): string[][] {
  return text.split('\n').flatMap(line => (line ? [line.split(' ')] : []))
}
