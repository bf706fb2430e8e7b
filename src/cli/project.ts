import type { FindOptions } from '../config/load/find'
import { openProject, type OpenProject } from '../project/load'
import { reportProblems } from './failure'

/** The project for a command, with its config's warnings shown. */
export async function useProject({ cwd, config }: FindOptions): Promise<OpenProject> {
  const project = await openProject({ cwd, config })
  reportProblems(project.warnings)
  return project
}
