// What the scripted model says in the playground. The agent's first fix is wrong, so `verify` sends it back.

const bash = command => ({ tool: 'bash', args: { command, description: 'Edit the invoice code' } })
const report = block => `\`\`\`json\n${JSON.stringify(block)}\n\`\`\``

export function script({ prompt, results, text }) {
  if (prompt.includes('You facilitate')) {
    return report({
      summary: 'The rounding fix needed a second try, because it was reported before the tests were run.',
      decisions: [{ title: 'Round once, on the total', why: 'Rounding each line drifts by a cent.' }],
      actions: [{ title: 'Add a test for totals that end in half a cent', owner: 'qa' }],
    })
  }
  if (prompt.includes('Answer the agenda')) {
    return text.includes('(Developer) on the team')
      ? report({
          summary: 'My first fix dropped the tax. The tests caught it.',
          learnings: ['Run node --test before reporting; it takes a second.'],
        })
      : report({ summary: 'The change was right, and no test covers half a cent yet.' })
  }
  if (prompt.includes('# Review')) return report({ outcome: 'approved', summary: 'It rounds once, on the total.' })
  if (results.length > 0)
    return report({ outcome: 'done', summary: 'Totals are rounded to the nearest cent, not down.' })
  const total = prompt.includes('so far fails') ? 'Math.round(net * (1 + taxRate))' : 'Math.round(net)'
  return bash(
    `node -e "const fs = require('fs'), file = 'src/invoice.mjs'; fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(/return .*/, 'return ${total}'))"`,
  )
}
