/** Characters that people cannot see and models can read: controls, zero-width and direction marks, tags, fillers. */
const INVISIBLE = /(?![\n\t])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu

/** Text from outside, with what GitHub would hide from the person who approved it taken out. */
export function visibleText(text: string): string {
  let result = text.replace(/\r\n?/g, '\n').replace(INVISIBLE, '')
  // Removing one comment can join the halves of another.
  for (let pass = 0, before = ''; result !== before && pass < 10; pass++) {
    before = result
    result = outsideCode(result, prose =>
      prose
        .replace(/<!--[^]*?(?:-->|$)|<\?[^]*?(?:\?>|$)|<!\[CDATA\[[^]*?(?:\]\]>|$)/g, '')
        .replace(/<(script|style|template)\b[^]*?(?:<\/\1>|$)/gi, '')
        .replace(/<(\w+)\s[^<>]{0,500}\b(?:hidden|display:\s*none)[^<>]{0,500}>[^]*?(?:<\/\1>|$)/gi, '')
        .replace(/<([a-z]\w*)\s[^<>]*=[^<>]*>/gi, (tag, name: string) => `<${name}${/\s(?:src|href)="https?:[^"\s]*"/.exec(tag)?.[0] ?? ''}>`)
        .replace(/^ {0,3}\[[^\]\n]*\]: *(?:#|<>).*$/gm, '')
        .replace(/!\[[^\]\n]{0,2000}\]\(/g, '![](')
        .replace(/(\]\([^\s)]{0,2000}) +"[^"\n]*"\)/g, '$1)'),
    )
  }
  return result.trim()
}

/**
 * An agent's text, safe to post on GitHub: it mentions nobody, closes no issue, and hides nothing. A zero-width space
 * does it, inside code too, because GitHub and a Markdown reader can disagree on where code ends.
 */
export function defuse(text: string): string {
  return text
    .replace(/&(?=#|commat|num)/gi, '&amp;')
    .replace(/(?<![a-z\d])@(?=\S)/gi, '@\u200B')
    .replace(/\b(clos|fix|resolv)(?=(?:e|es|ed)?\b[\W_]{0,20}?(?:#\d|gh-\d|https?:|[\w.-]{1,100}\/[\w.-]{1,100}#\d))/gi, word => `${word[0]}\u200B${word.slice(1)}`)
    .replace(/<!--/g, '<\u200B!--')
}

/** Code is shown as it is written. Only a fence at the start of a line, and outside any comment, is taken for one. */
function outsideCode(text: string, clean: (prose: string) => string): string {
  let result = ''
  let position = 0
  for (const { 0: match, 1: fence, index } of text.matchAll(/<!--[^]*?(?:-->|$(?![^]))|(?<=^\n|^(?<![^]))(`{3,})[\w+-]*\n[^]*?^\1$/gm)) {
    if (!fence) continue
    result += clean(text.slice(position, index)) + match
    position = index + match.length
  }
  return result + clean(text.slice(position))
}
