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

/** The kind of work that a role in the user's own words stands for. */
export function roleKind(role: string): RoleKind | undefined {
  const words = toWords(role)
  return (Object.keys(ROLE_WORDS) as RoleKind[]).find(kind => findPhrase(ROLE_WORDS[kind], words))
}
