import { isText } from '../../text'
import { dig, entriesOf, parseYaml, type Commands } from './manifest'
import type { Folder } from './tree'

/** The names and shell text of a project's own commands. A name may come more than once. */
export type Scripts = readonly (readonly [name: string, text: string])[]

/** The usual names of each gate, best first. */
export const GATES = {
  lint: ['lint', 'lint:check', 'lint:ci'],
  types: ['typecheck', 'type-check', 'check-types', 'types:check', 'check:types'],
  test: ['test', 'test:ci', 'test:run', 'test:unit', 'tests'],
}

const UNFIT = [
  // Never ends.
  /--watch(?:All)?(?![\w-]|[= ]false)|[\s-]watch(?:\s|$)(?!false)|\b(?:nodemon|watchexec|ptw|cypress open|vitest dev)\b|--ui\b/,
  /\b(?:ng test|karma start)\b(?!.*(?:--watch[= ]false|--no-watch|--single-run))/,
  // Rewrites files. Most of these tools write with `-w`, and the others watch.
  /--(?:fix|write|apply|auto-?correct|update-?snapshot)(?!-dry-run|=false)|\bgo mod tidy\b|\bpre-commit run\b/i,
  /\b(?:prettier|gofmt|gofumpt|goimports|shfmt|misspell|tsc|mocha|vitest|ava)\b.*\s-\w?w\b/i,
  /\b(?:jest|vitest)\b.*\s(?:-u|--update)\b|\brubocop\b.*\s-[aA]\b/,
  /\b(?:black|isort|oxfmt|(?:ruff|dotnet) format|(?:cargo|go|deno) fmt)\b(?!.*--(?:check|diff|verify))/,
  // Needs browsers or services that a fresh worktree does not have.
  /\b(?:playwright test|cypress run|docker[ -]compose)\b/,
  // What `npm init` writes.
  /no test specified/,
]

/** A program whose arguments may name other scripts. */
const CALLS = /\b(?:npm|pnpm|yarn|bun|turbo|nx|lerna|run-[sp]|concurrently|composer|make|MAKE|just|task)\b/

const RUNNERS = [
  { program: 'make', file: /^(?:GNUm|[Mm])akefile$/, scripts: recipes, tests: [...GATES.test, 'check'] },
  { program: 'just', file: /^\.?justfile$/i, scripts: recipes, tests: GATES.test },
  { program: 'task', file: /^taskfile\.ya?ml$/i, scripts: tasks, tests: GATES.test },
]

/** The targets of the folder's Makefile, justfile or Taskfile, if it has one for the tests. */
export function runnerCommands(folder: Folder, launcher: string = ''): Commands | undefined {
  for (const { program, file, scripts, tests } of RUNNERS) {
    const found = folder.names.filter(name => file.test(name)).flatMap(name => scripts(folder.read(name)))
    const [test, ...gates] = [tests, GATES.lint, GATES.types].map(names => chooseScript(names, found))
    if (!test) continue
    const start = found.some(([, text]) => text.includes(launcher)) ? program : `${launcher} ${program}`
    return { test: `${start} ${test}`, gates: lacking(test, gates, found).map(gate => `${start} ${gate}`) }
  }
  return undefined
}

/** The first of `names` that can serve as a gate, with all that it calls. `others` are the scripts of its workspace. */
export function chooseScript(names: readonly string[], scripts: Scripts, others: Scripts = []): string | undefined {
  return names.find(name => {
    const { commands } = follow(name, scripts, others)
    return scripts.some(([own]) => own === name) && !commands.some(command => UNFIT.some(bad => bad.test(command)))
  })
}

/** Those of `gates` that the script `test` does not run by itself. */
export function lacking(test: string | undefined, gates: (string | undefined)[], scripts: Scripts): string[] {
  const called = test === undefined ? undefined : follow(test, scripts, []).names
  return gates.filter(isText).filter(gate => !called?.has(gate))
}

function follow(start: string, scripts: Scripts, others: Scripts): { names: Set<string>; commands: string[] } {
  const all = byName([...scripts, ...others])
  const commandsOf = (name: string, among: ReadonlyMap<string, string>): string[] =>
    [`pre${name}`, name, `post${name}`].flatMap(own => among.get(own)?.split(/&&|[;|\n]/) ?? [])
  const commands = new Set(commandsOf(start, byName(scripts)))
  const names = new Set<string>()
  // The set grows as it is read.
  for (const command of commands) {
    for (const word of CALLS.test(command) ? command.split(/[\s"',]+|\b(?:npm|pnpm|yarn):/) : []) {
      const prefix = /^([^*]+)\*/.exec(word)?.[1]
      for (const name of prefix ? [...all.keys()].filter(own => own.startsWith(prefix)) : [word]) {
        if (!names.has(name)) for (const called of commandsOf(name, all)) commands.add(called)
        names.add(name)
      }
    }
  }
  return { names, commands: [...commands] }
}

function byName(scripts: Scripts): Map<string, string> {
  const texts = new Map<string, string>()
  for (const [name, text] of scripts) texts.set(name, `${texts.get(name) ?? ''}\n${text}`)
  return texts
}

/** Makefiles and justfiles: a name, its prerequisites after a colon, and indented lines. */
function recipes(text: string): Scripts {
  const rule = /^@?([\w-][^:=\n]*(?:=["'][^:\n]*)?)::?(?![:=])(.*)((?:\n(?:[ \t#].*|(?=\n)))*)/gm
  const values = new Map([...text.matchAll(/^(\w+) *[:?]?= *(.*)/gm)].map(([, name, value]) => [name, value]))
  const expand = (lines: string): string =>
    lines.replace(/(?:\$[({]|\{\{ *)(\w+)(?: *\}\}|[)}])/g, (use, name: string) => values.get(name) ?? use)
  return [...text.replaceAll('\\\n', ' ').matchAll(rule)].flatMap(([, head = '', needs = '', body = '']) =>
    head.split(/\s+/).map(name => [name, expand(`make ${needs}${body}`).replace(/(?<=\s)#.*/g, '')] as const),
  )
}

function tasks(text: string): Scripts {
  const file = parseYaml(text)
  const textOf = (step: unknown): string => [step, dig(step, 'cmd')].find(isText) ?? callOf(step)
  const callOf = (step: unknown): string => `task ${[step, dig(step, 'task')].find(isText) ?? ''}`
  return entriesOf(dig(file, 'tasks')).map(([name, task]) => {
    const steps = [dig(task, 'cmds') ?? task].flat().map(textOf)
    return [name, [...[dig(task, 'deps') ?? []].flat().map(callOf), ...steps].join('\n')]
  })
}
