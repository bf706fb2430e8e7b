import { unique } from '../../text'
import type { Commands } from './manifest'
import { sourceGlob, type Part } from './parts'
import { runnerCommands } from './scripts'
import { globOf, isBelow, outermost, within, type Tree } from './tree'

/** One entry of `run.verify`. */
export interface Check {
  run: string
  /** Left out if it is the only one. */
  paths?: string[]
  /** The part of `run` that tests. */
  test?: string
  /** The repository gives no evidence for it. */
  isGuess: boolean
}

export interface Gates {
  setup?: string
  checks: Check[]
  /** How many more packages have commands of their own than a short config can list. */
  unlisted: number
}

interface Unit extends Commands {
  path: string
  /** A package and the members of its workspace. */
  parts: Part[]
}

const MAX_UNITS = 8

/** The commands that prepare and check a worktree, in the project's own words. */
export function findGates(tree: Tree, parts: readonly Part[]): Gates {
  const all = unitsOf(tree, parts).filter(({ setup, test, guess, gates }) => setup ?? test ?? guess ?? gates?.[0])
  const units = all.slice(0, MAX_UNITS)
  const setups = unique(units.flatMap(({ path, setup }) => (setup ? [within(path, setup)] : [])))
  const checked = units.filter(({ test, guess, gates }) => test ?? guess ?? gates?.[0])
  const checks = checked.map((unit): Check => {
    const { path, gates = [], test, guess = '' } = unit
    const steps = test ? [...gates, test] : gates
    return {
      run: within(path, steps.join(' && ') || guess),
      paths: checked.length > 1 ? pathsOf(unit, checked) : undefined,
      test: test && within(path, test),
      isGuess: steps.length === 0,
    }
  })
  const setup = setups.map(step => (setups.length > 1 && step.startsWith('cd ') ? `(${step})` : step)).join(' && ')
  return { setup: setup || undefined, checks, unlisted: all.length - units.length }
}

function unitsOf(tree: Tree, parts: readonly Part[]): Unit[] {
  const units = parts
    .filter(({ workspace }) => !workspace)
    .map((top): Unit => {
      const members = parts.filter(({ workspace }) => workspace === top)
      const own = top.ecosystem.commands(top, members)
      // A Makefile beside a package.json mostly calls its scripts.
      const runner =
        top.path === '.' || (top.ecosystem.id === 'node' && own.test)
          ? undefined
          : runnerCommands(top.folder, own.launcher)
      return { path: top.path, parts: [top, ...members], ...own, ...runner }
    })
  const main = units.find(({ path }) => path === '.')
  const runner = runnerCommands(tree.at('.'), main?.launcher)
  if (!runner || (main?.parts[0]?.ecosystem.id === 'node' && main.test)) return units
  // The targets at the top stand for the languages there, or else for the whole repository.
  const covered = units.filter(
    unit => !main || unit.parts[0]?.ecosystem === main.parts[0]?.ecosystem || unit.path === '.',
  )
  return [
    { path: '.', parts: covered.flatMap(unit => unit.parts), ...runner },
    ...units.map(unit => (covered.includes(unit) ? { path: unit.path, parts: [], setup: unit.setup } : unit)),
  ]
}

/** The main unit at the top answers for every file that is not another language's. */
function pathsOf(unit: Unit, units: readonly Unit[]): string[] {
  const inner = (parts: readonly Part[]): string[] =>
    outermost(parts.map(({ path }) => path).filter(path => path !== '.'))
      .slice(0, MAX_UNITS)
      .map(globOf)
  if (unit.path !== '.') {
    // A change to a library beside it can break it too.
    const kin = units.flatMap(({ parts }) => parts).filter(part => isUsedBy(unit, part))
    return inner([...unit.parts, ...kin])
  }
  const [top] = unit.parts
  if (unit === units[0] || top?.sources.length) {
    const isShared = ({ path }: Part): boolean => unit.parts.some(own => own.path === path || isBelow(path, own.path))
    const others = units
      .flatMap(other => other.parts)
      .filter(part => part.ecosystem !== top?.ecosystem && part.sources.length > 0 && !isShared(part))
    return ['**', ...inner(others).map(glob => `!${glob}`)]
  }
  return [...inner(unit.parts), ...sourceGlob(unit.parts)]
}

function isUsedBy({ parts }: Unit, { manifest: { name }, ecosystem }: Part): boolean {
  return (
    Boolean(name) &&
    parts.some(part => part.ecosystem === ecosystem && part.manifest.needs.split(/[\s<>=~]/).includes(name ?? ''))
  )
}
