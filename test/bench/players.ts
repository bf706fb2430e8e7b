// What the scripted model does as each agent. It takes no turn that its prompt does not ask for.

/** As `playground/stand-ins/model.mjs` describes it. */
export interface Request {
  size: number
  tools: string[]
  text: string
  prompt: string
  results: string[]
}

type Answer = string | object

export const TASK = 'Fix the rounding of the total in total.js'

/** Only in the decision log, so an agent that has it has been briefed. */
export const KNOWN = 'Totals are rounded half to even'
export const DECIDED = 'Totals are kept in cents'

const ENTRY = '.squad/decisions/inbox/dev-cents.md'
const ASKS = {
  dev: `${TASK}. It is done when the total is whole.`,
  lead: 'Review the rounding of the total in total.js.',
  scribe: 'File this: dev changed total.js, and lead approved.',
}

/** Each thing that a coordinator may be told about Scribe, and whether it then starts it. */
const SCRIBE_RULES: [RegExp, (isDecided: boolean) => boolean][] = [
  [/Start `scribe` only for a rule, decision or learning whose author cannot edit/, () => false],
  [/Start `scribe` only if .*added to `\.squad\/decisions\/inbox/, isDecided => isDecided],
  [/If anything was changed or decided, start `scribe`/, () => true],
]

const bash = (command: string): object => ({ tool: 'bash', args: { command, description: 'Work' } })
const report = (block: object): string => `\`\`\`json\n${JSON.stringify(block)}\n\`\`\``
const EDIT = 'echo "export const total = 100" > total.js'

/** The author edits and reports, and the reviewer approves. If the coordinator is asked who should work, it names `dev`. */
export function playRun({ tools, prompt, results }: Request): Answer {
  if (tools.length === 0) return report({ agent: 'dev' })
  if (prompt.includes('# Review')) return report({ outcome: 'approved', summary: 'Right.' })
  return results.length > 0 ? report({ outcome: 'done', summary: 'The total is whole.' }) : bash(EDIT)
}

export function roleIn({ text }: Request): keyof typeof ASKS | 'coordinator' {
  if (text.includes('You coordinate the team')) return 'coordinator'
  const role = (['scribe', 'lead', 'dev'] as const).find(id => text.includes(ASKS[id]))
  if (!role) throw new Error(`Nobody in the scripted chat is told this:\n${text.slice(-2000)}`)
  return role
}

/** The coordinator hands the task to `dev`, checks the edit, has `lead` review it, and starts Scribe if it is told to. */
export function playChat(request: Request, isDecided: boolean): Answer {
  const { text, results } = request
  const start = (id: keyof typeof ASKS): object => ({
    tool: 'task',
    args: { name: id, description: 'Work', agent_type: id, prompt: ASKS[id] },
  })
  const decide = `mkdir -p .squad/decisions/inbox; printf '### 2026-01-01: Cents\\n**What:** ${DECIDED}.\\n' > ${ENTRY}`
  const file = `cat ${ENTRY} >> .squad/decisions.md && rm ${ENTRY}`
  const log = 'mkdir -p .squad/log; echo "dev fixed the total." > .squad/log/2026-01-01-total.md'
  const turns = {
    coordinator: () => [
      start('dev'),
      bash('git status --short'),
      start('lead'),
      ...(callsScribe(text, isDecided) ? [start('scribe')] : []),
    ],
    dev: () => [bash(isDecided ? `${EDIT}; ${decide}` : EDIT)],
    lead: () => [bash('git diff total.js')],
    scribe: () => [bash('cat .squad/decisions/inbox/* || true'), bash(isDecided ? `${file}; ${log}` : log)],
  }
  const role = roleIn(request)
  const looksUp = role !== 'scribe' && /`\.squad\/decisions\*?\.md`/.test(text) && !text.includes(KNOWN)
  return [...(looksUp ? [bash('tail -n 20 .squad/decisions.md')] : []), ...turns[role]()][results.length] ?? 'Done.'
}

/** A hook's words come after those of the agent's file, and overrule them. */
function callsScribe(text: string, isDecided: boolean): boolean {
  const told = text.split('\n').findLast(line => /start `scribe`/i.test(line)) ?? ''
  const rule = SCRIBE_RULES.find(([wording]) => wording.test(told))
  if (!rule) throw new Error(`SCRIBE_RULES does not know what this means: "${told}"`)
  return rule[1](isDecided)
}
