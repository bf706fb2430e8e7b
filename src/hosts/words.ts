// The words of a command that the user gives for a host.

export interface Flag {
  name: string
  values: string[]
  /** As it was written. */
  words: string[]
}

/** Whether a word names the program, which is a pattern. */
function namesProgram(word: string, program: string): boolean {
  return new RegExp(`${program}(?:@[\\w.^~-]+|\\.(?:exe|cmd|bat))?$`, 'i').test(word)
}

/** `copilot`, `gh copilot`, `npx @github/copilot@1`, or a wrapper whose last word before its flags ends in `copilot`. */
export function startsProgram(words: readonly string[], program: string): boolean {
  const index = words.findLastIndex(word => namesProgram(word, program))
  return (
    index >= 0 && (words[index + 1]?.startsWith('-') ?? true) && !words.some(word => /\{(?:file|prompt)\}/.test(word))
  )
}

/** The names of those of the program's flags that the command has. */
export function flagsIn(words: readonly string[], program: string, names: RegExp): string[] {
  return splitCommand(words, program)
    .flags.map(({ name }) => name)
    .filter(name => names.test(name))
}

export function withoutFlags(words: readonly string[], program: string, names: RegExp): string[] {
  const { start, flags } = splitCommand(words, program)
  return [...start, ...flags.filter(({ name }) => !names.test(name)).flatMap(flag => flag.words)]
}

/** The flags before the program's name are a wrapper's. */
export function splitCommand(words: readonly string[], program: string): { start: string[]; flags: Flag[] } {
  const end = words.findIndex(word => namesProgram(word, program)) + 1
  return { start: words.slice(0, end), flags: readFlags(words.slice(end)) }
}

/** Each flag with its values: what follows its `=`, and the words up to the next flag. */
export function readFlags(words: readonly string[]): Flag[] {
  const flags: Flag[] = []
  for (const word of words) {
    const last = flags.at(-1)
    if (last && !word.startsWith('-')) {
      last.values.push(word)
      last.words.push(word)
    } else {
      const [name = '', value] = word.split(/=(.*)/s)
      flags.push({ name, values: value === undefined ? [] : [value], words: [word] })
    }
  }
  return flags
}
