import type { HostHome } from '../adapters/sandbox/homes'
import type { Target } from '../compile/target'
import type { HostId, Squad, Tiers } from '../model'
import type { Runner } from '../runtime/ports'
import type { Launch } from './launch'

/** A program that runs agents. Its `compile` gets the team with its own models, and leaves the skills to `skillFolders`. */
export interface Host extends Target {
  id: HostId
  program: Program
  /** The paths that show that a repository uses it. */
  signs: readonly string[]
  /** The paths with which its hooks can be switched off. */
  switches: RegExp
  /** Those of its shared files that are JSON with comments. */
  commented?: readonly string[]
  /** Where it finds skills, best first. */
  skillFolders: readonly [string, ...string[]]
  models: {
    /** Unless the config names others. An empty one means the session's model. */
    tiers: Tiers
    /** Whether it has a model of this name. */
    has(id: string): boolean
  }
  /** The command that opens a chat with the coordinator. */
  chatCommand: string
  /** For a host in which nobody can choose an agent: the file of instructions that sends a chat to the coordinator's. */
  instructionsFile?: string
  agentsFolder: string
  /** The file of a member, or of the coordinator. */
  agentFile(name: string): string
  /** The agents that it finds in the repository, and that build did not write. */
  otherAgents(root: string): Promise<OtherAgent[]>
  /** What the team can do on each of its clients. */
  clients(squad: Squad): Promise<ClientSupport[]>
  /** Left out if squadkit only builds for it. */
  unattended?: Unattended
}

export interface Program {
  /** What people call it. */
  title: string
  /** With the flags that only print its version. */
  command: readonly [string, ...string[]]
  /** A command that installs it. */
  install?: string
  /** Whether an editor can stand in for it. */
  hasEditors?: boolean
}

export interface Unattended {
  /** Whether these words start it, so that its own flags can follow. */
  isStartedBy(command: readonly string[]): boolean
  /** Those of their flags that a run has to set itself. */
  clashesIn?(command: readonly string[]): string[]
  /** Loaded on demand, so that a build pays nothing for it. Throws if the program is not there. */
  openRunner(launch: Launch): Promise<Runner>
  /** Where it keeps its settings and sign-in. */
  home: HostHome
  /** What a job on GitHub Actions needs in order to run it. */
  onActions: {
    /** By variable, an expression. */
    secrets: Record<string, string>
    permissions?: Record<string, string>
    /** It confines its own shell, with user namespaces. */
    confinesItself?: boolean
    /** For `doctor`: what a person has to set up. */
    needs: string
  }
}

export interface OtherAgent {
  path: string
  /** The name of its file. */
  id: string
  /** All that the host knows it by, in lower case. */
  names: string[]
  /** False for a file that the host drops, or that is no Markdown. */
  loads: boolean
}

export interface ClientSupport {
  client: string
  /** Whether squadkit's tests run this client. */
  tested: boolean
  /** Only the features that this team uses. */
  features: Record<string, string>
}
