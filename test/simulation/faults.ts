import { RateLimited, Refused } from '../../src/runtime/forge'
import { MINUTE } from '../../src/text/duration'
import { codeOf, SquadError } from '../../src/text/errors'
import { carrier } from '../fakes/port'
import type { Dice, Scheduler } from './scheduler'

const NETWORK_FAULTS = ['401', '403', '429', '5xx', 'dropped connection']

export const FAULTS = [...NETWORK_FAULTS, 'lost reply', 'hung agent', 'full disk', 'kill']

const WRITES = new Set(['addLabel', 'comment', 'open', 'swap', 'remove', 'push'])

/** The chance at each opportunity. A schedule scales each one, or switches it off, so that rare faults are not drowned out. */
const RATES = { network: 0.02, 'lost reply': 0.08, 'hung agent': 0.1, 'full disk': 0.015, kill: 0.003 }

export function createFaults(dice: Dice, scheduler: Scheduler, note: (event: string) => void) {
  const rates = Object.fromEntries(Object.entries(RATES).map(([kind, rate]) => [kind, rate * dice.pick([0, 1, 1, 3])]))
  let calm = false
  const strikes = (kind: string) => !calm && dice.chance(rates[kind])
  /** Most faults hit one call. Some outlast a claim. */
  const until = () => scheduler.now() + dice.pick([0, 0, 0, 0, 0, 2000, MINUTE, 15 * MINUTE])

  function maybeKill(process) {
    if (!process.dead && strikes('kill')) process.kill()
  }

  function isDiskFull({ machine }) {
    if (strikes('full disk')) machine.fullUntil = until()
    const isFull = !calm && machine.fullUntil >= scheduler.now()
    if (isFull) note('full disk')
    return isFull
  }

  function networkFault(process) {
    if (strikes('network')) process.outage = { kind: dice.pick(NETWORK_FAULTS), until: until() }
    return !calm && process.outage?.until >= scheduler.now() ? process.outage.kind : undefined
  }

  /** Each call takes time before and after its effect, and the process can die on either side. */
  function wrap(process, call: (name: string, effect: () => unknown) => unknown, latency: number) {
    const travel = () => {
      maybeKill(process)
      return scheduler.sleep(dice.below(latency))
    }
    return carrier(async (name, effect) => {
      await travel()
      const result = call(name, effect)
      await travel()
      return result
    })
  }

  const overNetwork = (errorOf: (kind: string, name: string) => Error) => process =>
    wrap(
      process,
      (name, effect) => {
        const fault = networkFault(process)
        if (fault) note(fault)
        if (fault) throw errorOf(fault, name)
        const result = structuredClone(effect())
        if (!WRITES.has(name) || !strikes('lost reply')) return result
        note('lost reply')
        throw errorOf('dropped connection', name)
      },
      1500,
    )

  return {
    strikes,
    stop: () => void (calm = true),
    api: overNetwork((kind, name) => {
      if (kind === '429') return new RateLimited('The forge is rate-limiting this token.', dice.pick([1, 12]) * MINUTE)
      if (kind === '403' && name === 'open') return new Refused('The forge refused (403).')
      return new SquadError(`The forge failed: ${kind}.`)
    }),
    origin: overNetwork((kind, name) => new SquadError(`git ${name} failed: ${kind}`)),
    git: process =>
      wrap(
        process,
        (name, effect) => {
          const full = new SquadError(`git ${name} failed: No space left on device`)
          if (['commit', 'setBranch', 'changes'].includes(name) && isDiskFull(process)) throw full
          try {
            return effect()
          } catch (error) {
            throw codeOf(error) === 'ENOSPC' ? full : error
          }
        },
        100,
      ),
    /** A process that dies here unwinds, but writes nothing more and never gets another turn. */
    beforeWrite(process) {
      maybeKill(process)
      if (process.dead) throw new Error('Killed.')
      if (isDiskFull(process))
        throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC' })
    },
  }
}
