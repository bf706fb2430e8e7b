import { refuseMarkdownTeam } from '../config/dialect/detect'
import { loadDraft, type Draft } from '../config/load/draft'
import { findConfig, type FindOptions } from '../config/load/find'
import type { Problem } from '../config/problems'
import { isBuiltIn, type Squad } from '../model'
import { readRecord, type BuildRecord } from '../output/record'

export interface Project {
  /** The folder that holds `.squad`. */
  root: string
  squad: Squad
  warnings: Problem[]
}

/** A project with what it was made from. */
export interface OpenProject extends Project {
  draft: Draft
  record: BuildRecord
}

/** Finds, evaluates and validates the config. Throws a `ConfigError` that lists every problem. */
export async function loadProject(options: FindOptions = {}): Promise<Project> {
  const { root, squad, warnings } = await openProject(options)
  return { root, squad, warnings }
}

export async function openProject(options: FindOptions): Promise<OpenProject> {
  const location = findConfig(options)
  const draft = await loadDraft(location)
  // The original's older config names no agents: that team is in its Markdown.
  if (Object.keys(draft.merged.config.agents).every(isBuiltIn)) refuseMarkdownTeam(location.root)
  const record = readRecord(location.root)
  return { root: location.root, draft, record, ...(await draft.resolve(record.registry)) }
}
