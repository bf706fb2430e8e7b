import type { ForgeKind } from '../forge'
import { checkSchedules } from './rules'
import { compileWorkflows } from './workflows'

export const githubForge: ForgeKind = {
  name: 'GitHub',
  folder: '.github',
  generated: [/^\.github\/workflows\/squad[\w-]*\.yml$/],
  guarded: /^\.github(?:$|\/workflows(?:$|\/))/i,
  compile: compileWorkflows,
  checkConfig: checkSchedules,
  examine: async (root, squad) => (await import('./doctor')).checkActions(root, squad),
  connect: async site => (await import('./connect')).connectGitHub(site),
}
