import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { readText, writeAtomic } from '../io/files'
import { PATHS, type StateBackend } from '../model'
import type { Emit } from '../runtime/events'
import { ignoredFolder } from '../runtime/session/store'
import { formatState, parseState, type StateStore, type WatchState } from '../runtime/watch/state'
import { anonymous, createGit, withIndex } from './git/git'
import { stateHome } from './git/home'

/** The original Squad keeps its own data on this branch, so ours is one more file there, and the rest is kept. */
const BRANCH = 'squad-state'
const FILE = 'watch.json'

interface Place {
  name: string
  read(): Promise<string | undefined>
  write(text: string): Promise<void>
  /** After its damaged text has been copied aside. */
  clear(): Promise<void>
}

const PLACES: Record<StateBackend, ('local' | 'branch' | 'external')[]> = {
  memory: [],
  local: ['local'],
  orphan: ['branch'],
  'orphan-branch': ['branch'],
  'two-layer': ['local', 'branch'],
  'git-notes': ['local', 'branch'],
  external: ['external'],
}

/** `backend` is asked each time, since the config can change while watch runs. */
export function createStateStore(root: string, backend: () => StateBackend, emit: Emit): StateStore {
  const places = {
    local: filePlace(join(root, PATHS.state, FILE), () => ignoredFolder(root, PATHS.state)),
    external: filePlace(join(stateHome(root), FILE)),
    branch: branchPlace(root),
  }

  async function load(place: Place): Promise<WatchState[]> {
    const text = await place.read()
    const state = text ? parseState(text, place.name) : undefined
    if (text && !state) {
      const aside = `watch.damaged-${Date.now()}.json`
      writeAtomic(join(ignoredFolder(root, PATHS.state), aside), text)
      await place.clear()
      emit({ type: 'state-damaged', place: place.name, copy: `${PATHS.state}/${aside}` })
    }
    return state ? [state] : []
  }

  return {
    async load() {
      if (backend() === 'memory') return undefined
      const states: WatchState[] = []
      for (const place of Object.values(places)) states.push(...(await load(place)))
      return states.sort((a, b) => b.savedAt - a.savedAt || b.round - a.round)[0]
    },
    async save(state) {
      for (const name of PLACES[backend()]) await places[name].write(formatState(state))
    },
  }
}

function filePlace(file: string, prepare?: () => void): Place {
  return {
    name: file,
    read: async () => readText(file),
    async write(text) {
      prepare?.()
      writeAtomic(file, text)
    },
    clear: async () => rmSync(file, { force: true }),
  }
}

function branchPlace(root: string): Place {
  const git = createGit(root)
  const ref = `refs/heads/${BRANCH}`
  const path = `squadkit/${FILE}`
  const write = (text: string): Promise<void> =>
    withIndex(async env => {
      const tip = await git.maybe(['rev-parse', '--verify', ref])
      const parent = tip ?? (await git.maybe(['rev-parse', '--verify', `refs/remotes/origin/${BRANCH}`]))
      if (parent) await git(['read-tree', parent], { env })
      await git(['update-index', '--add', '--index-info'], {
        env,
        input: `100644 ${await git(['hash-object', '-w', '--stdin'], { input: text })}\t${path}\n`,
      })
      const tree = await git(['write-tree'], { env })
      const commit = await git(
        ['commit-tree', '--no-gpg-sign', tree, ...(parent ? ['-p', parent] : []), '-m', 'Save the watch state'],
        { env: anonymous() },
      )
      await git(['update-ref', ref, commit, tip ?? ''])
    })
  return { name: `${BRANCH}:${path}`, read: () => git.maybe(['show', `${ref}:${path}`]), write, clear: () => write('') }
}
