import { FIXES } from '../../support/watch'

/** An agent that answers in ceremonies, sums up with `conclusions`, and otherwise does `work`. */
export const meets = (conclusions = {}, work = FIXES) => `
  if (task === 'ceremony') return reply(brief.includes('You facilitate') ? { summary: 'Summed up.', ...${JSON.stringify(conclusions)} } : { summary: 'Answer of ' + agent, learnings: ['Lesson of ' + agent] })
  ${work}`
export const seats = agent => agent.calls('ceremony').map(call => call.agent)
