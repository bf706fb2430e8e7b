import { DEFAULT_AGENDAS } from '../../model/agendas'
import type { Ceremony } from '../../model/squad'
import { CEREMONY_KINDS, isOneOf, PARTICIPANT_GROUPS, type CeremonyKind } from '../../model/vocabulary'
import { oneLine, titleCase, unique } from '../../text/strings'
import { reportClashes, type Context, type Lookup } from '../context'
import type { CeremonyConfig } from '../types'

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
  const kind = ceremony.kind ?? kindOf(id)
  if (timezone && !schedule)
    report(
      [...path, 'schedule'],
      'is missing, so `timezone` has no effect.',
      'Add a schedule, or remove the time zone.',
    )

  const facilitator = lookup(ceremony.facilitator ?? 'coordinator', [...path, 'facilitator'])
  if (
    enabled &&
    facilitator &&
    (!facilitator.active || facilitator.kind === 'human' || facilitator.kind === 'copilot')
  ) {
    report(
      [...path, 'facilitator'],
      `${facilitator.id} is not an active agent, so it cannot sum up.`,
      'Choose an active agent, or "coordinator".',
    )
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
    agenda: (ceremony.agenda as string | undefined) || DEFAULT_AGENDAS[kind],
    enabled,
    publish,
  }
}

function kindOf(id: string): CeremonyKind {
  const word = id
    .toLowerCase()
    .replace('stand-up', 'standup')
    .replace(/^retro$/, 'retrospective')
  return isOneOf(CEREMONY_KINDS, word) ? word : 'custom'
}
