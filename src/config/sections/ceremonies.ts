import {
  CEREMONY_EVENTS,
  CEREMONY_KINDS,
  DEFAULT_AGENDAS,
  isOneOf,
  PARTICIPANT_GROUPS,
  PUBLISH_TARGETS,
  type Ceremony,
  type CeremonyEvent,
  type CeremonyKind,
  type ParticipantGroup,
  type PublishTarget,
} from '../../model'
import { isText, nearest, oneLine, titleCase, unique } from '../../text'
import { choice, describe, either, filledList, flag, line, object, refine, text } from '../checks'
import { reportClashes, type Context, type Lookup } from '../context'
import { prose, schedule, textOf, timezone, type AnyText, type Prose } from '../values'

export interface CeremonyConfig<Ref extends string = string> {
  /** The title. In array form its slug is also the id. @default the id as a title */
  name?: string
  /** Each kind has its own agenda and results. @default the id if that is a kind, else 'custom' */
  kind?: CeremonyKind
  /** Cron, or a plain form such as `daily`, `weekly` or `weekdays at 09:00`. @default none */
  schedule?: string
  /** The IANA time zone of `schedule`. @default `watch.timezone`, or the machine's */
  timezone?: string
  /** An event, or a condition in prose for the coordinator to notice. @default none */
  trigger?: CeremonyEvent | AnyText
  /** Who sums up. @default 'coordinator' */
  facilitator?: Ref
  /** Agents, `all`, or `all-involved` for those who took part in the work at hand. @default 'all' */
  participants?: ParticipantGroup | readonly (Ref | ParticipantGroup)[]
  /** What to discuss. @default the kind's own */
  agenda?: Prose
  /** `false` keeps the ceremony from being held. @default true */
  enabled?: boolean
  /** `issue` also posts the minutes, and each action item, as issues. @default none */
  publish?: PublishTarget
}

const trigger = refine(text, value => {
  const meant = /^\w+[-_][\w-]+$/.test(value) ? nearest(value, CEREMONY_EVENTS) : undefined
  return meant && meant !== value ? [`${describe(value)} is not an event.`, `Did you mean "${meant}"?`] : undefined
})

export const ceremonySchema = object<CeremonyConfig>({
  name: line,
  kind: choice(CEREMONY_KINDS),
  schedule,
  timezone,
  trigger,
  facilitator: line,
  participants: either(isText, choice(PARTICIPANT_GROUPS), filledList(line, 'Leave it out for everyone.')),
  agenda: prose,
  publish: choice(PUBLISH_TARGETS),
  enabled: flag,
})

export function resolveCeremonies(context: Context, lookup: Lookup, watchZone: string | undefined): Ceremony[] {
  const entries = Object.entries(context.config.ceremonies)
  reportClashes(
    entries,
    ([id]) => id.toLowerCase(),
    ([id], [first]) =>
      context.report(['ceremonies', id], `differs from "${first}" only in letter case.`, 'Rename one.', { key: true }),
  )
  return entries.map(([id, ceremony]) => resolveCeremony(context, lookup, watchZone, id, ceremony))
}

function resolveCeremony(
  { report }: Context,
  lookup: Lookup,
  watchZone: string | undefined,
  id: string,
  ceremony: CeremonyConfig,
): Ceremony {
  const path = ['ceremonies', id]
  const { schedule, timezone, trigger, publish, enabled = true } = ceremony
  const kind = kindOf(id, ceremony)
  if (timezone && !schedule) {
    const hint = 'Add a schedule, or remove the time zone.'
    report([...path, 'schedule'], 'is missing, so `timezone` has no effect.', hint)
  }

  const facilitator = lookup(ceremony.facilitator ?? 'coordinator', [...path, 'facilitator'])
  if (enabled && facilitator && (!facilitator.active || facilitator.kind === 'human' || facilitator.kind === 'cloud')) {
    const hint = 'Choose an active agent, or "coordinator".'
    report([...path, 'facilitator'], `${facilitator.id} is not an active agent, so it cannot sum up.`, hint)
  }
  const participants = [ceremony.participants ?? 'all']
    .flat()
    .flatMap((reference, index) =>
      isOneOf(PARTICIPANT_GROUPS, reference)
        ? reference
        : (lookup(reference, [...path, 'participants', index])?.id ?? []),
    )

  return {
    id,
    name: oneLine(ceremony.name ?? titleCase(id)),
    kind,
    schedule,
    timezone: timezone ?? watchZone,
    trigger: trigger?.trim(),
    facilitator: facilitator?.id ?? 'coordinator',
    participants: unique(participants),
    agenda: textOf(ceremony.agenda) ?? DEFAULT_AGENDAS[kind],
    enabled,
    publish,
  }
}

export function kindOf(id: string, { kind }: CeremonyConfig): CeremonyKind {
  const word = id
    .toLowerCase()
    .replace('stand-up', 'standup')
    .replace(/^retro$/, 'retrospective')
  return kind ?? (isOneOf(CEREMONY_KINDS, word) ? word : 'custom')
}
