import type { Decision } from '../../memory/format'
import { cleanText, clip, isData, parseData, textField, type Data } from '../../text'

export interface Reply {
  /** The closing JSON block, or an empty object. */
  block: Data
  /** What the agent said besides. */
  prose: string
  outcome?: string
  summary: string
  decisions: Decision[]
  learnings: string[]
}

const KEYS = [
  'outcome',
  'summary',
  'decisions',
  'learnings',
  'take',
  'decline',
  'wait',
  'agent',
  'findings',
  'actions',
  'plan',
  'steps',
  'skills',
]

/** More than an honest reply has. They bound what one reply can add to memory. */
const MAX_ITEMS = 20
const MAX_CHARS = 4000

/** Reads whatever an agent said. Nothing in it is an error: what is missing or misshapen is left out. */
export function readReply(raw: string): Reply {
  const { block, prose } = splitBlock(cleanText(raw).trim())
  return {
    block,
    prose,
    outcome: textField(block.outcome)?.toLowerCase(),
    summary: textIn(block.summary) ?? (prose.length > MAX_CHARS ? `…${prose.slice(-MAX_CHARS / 4)}` : prose),
    decisions: itemsIn(block.decisions).flatMap(item => {
      const fields = isData(item) ? item : { title: item }
      const title = textIn(fields.title)
      return title
        ? [{ title, what: textIn(fields.what), why: textIn(fields.why), ...(fields.rule === true && { rule: true }) }]
        : []
    }),
    learnings: itemsIn(block.learnings).flatMap(item => textIn(item) ?? []),
  }
}

export function itemsIn(value: unknown, most: number = MAX_ITEMS): unknown[] {
  return (value === undefined || value === null ? [] : [value].flat()).slice(0, most)
}

export function textIn(value: unknown, most: number = MAX_CHARS): string | undefined {
  const text = textField(value)
  return text && clip(text, most)
}

/** An issue's number, written as `42`, `"42"` or `"#42"`. */
export function issueIn(value: unknown): number | undefined {
  const digits = /^#?(\d{1,9})$/.exec(textField(isData(value) ? value.issue : value) ?? '')?.[1]
  return digits ? Number(digits) : undefined
}

/** Only the last block counts. An earlier one may be quoted from the task, or from the work under review. */
function splitBlock(text: string): { block: Data; prose: string } {
  const lines = text.split('\n')
  const isFence = (line: string = ''): boolean => /^\s*`{3,}\s*$/.test(line)
  const fence = lines.findLastIndex(
    (line, index) =>
      /^\s*`{3,}json\s*$/i.test(line) || (isFence(line) && lines[index + 1]?.trimStart().startsWith('{')),
  )
  const start = fence >= 0 ? fence + 1 : text.endsWith('}') ? lines.findLastIndex(line => line.startsWith('{')) : -1
  if (start < 0) return { block: {}, prose: text }
  const closing = lines.findIndex((line, index) => index >= start && isFence(line))
  const end = closing < 0 ? lines.length : closing
  const json = lines.slice(start, end).join('\n')
  const block = parseData(json)
  if (block && KEYS.some(key => key in block))
    return { block, prose: [...lines.slice(0, fence >= 0 ? fence : start), ...lines.slice(end + 1)].join('\n').trim() }
  // Broken JSON must not turn "blocked" into a success, and does not approve.
  const outcome = block ? undefined : /"outcome"\s*:\s*"([^"\n]{1,40})"/.exec(json)?.[1]
  return { block: outcome && outcome.toLowerCase() !== 'approved' ? { outcome } : {}, prose: text }
}
