import { flag, object } from '../checks'
import type { Context } from '../context'
import { prose, textOf, type Prose } from '../values'

export interface CoordinatorConfig {
  /** Added to the coordinator's prompt. @default none */
  instructions?: Prose
  /** Takes away the coordinator's edit and shell tools, so that it has to delegate. @default false */
  delegateOnly?: boolean
}

export interface Coordinator {
  instructions?: string
  delegateOnly: boolean
}

export const coordinatorSchema = object<CoordinatorConfig>({
  instructions: prose,
  delegateOnly: flag,
})

export function resolveCoordinator({ config: { coordinator = {} } }: Context): Coordinator {
  return { instructions: textOf(coordinator.instructions), delegateOnly: coordinator.delegateOnly ?? false }
}
