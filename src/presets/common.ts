import type { AgentConfig } from '../config/sections/agents'
import type { CeremonyConfig } from '../config/sections/ceremonies'
import type { RuleConfig } from '../config/sections/routing'
import { asSubject } from '../text'
import { LEAD, TESTER, WRITER } from './charters'

// What the built-in presets share.

export const lead: AgentConfig<never> = {
  role: 'Lead',
  description: 'Plans work, settles design questions and reviews changes.',
  charter: LEAD,
  model: 'standard',
}

export const tester: AgentConfig<never> = {
  role: 'Tester',
  description: 'Writes tests, reproduces bugs and hunts flaky ones.',
  charter: TESTER,
}

export const docs: AgentConfig<never> = {
  role: 'Technical writer',
  description: 'Keeps the README, guides and release notes true.',
  charter: WRITER,
}

/** Ahead of the rules for areas of the code: "the login test is flaky" is the tester's. */
export const rules: readonly RuleConfig<'lead' | 'tester' | 'docs'>[] = [
  { id: 'design', pattern: 'architecture|design review|code review|roadmap|proposal|rfc', agents: ['lead'] },
  {
    id: 'tests',
    pattern: asSubject('test|testing|flaky|coverage|e2e'),
    description: 'tests, flaky, coverage or e2e as the task itself',
    agents: ['tester'],
  },
  {
    id: 'docs',
    pattern: asSubject('doc|documentation|readme|changelog|release.note|tutorial|typo'),
    description: 'docs, readme, changelog, release notes, tutorial or typo as the task itself',
    agents: ['docs'],
    tier: 'lightweight',
  },
]

/** Held on request only: a schedule would spend tokens that nobody asked to spend. */
export const retro: CeremonyConfig<'lead'> = {
  name: 'Retrospective',
  kind: 'retrospective',
  facilitator: 'lead',
  participants: 'all-involved',
}
