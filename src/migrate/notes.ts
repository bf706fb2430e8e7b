/** Something that a person should look at after a migration, an export or an import. */
export interface Note {
  /** The file or config key that it is about. */
  about: string
  message: string
}

export type Report = (about: string, message: string) => void

export function createNotes(): { notes: Note[]; report: Report } {
  const notes: Note[] = []
  return { notes, report: (about, message) => void notes.push({ about, message }) }
}
