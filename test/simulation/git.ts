import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { listFiles } from '../../src/io/files'
import type { Data } from '../../src/text/data'
import { SquadError } from '../../src/text/errors'

type Tree = Record<string, string>

const DELETED = '0'.repeat(40)

export type Git = ReturnType<typeof createGit>

/** The commits of every machine, and the refs of the remote. */
export function createGit() {
  const commits = new Map<string, { tree: Tree; parents: string[] }>()
  const treeOf = (id: string) => commits.get(id).tree

  function commit(tree: Tree, ...parents: string[]) {
    const id = String(commits.size + 1).padStart(40, '0')
    commits.set(id, {
      parents,
      tree: Object.fromEntries(Object.entries(tree).filter(([, text]) => text !== undefined)),
    })
    return id
  }

  function historyOf(id: string) {
    const found = new Set([id])
    for (const each of found) for (const parent of commits.get(each).parents) found.add(parent)
    return found
  }

  /** Undefined on a conflict. With `union`, the lines of both sides are kept. GitHub's merge button has no such driver. */
  function merge(ours: string, theirs: string, union: boolean) {
    const known = historyOf(ours)
    const base = [...historyOf(theirs)]
      .filter(id => known.has(id))
      .sort()
      .at(-1)
    if (base === theirs || base === ours) return base === ours ? theirs : ours
    const [before, left, right] = [base, ours, theirs].map(treeOf)
    const tree: Tree = {}
    for (const path of Object.keys({ ...left, ...right })) {
      if (left[path] === right[path] || right[path] === before[path]) tree[path] = left[path]
      else if (left[path] === before[path]) tree[path] = right[path]
      else if (union && /(?:decisions|history)\.md$/.test(path))
        tree[path] = left[path] + right[path].slice(before[path]?.length)
      else return undefined
    }
    return commit(tree, ours, theirs)
  }

  return {
    commit,
    treeOf,
    merge,
    blobs: new Map<string, string>(),
    branches: new Map([['main', commit({ 'README.md': 'A project.\n' })]]),
    ledger: new Map<string, { version: string; value: Data; carry?: string }>(),
  }
}

/** The `Repository`, `Remote` and `Ledger` of one process. A machine has only the commits that it made or fetched. */
export function gitPorts(git: Git, process, faults, onPush: (branch: string) => void) {
  const { machine } = process
  const keep = (id?: string) => (machine.commits.add(id), id)
  const local = (id: string) => {
    if (!machine.commits.has(id)) throw new SquadError(`git failed: bad object ${id}`)
    return git.treeOf(id)
  }

  function checkOut(root: string, id: string) {
    rmSync(root, { recursive: true, force: true })
    for (const [path, text] of Object.entries({ '.git': id, ...local(id) })) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), text)
    }
  }

  function worktree(name: string) {
    const root = join(machine.folder, 'worktrees', name)
    const exists = () => existsSync(join(root, '.git'))
    return {
      root,
      exists,
      ...faults.git(process, {
        create(base: string, branch?: string) {
          if (exists()) throw new SquadError(`git worktree failed: '${root}' already exists`)
          try {
            checkOut(root, base)
          } catch (error) {
            if (!process.dead) rmSync(root, { recursive: true, force: true })
            throw error
          }
          machine.checkouts.set(root, branch)
          if (branch) machine.branches.set(branch, base)
        },
        changes(base: string) {
          if (!exists()) throw new SquadError(`git could not be started in ${root}.`)
          const before = local(base)
          const paths = listFiles(root).filter(path => path !== '.git' && !path.startsWith('.squad/state/'))
          const now = Object.fromEntries(paths.map(path => [path, readFileSync(join(root, path), 'utf8')]))
          return Object.keys({ ...before, ...now })
            .filter(path => before[path] !== now[path])
            .map(path => {
              const blob = path in now ? createHash('sha1').update(now[path]).digest('hex') : DELETED
              git.blobs.set(blob, now[path])
              return { path, blob, mode: path in now ? '100644' : '000000' }
            })
        },
        remove() {
          rmSync(root, { recursive: true, force: true })
          machine.checkouts.delete(root)
        },
      }),
    }
  }

  const repository = faults.git(process, {
    commit(base: string, changes, files) {
      const edits = [
        ...changes.map(({ path, blob }) => [path, git.blobs.get(blob)]),
        ...files.map(({ path, content }) => [path, content]),
      ]
      return keep(git.commit({ ...local(base), ...Object.fromEntries(edits) }, base))
    },
    diff: (from: string, to: string) =>
      Object.entries(local(to))
        .filter(([path, text]) => local(from)[path] !== text)
        .map(([path, text]) => `diff --git a/${path} b/${path}\n+++ b/${path}\n@@\n${text.replace(/^/gm, '+')}\n`)
        .join(''),
    branch: (name: string) => ({
      tip: machine.branches.get(name),
      checkouts: [...machine.checkouts].flatMap(([root, branch]) => (branch === name ? [root] : [])),
    }),
    setBranch: (name: string, id?: string) => void machine.branches.set(name, id),
  })

  const remote = {
    ...faults.origin(process, {
      fetch: (branch: string) => keep(git.branches.get(branch)),
      push(branch: string, id: string, expected?: string) {
        local(id)
        if (git.branches.get(branch) === expected) {
          git.branches.set(branch, id)
          onPush(branch)
        }
        return git.branches.get(branch) === id
      },
      pull: () => 'pulled the checkout up to date',
    }),
    ...faults.git(process, {
      merge({ root }, id: string) {
        const merged = git.merge(readFileSync(join(root, '.git'), 'utf8'), id, true)
        if (!merged) throw new SquadError('The default branch could not be merged into it.')
        checkOut(root, keep(merged))
        return merged
      },
      listFiles: (id: string, folder: string) => Object.keys(local(id)).filter(path => path.startsWith(`${folder}/`)),
    }),
  }

  const ledger = faults.origin(process, {
    read(key: string) {
      const found = [...git.ledger].filter(([name]) => name === key || name.startsWith(`${key}/`))
      for (const [, { carry }] of found) keep(carry)
      return new Map(found)
    },
    swap(key: string, expected: string | undefined, value, carry?: string) {
      if (carry) local(carry)
      if (git.ledger.get(key)?.version !== expected) return undefined
      const version = String(Number(expected ?? 0) + 1)
      git.ledger.set(key, { version, carry, value: JSON.parse(JSON.stringify(value)) })
      return version
    },
  })

  return { repository: { ...repository, prefix: '', worktree }, remote, ledger }
}
