import { createHash, randomUUID } from 'node:crypto'
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { listFiles } from '../../src/io/files'
import type { Ledger, LedgerEntry, Remote } from '../../src/runtime/connected'
import type { FileChange, Repository, Worktree } from '../../src/runtime/ports'
import { SquadError } from '../../src/text/errors'
import { compareText } from '../../src/text/strings'
import { atOnce } from './port'

type Tree = Record<string, string | undefined>

const DELETED = '0'.repeat(40)

export type Git = ReturnType<typeof createGit>
export type Machine = ReturnType<typeof createMachine>

/** The commits of every machine, and the refs of the remote. */
export function createGit() {
  const commits = new Map<string, { tree: Tree; parents: string[]; message: string }>()
  const treeOf = (id: string) => commits.get(id)!.tree

  function commit(tree: Tree, parents: string[], message = 'Merge') {
    const id = String(commits.size + 1).padStart(40, '0')
    const files = Object.entries(tree).filter(([, text]) => text !== undefined)
    commits.set(id, { parents, message, tree: Object.fromEntries(files) })
    return id
  }

  function historyOf(id: string) {
    const found = new Set([id])
    for (const each of found) for (const parent of commits.get(each)!.parents) found.add(parent)
    return found
  }

  /** With `union`, the logs keep the lines of both sides. A forge's merge button has no such driver. */
  function mergeTrees(ours: string, theirs: string, union: boolean) {
    const known = historyOf(ours)
    const base = [...historyOf(theirs)]
      .filter(id => known.has(id))
      .sort()
      .at(-1)!
    const [before, left, right] = [treeOf(base), treeOf(ours), treeOf(theirs)]
    const tree: Tree = {}
    const conflicts: string[] = []
    for (const path of Object.keys({ ...left, ...right })) {
      if (left[path] === right[path] || right[path] === before[path]) tree[path] = left[path]
      else if (left[path] === before[path]) tree[path] = right[path]
      else if (union && /(?:decisions|history)\.md$/.test(path))
        tree[path] = `${left[path]}${right[path]?.slice(before[path]?.length)}`
      else {
        tree[path] = `<<<<<<< ours\n${left[path] ?? ''}\n=======\n${right[path] ?? ''}\n>>>>>>> theirs\n`
        conflicts.push(path)
      }
    }
    return { base, tree, conflicts }
  }

  /** Undefined on a conflict. */
  function merge(ours: string, theirs: string, union: boolean) {
    const { base, tree, conflicts } = mergeTrees(ours, theirs, union)
    if (base === theirs || base === ours) return base === ours ? theirs : ours
    return conflicts.length > 0 ? undefined : commit(tree, [ours, theirs])
  }

  const branches = new Map([['main', commit({ 'README.md': 'A project.\n' }, [], 'Begin')]])
  return {
    commits,
    commit,
    treeOf,
    historyOf,
    merge,
    mergeTrees,
    branches,
    main: () => branches.get('main')!,
    blobs: new Map<string, string | undefined>(),
    ledger: new Map<string, LedgerEntry & { carry?: string }>(),
  }
}

/** A clone. It has only the commits that it made or fetched. */
export function createMachine(git: Git, folder: string) {
  return {
    name: basename(folder),
    folder,
    root: join(folder, 'checkout'),
    head: git.main(),
    commits: new Set([git.main()]),
    branches: new Map<string, string | undefined>(),
    checkouts: new Map<string, string | undefined>(),
    marks: new Map<string, Tree>(),
    /** By worktree, the commit that is being merged. */
    merging: new Map<string, string>(),
  }
}

/** The git ports of one process. `local` carries the calls that stay on its machine, and `origin` the others. */
export function gitPorts(
  git: Git,
  machine: Machine,
  { local = atOnce, origin = atOnce, onPush = (_branch: string) => {}, isDead = (): boolean => false } = {},
): { repository: Repository; remote: Remote; ledger: Ledger } {
  function keep<Id extends string | undefined>(id: Id) {
    for (const each of id && !machine.commits.has(id) ? git.historyOf(id) : []) machine.commits.add(each)
    return id
  }
  const treeOf = (id: string) => {
    if (!machine.commits.has(id)) throw new SquadError(`git failed: bad object ${id}`)
    return git.treeOf(id)
  }

  const apply = (tree: Tree, changes: readonly FileChange[]): Tree => ({
    ...tree,
    ...Object.fromEntries(changes.map(({ path, blob }) => [path, git.blobs.get(blob)])),
  })

  function filesIn(root: string): Tree {
    const paths = listFiles(root).filter(path => path !== '.git' && !path.startsWith('.squad/state/'))
    return Object.fromEntries(paths.map(path => [path, readFileSync(join(root, path), 'utf8')]))
  }

  function differences(before: Tree, now: Tree) {
    return Object.keys({ ...before, ...now })
      .filter(path => before[path] !== now[path])
      .sort()
      .map(path => {
        const text = now[path]
        const blob = text === undefined ? DELETED : createHash('sha1').update(text).digest('hex')
        git.blobs.set(blob, text)
        return { path, blob, mode: text === undefined ? '000000' : '100644' }
      })
  }

  function turnInto(root: string, wanted: Tree) {
    const now = filesIn(root)
    for (const path of Object.keys({ ...wanted, ...now }).filter(each => wanted[each] !== now[each])) {
      const text = wanted[path]
      mkdirSync(dirname(join(root, path)), { recursive: true })
      if (text === undefined) rmSync(join(root, path))
      else writeFileSync(join(root, path), text)
    }
  }

  function footingOf(root: string, base: string, ours: readonly string[]) {
    const below = [...git.historyOf(readFileSync(join(root, '.git'), 'utf8'))].sort()
    const isNew = (id: string) => !git.historyOf(base).has(id) && !ours.includes(id)
    const merged =
      machine.merging.get(root) ?? below.map(id => git.commits.get(id)!.parents[1]).findLast(id => id && isNew(id))
    if (!merged) return { start: base, merged: [] }
    const { tree, conflicts } = git.mergeTrees(base, merged, true)
    for (const path of conflicts) tree[path] = treeOf(base)[path]
    return { start: keep(git.commit(tree, [base, merged])), merged: [merged] }
  }

  function checkOut(root: string, id: string) {
    machine.merging.delete(root)
    rmSync(root, { recursive: true, force: true })
    for (const [path, text = ''] of Object.entries({ '.git': id, ...treeOf(id) })) {
      mkdirSync(dirname(join(root, path)), { recursive: true })
      writeFileSync(join(root, path), text)
    }
  }

  function worktree(name: string): Worktree {
    const root = join(machine.folder, 'worktrees', name)
    const exists = () => existsSync(join(root, '.git'))
    return {
      root,
      top: root,
      exists,
      ...local<Worktree>({
        checkOutSubmodules: () => [],
        footing: (base, _, ours) => (machine.marks.delete(root), footingOf(root, base, ours)),
        merge(own, other) {
          const { tree, conflicts } = git.mergeTrees(own, other, true)
          writeFileSync(join(root, '.git'), own)
          turnInto(root, tree)
          machine.merging.set(root, other)
          const branch = machine.checkouts.get(root)
          if (branch) machine.branches.set(branch, own)
          return conflicts
        },
        ignored: () => [],
        status: () => ({ heads: '', blobs: [] }),
        resolve: () => {},
        detach: () => void machine.checkouts.set(root, undefined),
        mark: () => void machine.marks.set(root, filesIn(root)),
        putBack(keep = []) {
          const marked = machine.marks.get(root)
          if (!marked) return
          turnInto(root, apply(marked, keep))
          machine.marks.delete(root)
        },
        create(base, branch) {
          if (exists()) throw new SquadError(`git worktree failed: '${root}' already exists`)
          try {
            checkOut(root, base)
          } catch (error) {
            if (!isDead()) rmSync(root, { recursive: true, force: true })
            throw error
          }
          machine.checkouts.set(root, branch)
          if (branch) machine.branches.set(branch, base)
        },
        changes(base) {
          if (!exists()) throw new SquadError(`git could not be started in ${root}.`)
          return differences(treeOf(base), filesIn(root))
        },
        remove() {
          rmSync(root, { recursive: true, force: true })
          machine.checkouts.delete(root)
          machine.marks.delete(root)
        },
      }),
    }
  }

  const repository = local<Repository>({
    head: branch => (branch ? machine.branches.get(branch)! : machine.head),
    descends: (id, ancestor) => machine.commits.has(id) && git.historyOf(id).has(ancestor),
    changes: (from, to) => differences(treeOf(from), treeOf(to)),
    carry(from, to, onto) {
      const [before, target] = [treeOf(from), treeOf(onto)]
      const changes = differences(before, treeOf(to)).filter(({ path }) => treeOf(to)[path] !== target[path])
      return changes.every(({ path }) => before[path] === target[path]) ? changes : undefined
    },
    apply() {
      throw new Error('A checkout needs real git.')
    },
    commit(base, changes, files, message, parents = [base]) {
      const added = Object.fromEntries(files.map(({ path, content }) => [path, content]))
      return keep(git.commit({ ...apply(treeOf(base), changes), ...added }, [...parents], message))
    },
    trySigning() {},
    ignored: () => [],
    diff(base, changes) {
      const [before, after] = [treeOf(base), apply(treeOf(base), changes)]
      const signed = (sign: string, text = '') => text.replace(/^(?=.)/gm, sign).replace(/(?<=.)$(?!\n)/, '\n')
      return Object.keys({ ...before, ...after })
        .filter(path => before[path] !== after[path])
        .map(
          path =>
            `diff --git a/${path} b/${path}\n+++ b/${path}\n@@\n${signed('-', before[path])}${signed('+', after[path])}`,
        )
        .join('')
    },
    branch: name => ({
      tip: machine.branches.get(name),
      checkouts: [...machine.checkouts].flatMap(([root, branch]) => (branch === name ? [root] : [])),
    }),
    setBranch: (name, id) => void machine.branches.set(name, id),
    log: revision => [...git.historyOf(revision)].map(id => `${id.slice(-7)} ${git.commits.get(id)?.message}`),
  })

  const remote: Remote = {
    ...origin<Omit<Remote, 'merge' | 'listFiles'>>({
      fetch: branch => keep(git.branches.get(branch)),
      push(branch, id, expected) {
        treeOf(id)
        if (git.branches.get(branch) === expected) {
          git.branches.set(branch, id)
          onPush(branch)
        }
        return git.branches.get(branch) === id
      },
      branches: name => [...git.branches.keys()].filter(branch => `${branch}/`.startsWith(`${name}/`)),
      holds: (branch, id) => git.branches.has(branch) && git.historyOf(git.branches.get(branch)!).has(id),
      pull() {
        machine.head = keep(git.main())
        return 'pulled the checkout up to date'
      },
    }),
    ...local<Pick<Remote, 'merge' | 'listFiles'>>({
      merge({ root }, id) {
        const merged = git.merge(readFileSync(join(root, '.git'), 'utf8'), id, true)
        if (!merged) throw new SquadError('The base branch could not be merged into it.')
        checkOut(root, keep(merged))
        return merged
      },
      listFiles: (id, folder) => Object.keys(treeOf(id)).filter(path => path.startsWith(`${folder}/`)),
    }),
  }

  const ledger = origin<Ledger>({
    read(key) {
      const found = [...git.ledger].filter(([name]) => name === key || name.startsWith(`${key}/`))
      found.sort(([a], [b]) => compareText(a, b))
      for (const [, { carry }] of found) keep(carry)
      return new Map(found.map(([name, { version, value }]) => [name, { version, value }]))
    },
    swap(key, expected, value, carry) {
      if (git.ledger.get(key)?.version !== expected) return undefined
      const version = randomUUID()
      const carried = carry && machine.commits.has(carry) ? carry : undefined
      git.ledger.set(key, { version, carry: carried, value: JSON.parse(JSON.stringify(value)) })
      return version
    },
    remove: (key, version) => void (git.ledger.get(key)?.version === version && git.ledger.delete(key)),
  })

  return {
    repository: { ...repository, prefix: '', worktree },
    remote,
    ledger: { ...ledger, refOf: key => `refs/${key}` },
  }
}
