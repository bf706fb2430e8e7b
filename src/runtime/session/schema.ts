import type { Decision } from '../../memory/format'
import type { Task } from '../../model/squad'
import { isText } from '../../text/data'
import type { FileChange } from '../ports'
import { isNewFile, isNumber, isOwner, isTime, listOf, optional, recordOf, shaped } from '../stored'
import { isRun, type Call, type Ending, type Gate, type Remembered, type Run, type Session } from './session'

const maybeText = optional(isText)

const hasSessionFields = shaped<Session>({
  id: isText,
  title: isText,
  agent: isText,
  issue: optional(isNumber),
  owner: isOwner,
  resumes: isNumber,
  startedAt: isTime,
  endedAt: optional(isTime),
  summary: maybeText,
  ending: optional(shaped<Ending>({ outcome: isText, reason: maybeText })),
  calls: listOf(shaped<Call>({ agent: isText, tokens: optional(isNumber) })),
  conversations: recordOf(shaped({ id: isText, tokens: isNumber })),
})

const hasRunFields = shaped<Run>({
  instructions: isText,
  base: isText,
  branch: isText,
  stage: isText,
  feedback: maybeText,
  revisions: isNumber,
  commit: maybeText,
  authors: listOf(isText),
  consulted: listOf(isText),
  answers: optional(listOf(isText)),
  incidental: recordOf(isText),
  task: shaped<Task>({ title: isText, body: maybeText }),
  gates: listOf(shaped<Gate>({ gate: isText, by: maybeText, detail: maybeText })),
  changes: listOf(shaped<FileChange>({ path: isText, mode: isText, blob: isText })),
  memory: listOf(
    shaped<Remembered>({
      agent: isText,
      learnings: listOf(isText),
      decisions: listOf(shaped<Decision>({ title: isText, what: maybeText, why: maybeText })),
    }),
  ),
  ceremonies: optional(listOf(shaped({ id: isText, files: listOf(isNewFile) }))),
})

/** Every round reads every session, so one that is misshapen has to be passed over and not tripped on. */
export function isSession(data: unknown): data is Session {
  return hasSessionFields(data) && (!isRun(data) || hasRunFields(data))
}
