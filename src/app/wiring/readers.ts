import { createLedger } from '../../adapters/git/ledger'
import { openOrigin, originUrlOf } from '../../adapters/git/origin'
import { MAIN_FORGE } from '../../forges/list'
import type { Project } from '../../project/load'
import type { Ledger } from '../../runtime/connected'
import type { Issues } from '../../runtime/forge'

export interface Readers {
  /** Left out if there is no remote. It does without the forge's token if it must. */
  ledger?: Ledger
  /** Signs in. Undefined if the repository is on no forge. */
  issues(): Promise<Issues | undefined>
}

/** For a use case that only looks, and takes whichever of the two it can get. */
export function openReaders({ root, squad }: Project): Readers {
  const originUrl = originUrlOf(root)
  let credentials = (): NodeJS.ProcessEnv => ({})
  return {
    ledger: originUrl ? createLedger(root, openOrigin(root, { credentials: () => credentials() })) : undefined,
    async issues() {
      if (!originUrl && !squad.watch.repo) return undefined
      const { forge, git } = await MAIN_FORGE.connect({ watch: squad.watch, originUrl, env: process.env, warn() {} })
      await forge.account.signIn()
      credentials = git.credentials
      return forge.issues
    },
  }
}
