const COMMON =
  'the a of to and in is for we that use with test build error cache queue request user file retry schema payment token release'.split(
    ' ',
  )
const SYLLABLES = 'ba de fi go hu ka le mi no pu ra se ti vo wu za'.split(' ')

/** The same text for the same seed. Half of its words are common ones, and the rest come from 4,096 that are made up. */
export function prose(seed: number, length: number): string {
  let state = seed
  const pick = (words: string[]): string => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0
    return words[Math.floor((state / 2 ** 32) * words.length)] ?? ''
  }
  return Array.from({ length }, (_, index) =>
    index % 2 === 0 ? pick(COMMON) : pick(SYLLABLES) + pick(SYLLABLES) + pick(SYLLABLES),
  ).join(' ')
}
