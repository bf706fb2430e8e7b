import { readSkills } from '../memory/skills'
import { exportProject, type Exported, type ExportOptions } from '../migrate/archive/export'
import { importProject, type ImportOptions } from '../migrate/archive/import'
import type { Outcome } from '../migrate/install'
import { migrateProject, type MigrateOptions } from '../migrate/legacy/migrate'
import type { Squad } from '../model'
import { idsOf } from '../text'
import { refuseOtherConfig, type AppRequest } from './wiring/request'

/** A team that has moved in, or would. */
export interface MovedIn extends Pick<Outcome, 'written' | 'changes' | 'notes' | 'backup'> {
  ok: true
  config: string
  team: { name: string; agents: string[]; humans: string[]; rules: number; ceremonies: string[] }
  /** `skills` counts the learned ones too, and so is known only once the files are written. */
  detail: { squad: Squad; skills?: number }
}

export async function migrateTeam(request: MigrateOptions): Promise<MovedIn> {
  return movedIn(await migrateProject(request))
}

export async function importTeam(request: AppRequest & ImportOptions): Promise<MovedIn> {
  refuseOtherConfig('import', request)
  return movedIn(await importProject(request))
}

export async function exportTeam(
  request: ExportOptions,
): Promise<Omit<Exported, 'squad'> & { ok: true; detail: Squad }> {
  const { squad, ...exported } = await exportProject(request)
  return { ok: true, ...exported, detail: squad }
}

function movedIn({ root, squad, written, changes, notes, backup }: Outcome): MovedIn {
  const team = {
    name: squad.team.name,
    agents: idsOf(squad.agents),
    humans: idsOf(squad.humans),
    rules: squad.routing.rules.length,
    ceremonies: idsOf(squad.ceremonies),
  }
  const detail = { squad, skills: written ? readSkills(root, squad).length : undefined }
  return { ok: true, written, config: squad.configFile, team, changes, notes, backup, detail }
}
