import { text } from 'node:stream/consumers'
import { endLeftovers } from './process-tree'

// Ends the agents of a squad process that dies without a word, so that they do not go on spending tokens.
// That process writes the id of its child, and then a line break once it has ended the child itself.
const [tag, since] = process.argv.slice(2)
const said = await text(process.stdin)
if (tag && !said.endsWith('\n')) await endLeftovers(tag, Number(said) || undefined, Number(since))
