import { trimLines } from '../../config/load/prose'
import type { ModelConfig } from '../../config/sections/models'
import { EFFORTS, isOneOf, MODEL_TIERS, type Effort } from '../../model'
import { bare, bodyOf, readBlocks } from './markdown'

/** A charter, and what it says that the config has keys for. */
export interface Charter {
  text: string
  name?: string
  role?: string
  model?: string | ModelConfig
  reasoningEffort?: Effort
  /** Its Model section names models, but no single one. */
  unreadModel: boolean
}

const MODEL_ID = /\b(?:(?:claude|gpt|gemini|grok|kimi|mai)-[\w.-]*\w|o\d(?:-mini)?\b)/i

export function readCharter(markdown: string): Charter {
  const blocks = readBlocks(markdown)
  const sectionText = (title: RegExp): string => {
    const heading = blocks.find(({ depth, text }) => depth > 1 && title.test(bare(text)))
    const body = heading ? bodyOf(blocks, heading) : []
    return body
      .map(({ kind, text, rows }) => (kind === 'table' ? rows.map(({ cells }) => cells.join(': ')).join('\n') : text))
      .join('\n')
  }
  const whole = blocks
    .filter(({ kind }) => kind !== 'code')
    .map(({ text }) => text)
    .join('\n')
  const title = bare(blocks.find(({ depth }) => depth === 1)?.text).replace(
    /^(?:agent )?charter\s*[:—–-]\s*|\s*(?:[—–-]\s*)?charter$/i,
    '',
  )
  const [name, ...role] = title.split(/\s[-–—]\s|\s*—\s*/)

  const section = sectionText(/^(?:preferred )?model(?: preferences?| selection)?$/i)
  const stated =
    field(section, 'preferred(?: model)?|model|default|primary') ??
    (section.includes('\n') ? undefined : section || field(whole, '(?:preferred )?model'))
  const preferred = modelIn(stated)
  const fallback = modelIn(field(section, 'fallback'))
  const effort = field(section, 'reasoning[ -]effort')?.toLowerCase()
  return {
    text: trimLines(markdown),
    name: name || undefined,
    role: role.join(' — ') || field(whole, 'role'),
    model:
      preferred && fallback && fallback !== preferred && MODEL_ID.test(fallback) ? { preferred, fallback } : preferred,
    reasoningEffort: isOneOf(EFFORTS, effort) ? effort : undefined,
    unreadModel: !preferred && !/^auto/i.test(stated ?? '') && MODEL_ID.test(section),
  }
}

/** The id or tier in a phrase such as "claude-sonnet-4.5 (writing code)". Nothing for "auto", which is the default. */
export function modelIn(phrase: string = ''): string | undefined {
  const text = bare(phrase).toLowerCase()
  if (text.startsWith('auto')) return undefined
  const spelled = text.replace(/^claude (\w+) (\d[\d.]*)/, 'claude-$1-$2')
  const [word] = text.split(' ')
  return (
    MODEL_ID.exec(spelled)?.[0] ??
    (isOneOf(MODEL_TIERS, word) || /^[a-z][\w./]*-[\w./-]*\d[\w.-]*$/.test(text) ? word : undefined)
  )
}

function field(text: string, names: string): string | undefined {
  return bare(new RegExp(`^\\s*(?:${names})\\s*:(.+)`, 'im').exec(text)?.[1]) || undefined
}
