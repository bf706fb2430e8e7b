const CONFLICT = /^<{7}(?: .*)?\n([^]*?)(?:^\|{7}(?: .*)?\n[^]*?)?^={7}\n([^]*?)^>{7}(?: .*)?(?:\n|$)/gm

export function hasConflict(text: string): boolean {
  return text.includes('<<<<<<<') && text.search(CONFLICT) >= 0
}

/** The file as each side of a git conflict has it, ours first. With no conflict, the file itself. */
export function sidesOf(text: string): string[] {
  return hasConflict(text) ? [text.replace(CONFLICT, '$1'), text.replace(CONFLICT, '$2')] : [text]
}
