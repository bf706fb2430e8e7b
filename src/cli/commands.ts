import type { Runnable } from './command'

export interface Entry {
  description: string
  load(): Promise<{ default: Runnable }>
}

/** By what a person is doing, as the help lists them. Each command is loaded only when it is called. */
export const GROUPS: Record<string, Record<string, Entry>> = {
  'Set up a team': {
    init: {
      description: 'Write a config that fits this repository, then build',
      load: () => import('./commands/init'),
    },
    build: {
      description: 'Compile the config into the files that each host reads',
      load: () => import('./commands/build'),
    },
    doctor: {
      description: 'Find what is wrong with the setup, and how to fix it',
      load: () => import('./commands/doctor'),
    },
  },
  'See what it would do': {
    route: { description: 'Show who would get a task, and why', load: () => import('./commands/route') },
    context: { description: 'Print the brief that an agent would get', load: () => import('./commands/context') },
    cast: { description: "Show each agent's name and role", load: () => import('./commands/cast') },
    inspect: {
      description: 'Show the resolved config and who set each value',
      load: () => import('./commands/inspect'),
    },
    diff: {
      description: 'Show what a change to the config or its presets does',
      load: () => import('./commands/diff'),
    },
  },
  'Give it work': {
    run: { description: 'Have the team do one task or issue, on a branch', load: () => import('./commands/run') },
    watch: { description: 'Triage issues, and turn them into pull requests', load: () => import('./commands/watch') },
    ceremony: { description: 'List ceremonies, or hold one now', load: () => import('./commands/ceremony') },
  },
  'Review its work': {
    status: {
      description: 'Show what needs you, what is running and what was done',
      load: () => import('./commands/status'),
    },
    ui: { description: 'See the team, its runs and its results in a browser', load: () => import('./commands/ui') },
    sessions: {
      description: 'List runs; read, apply, resume or discard one',
      load: () => import('./commands/sessions'),
    },
  },
  'Keep its memory': {
    decide: { description: 'Record a decision or a standing rule', load: () => import('./commands/decide') },
    recall: { description: 'Search decisions, histories, minutes and logs', load: () => import('./commands/recall') },
    nap: { description: 'File new memory, archive old entries and clean up', load: () => import('./commands/nap') },
  },
  'Share or move a team': {
    preset: { description: 'Write a preset package to share', load: () => import('./commands/preset') },
    migrate: { description: 'Bring over a team from the original Squad', load: () => import('./commands/migrate') },
    export: {
      description: 'Write the whole team, with its memory, to one file',
      load: () => import('./commands/export'),
    },
    import: { description: 'Set up a team from an exported file', load: () => import('./commands/import') },
  },
}

export const COMMANDS: Record<string, Entry> = Object.fromEntries(Object.values(GROUPS).flatMap(Object.entries))

export const ALIASES: Record<string, string> = { triage: 'watch', loop: 'watch' }

/** For those who type a command of the original Squad. */
export const REPLACEMENTS: Record<string, string> = {
  hire: 'Add to `agents` in the config, then run `squad build`.',
  upgrade: 'Install the new squadkit, then run `squad build`.',
  cost: 'Use `squad sessions`.',
  version: 'Use `squad --version`.',
}
