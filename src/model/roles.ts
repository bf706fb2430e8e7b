import { findPhrase, toWords } from '../text'

/** In order: "Security Lead" is security, and "Test Architect" a tester. */
const ROLE_WORDS = {
  security: 'security|auth|privacy|compliance',
  tester: 'test*|qa|quality',
  docs: 'doc|documentation|writer|devrel|advocate|content',
  design: 'design|designer|ux|product',
  ops: 'devops|ops|infra*|sre|platform|release|ci|build|cloud',
  data: 'data|analyst|analytics|ml|research*|scientist',
  frontend: 'frontend|front end|ui|web|mobile|client',
  lead: 'lead|architect|manager|maintainer|principal|reviewer',
  backend: 'backend|back end|api|server|core|database|dev|developer|engineer|full stack|fullstack',
} as const

export type RoleKind = keyof typeof ROLE_WORDS

/** What tasks for each kind of role are usually about, for a member whose own text does not say. */
const TRADE_WORDS: Record<RoleKind, string> = {
  security: `security secure vulnerability cve xss csrf injection secret harden sanitize privacy consent permission threat
    exposure leak encrypt`,
  tester: 'test coverage flaky regression e2e assertion fixture mock qa playwright',
  docs: 'docs documentation readme guide tutorial changelog blog typo announcement faq contributing',
  design: 'design redesign ux mockup wireframe icon logo brand usability',
  ops: `ci cd workflow deploy deployment docker dockerfile container compose release publish packaging infra infrastructure
    kubernetes terraform bicep helm dependabot yml provisioning`,
  data: 'data dataset analysis analytics metric report training',
  frontend: `ui ux frontend client page component css style layout button form modal dialog panel view viewer screen theme
    color icon menu tab display render mobile responsive dashboard react tooltip sidebar header footer banner badge card
    chart animation i18n translation accessibility scroll click navigation`,
  lead: 'architecture plan roadmap proposal prd rfc adr review scope triage design decision audit research strategy scaffold assessment',
  backend:
    'api endpoint server service backend database db sql schema migration query cache queue auth webhook storage',
}

/** Routing asks about each member several times for every task. */
const kinds = new Map<string, RoleKind | undefined>()

export function tradeWords(role: string): string {
  const kind = roleKind(role)
  return kind ? TRADE_WORDS[kind] : ''
}

/** Whether the role is to write the product's code. */
export function isDeveloper(role: string): boolean {
  const kind = roleKind(role)
  return kind === 'frontend' || kind === 'backend' || (kind !== 'tester' && /\b(?:dev|developer)\b/i.test(role))
}

/** The kind of work that a role in the user's own words stands for. */
export function roleKind(role: string): RoleKind | undefined {
  if (kinds.has(role)) return kinds.get(role)
  const words = toWords(role)
  const found = (Object.keys(ROLE_WORDS) as RoleKind[]).find(kind => findPhrase(ROLE_WORDS[kind], words))
  kinds.set(role, found)
  return found
}
