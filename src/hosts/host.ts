import type { Diagnosis, Target } from '../compile/target'
import type { ModelTier, Squad } from '../model'
import type { Runner } from '../runtime/ports'
import type { Launch } from './launch'

/** A program that runs agents. */
export interface Host {
  /** Whether this is what `run.agentCmd` starts. */
  isStartedBy(command: readonly string[] | undefined): boolean
  /** Loaded on demand, so that a build pays nothing for it. Throws if the program is not there. */
  openRunner(launch: Launch): Promise<Runner>
  /** Left out for a host that reads no files of ours. */
  target?: HostTarget
  /** What a job on GitHub Actions needs in order to run it. */
  onActions?: {
    /** Its program, in the words of a command that starts it by the custom protocol. */
    program: RegExp
    install: { name: string; run: string }
    /** By variable, an expression. */
    secrets: Record<string, string>
    permissions: Record<string, string>
  }
}

export interface HostTarget extends Target {
  /** The models behind the tiers, unless the config names others. */
  tiers: Record<ModelTier, string[]>
  /** The command that opens a chat with the coordinator. */
  chatCommand: string
  agentsFolder: string
  agentFile(name: string): string
  /** The agents that it finds in the repository, and that build did not write. */
  otherAgents(root: string): Promise<OtherAgent[]>
  /** What is lost when the team is in this folder, and not at the top of the repository. */
  whenNested(folder: string): { message: string; fix: string }
  /** Whether its program is there and starts. This needs no config. */
  examineProgram(): Promise<Diagnosis>
  /** What the team can do on each of its clients. */
  clients(squad: Squad): Promise<ClientSupport[]>
}

export interface OtherAgent {
  path: string
  /** The name of its file. */
  id: string
  /** All that the host knows it by, in lower case. */
  names: string[]
  /** False for a file that the host drops. */
  loads: boolean
}

export interface ClientSupport {
  client: string
  /** Whether squadkit's tests run this client. */
  tested: boolean
  /** Only the features that this team uses. */
  features: Record<string, string>
}
