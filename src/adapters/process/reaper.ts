import { endProcesses } from './process-tree'

// Started when a squad process dies without a word, so that its agents do not go on spending tokens.
const [tag] = process.argv.slice(2)
if (tag) await endProcesses(tag)
