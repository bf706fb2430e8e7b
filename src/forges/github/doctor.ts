import { join } from 'node:path'
import type { Diagnosis } from '../../compile/target'
import { DEFAULT_INSTALL } from '../../config/sections/actions'
import { hostsOnActions } from '../../hosts/choice'
import { isFile, readText } from '../../io/files'
import { findGitRoot } from '../../io/git'
import { CLOUD_AGENT, type Squad } from '../../model'

/** What the generated workflows need. Settings and secrets cannot be seen from here, so they are listed, not checked. */
export function checkActions(root: string, squad: Squad): Diagnosis[] {
  const {
    watch: { actions },
    routing,
  } = squad
  if (!actions) return []
  const fault = (message: string, fix: string): Diagnosis => ({ name: 'actions', status: 'fault', message, fix })
  const isInstalled =
    isFile(join(root, 'package-lock.json')) && /"squadkit"\s*:/.test(readText(join(root, 'package.json')) ?? '')
  const usesCloudAgent =
    routing.defaultAgent === CLOUD_AGENT || routing.rules.some(({ agents }) => agents[0] === CLOUD_AGENT)
  const needs = [
    actions.tokenSecret
      ? `The secret ${actions.tokenSecret}: a token that can write contents, issues and pull requests, and read Actions and commit statuses.`
      : 'Settings > Actions > General: "Allow GitHub Actions to create and approve pull requests".',
    !actions.tokenSecret &&
      'Pull requests opened with GITHUB_TOKEN get no CI until a person starts it. To have it at once, name another token in watch.actions.tokenSecret.',
    usesCloudAgent &&
      "Only a user's token, in watch.actions.tokenSecret, can assign issues to the cloud agent. It also needs to write Actions.",
    ...hostsOnActions(squad).map(({ unattended }) => unattended?.onActions.needs),
    'The workflows have to be on the default branch.',
  ]
  return [
    ...(findGitRoot(root) === root
      ? []
      : [fault('GitHub runs workflows only from the top of a repository.', 'Move the config there.')]),
    ...(actions.install === DEFAULT_INSTALL && !isInstalled
      ? [
          fault(
            `The workflows run \`${DEFAULT_INSTALL}\`, which would not install squadkit here.`,
            'Add it to package.json and package-lock.json, or set watch.actions.install.',
          ),
        ]
      : []),
    {
      name: 'actions',
      status: 'warning',
      message: 'The workflows need these on GitHub, which doctor cannot check:',
      fix: needs
        .filter(Boolean)
        .map(need => `- ${need}`)
        .join('\n'),
    },
  ]
}
