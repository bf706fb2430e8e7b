import {
  CEREMONY_EVENTS,
  isOneOf,
  PATHS,
  type Ceremony,
  type CeremonyEvent,
  type CompiledFile,
  type Squad,
} from '../model'
import { cellCode, plain, section, table } from '../text'
import { document } from './notice'
import { HOLDING_A_CEREMONY } from './prompts'

const CONDITIONS: Record<CeremonyEvent, string> = {
  'run-failed': 'after a member fails at a task',
  'review-rejected': 'after a review rejects work',
  'before-multi-agent': 'before work that involves several members',
}

export function compileCeremonies(squad: Squad): CompiledFile {
  const sections = squad.ceremonies.map(ceremony =>
    section(plain(ceremony.name), table(['Field', 'Value'], fields(ceremony)), '**Agenda:**', ceremony.agenda),
  )
  const opening = sections.length > 0 ? HOLDING_A_CEREMONY : 'This team has none.'
  const content = document(squad, '# Ceremonies', opening, ...sections)
  return { path: PATHS.ceremonies, kind: 'generated', keys: 'ceremonies', content }
}

/** When the coordinator should hold it. It has no clock, so a schedule is not its business. */
export function whenHeld({ trigger }: Ceremony): string {
  return isOneOf(CEREMONY_EVENTS, trigger) ? CONDITIONS[trigger] : (trigger ?? 'on request')
}

function fields(ceremony: Ceremony): string[][] {
  const { kind, schedule, timezone, trigger, facilitator, participants, enabled } = ceremony
  return Object.entries({
    Kind: kind,
    Trigger: trigger ? 'auto' : schedule ? 'schedule' : 'manual',
    Condition: trigger && plain(whenHeld(ceremony)),
    Schedule: schedule && cellCode(schedule) + (timezone ? ` (${plain(timezone)})` : ''),
    Facilitator: plain(facilitator),
    Participants: participants.map(plain).join(', ') || 'nobody',
    Enabled: enabled ? 'yes' : 'no',
  }).flatMap(([field, value]) => (value ? [[`**${field}**`, value]] : []))
}
