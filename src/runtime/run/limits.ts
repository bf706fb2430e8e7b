import { count } from '../../text'
import { GITLINK, MAX_CHANGE_BYTES, MAX_FILE_BYTES, UNREAD, type FileChange } from '../ports'

/** Why no commit can hold this file, if none can. */
export function whyUnstorable({ path, mode, blob, bytes = 0 }: FileChange): string | undefined {
  if (mode === GITLINK)
    return 'is a submodule or a nested repository, whose edited and untracked files no commit here can hold'
  if (path.includes('\uFFFD')) return 'has a name that is not UTF-8'
  if (bytes > MAX_FILE_BYTES) return `has ${megabytes(bytes)}, and the limit for a file is ${megabytes(MAX_FILE_BYTES)}`
  return blob.startsWith(UNREAD)
    ? `has ${megabytes(bytes)}, and the limit for all files is ${megabytes(MAX_CHANGE_BYTES)}`
    : undefined
}

/** Those that a commit can hold. */
export function storable(changes: readonly FileChange[]): FileChange[] {
  return changes.filter(change => !whyUnstorable(change))
}

/** Why these changes are too much to read, if they are. */
export function whyTooLarge(changes: readonly FileChange[]): string | undefined {
  const total = changes.reduce((sum, { bytes = 0 }) => sum + bytes, 0)
  return total > MAX_CHANGE_BYTES
    ? `the ${count(changes.length, 'changed file')} have ${megabytes(total)}, and the limit is ${megabytes(MAX_CHANGE_BYTES)}`
    : undefined
}

function megabytes(bytes: number): string {
  return `${Math.ceil(bytes / 1e6)} MB`
}
