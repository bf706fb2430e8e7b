import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** Where a host keeps what is the user's. Paths in it are from its folder. */
export interface HostHome {
  /** The variable that moves it. */
  variable: string
  /** From the home folder. */
  folder: string
  /** What says how to reach the model. */
  settings: readonly string[]
  /** The file that it writes when it renews its token. */
  signIn?: string
  /** Where it unpacks itself, from the user's cache folder: a folder for each platform, and in that for each version. */
  cache?: string
}

export function homeOf({ variable, folder }: HostHome, env: NodeJS.ProcessEnv = process.env): string {
  return resolve(env[variable] || join(env.HOME ?? homedir(), folder))
}
