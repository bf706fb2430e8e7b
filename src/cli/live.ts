import type { AppEvent } from '../app/wiring/request'
import type { StepView } from '../runtime/plan/plan'
import { oneLine } from '../text'
import { columns, paint } from './print'
import { wordEvent } from './sentences'
import { clipToWidth } from './width'

/** Lines that a terminal keeps below all other output, and redraws as they change. Elsewhere it shows nothing. */
export interface Footer {
  isLive: boolean
  set(lines: readonly string[]): void
  /** Whatever `write` prints goes above it. */
  above(write: () => void): void
}

export function createFooter(stream: NodeJS.WriteStream, json: boolean | undefined): Footer {
  const isLive = stream.isTTY && process.env.TERM !== 'dumb' && !json
  let shown: readonly string[] = []
  const erase = (): string => (shown.length > 0 ? `\r\u001B[2K${'\u001B[1A\u001B[2K'.repeat(shown.length - 1)}` : '')
  // A line that wraps, or scrolls off the screen, could not be erased.
  const draw = (): string => shown.map(line => paint('dim', clipToWidth(line, (stream.columns || 80) - 1))).join('\n')
  return {
    isLive,
    set(all) {
      const lines = all.slice(1 - (stream.rows || 24))
      if (!isLive || String(lines) === String(shown)) return
      const erased = erase()
      shown = lines
      stream.write(erased + draw())
    },
    above(write) {
      if (shown.length > 0) stream.write(erase())
      write()
      if (shown.length > 0) stream.write(draw())
    },
  }
}

export const STEP_MARKS: Record<StepView['state'], string> = {
  waiting: '○',
  running: '●',
  asked: '?',
  failed: '✖',
  done: '✔',
}

/** Follows the steps of the plans under way, and returns a line for each. */
export function createStepBoard(): (event: AppEvent) => string[] {
  const plans = new Map<string, (StepView & { doing?: string })[]>()
  return event => {
    const job = event.during?.map(number => `#${number} `).join('') ?? ''
    const step = plans.get(job)?.find(({ id }) => id === (event.type === 'step-moved' ? event.id : event.step))
    if (event.type === 'steps-planned') plans.set(job, structuredClone(event.steps))
    else if (event.type === 'steps-ended') plans.delete(job)
    else if (step && event.type === 'step-moved') Object.assign(step, { state: event.state, doing: undefined })
    else if (step)
      step.doing =
        event.type === 'call-progress' ? event.line : wordEvent({ ...event, step: undefined, during: undefined })?.[1]

    const rows = [...plans].flatMap(([label, steps]) =>
      steps.map(({ id, name, title, state, doing }) =>
        [`${label}${STEP_MARKS[state]} ${id}`, name, state, doing ?? title].map(cell =>
          oneLine(cell.replace(/\p{Cc}/gu, ' ')),
        ),
      ),
    )
    return rows.length > 0 ? columns(rows).split('\n') : []
  }
}
