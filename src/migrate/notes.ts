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

/** Returns what makes one note of all the `paths` in the folder `about`, if there are any. */
export function reportingPaths(report: Report): (about: string, paths: readonly string[], message: string) => void {
  return (about, paths, message) => {
    if (paths.length > 0) report(about, `${paths.map(path => path.replace(`${about}/`, '')).join(', ')}: ${message}`)
  }
}
