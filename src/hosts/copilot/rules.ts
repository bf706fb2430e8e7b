import type { Context } from '../../config/context'
import type { ConfigPath } from '../../config/problems'
import { COORDINATOR_NAME, isModelId, isOneOf, type ModelPreference, type Skill, type Squad } from '../../model'
import { nearest } from '../../text'
import { ensureNotReserved } from '../names'
import { MAX_SKILL_DESCRIPTION_CHARS, MODEL_IDS, RESERVED_AGENT_NAMES } from './facts'

/** Reports what Copilot would drop in silence. */
export function checkCopilotConfig(context: Context, squad: Squad): void {
  const { agents } = context.config
  for (const { id, model } of squad.agents)
    warnOfMisspeltModels(context, agents[id]?.model ? ['agents', id, 'model'] : ['defaults', 'model'], model)
  ensureNotReserved(
    context,
    squad,
    'Copilot',
    RESERVED_AGENT_NAMES.filter(name => name !== COORDINATOR_NAME),
  )
  ensureShortDescriptions(context, squad.skills)
}

/** Ids come and go, so only one that differs from a known id in its spelling, not its version, is worth a warning. */
function warnOfMisspeltModels({ report }: Context, path: ConfigPath, { preferred, fallback }: ModelPreference): void {
  const family = (id: string): string => id.replace(/-?[\d.]+/g, '')
  const digits = (id: string): string => id.replace(/\D/g, '')
  for (const id of [preferred, ...fallback]) {
    if (!isModelId(id) || isOneOf(MODEL_IDS, id)) continue
    const sameVersion = MODEL_IDS.filter(known => digits(known) === digits(id))
    const meant = nearest(id, sameVersion)
    if (meant && Math.abs(family(meant).length - family(id).length) < 3)
      report(path, `Copilot lists no model "${id}".`, `Did you mean "${meant}"?`, { warning: true })
  }
}

function ensureShortDescriptions({ report }: Context, skills: readonly Skill[]): void {
  const message = `is longer than the ${MAX_SKILL_DESCRIPTION_CHARS} characters that Copilot accepts.`
  for (const { id, description } of skills)
    if (description.length > MAX_SKILL_DESCRIPTION_CHARS)
      report(['skills', id, 'description'], message, 'Move the detail to `content`.')
}
