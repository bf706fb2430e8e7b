import type { CeremonyKind } from './vocabulary'

export const DEFAULT_AGENDAS: Record<CeremonyKind, string> = {
  standup: [
    '1. What did you finish since the last stand-up?',
    '2. What will you do next?',
    '3. What blocks you, and who can clear it?',
  ].join('\n'),
  retrospective: [
    '1. What went wrong, or cost more than it should have? Point to the evidence.',
    '2. What caused it? Go past the symptom.',
    '3. Which one change would have prevented it?',
    '4. What went well enough to repeat?',
  ].join('\n'),
  planning: [
    '1. Which open work matters most, and why now?',
    '2. What depends on what, and what is too unclear to start?',
    '3. Who takes what, given what they already have?',
    '4. What waits?',
  ].join('\n'),
  custom: [
    '1. What do the others need to know from your side?',
    '2. What has to be decided, and what do you recommend?',
    '3. Who does what next?',
  ].join('\n'),
}
