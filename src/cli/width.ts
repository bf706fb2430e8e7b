import { stripAnsi } from 'consola/utils'
import stringWidth from 'string-width'

// The package loads string-width when it is first called, which takes as long as a short command does. So text whose
// width is plain without it does not call it.

/** How many cells of a terminal the text takes. */
export function widthOf(text: string): number {
  const shown = stripAnsi(text)
  return /^[ -~…]*$/.test(shown) ? shown.length : stringWidth(shown)
}

/** Whether the text takes at most `width` cells. No character takes more than two. */
export function fits(text: string, width: number): boolean {
  return stripAnsi(text).replace(/[^ -~]/g, '..').length <= width || widthOf(text) <= width
}

/** At most `width` cells of a text without colours, with an ellipsis where it was cut. */
export function clipToWidth(text: string, width: number): string {
  if (fits(text, width)) return text
  let kept = ''
  for (const character of text) {
    if (!fits(kept + character, width - 1)) break
    kept += character
  }
  return `${kept}…`
}
