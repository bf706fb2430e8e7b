import { script } from '../../compile/notice'
import { grantingGlobs, MEMORY_PATHS, PATHS, type CompiledFile, type Squad } from '../../model'
import { formatJson, globSources } from '../../text'
import { HOOK_SWITCHES } from './facts'
import { GUARD_SCRIPT } from './guard-script'

const SCRIPT = '.github/hooks/squad-guard.cjs'

export function hasGuard({ hooks }: Squad): boolean {
  return Boolean(hooks.allowedWritePaths) || hooks.blockedCommands.length > 0 || hooks.maxAskUser !== undefined
}

/** A Copilot hook, if the config has anything to guard. */
export function compileGuard(squad: Squad, guarded: readonly RegExp[]): CompiledFile[] {
  const { allowedWritePaths, blockedCommands, maxAskUser } = squad.hooks
  if (!hasGuard(squad)) return []
  const globs = allowedWritePaths && globSources(allowedWritePaths)
  const policy = {
    blockedCommands,
    maxAskUser,
    agents: squad.agents.map(({ copilotName }) => copilotName),
    allowed: globs?.include,
    excluded: globs?.exclude,
    memory: [...MEMORY_PATHS.map(({ source }) => source), ...globSources([PATHS.log]).include],
    guarded: [...guarded.map(({ source }) => source), `^${squad.configFile.replace(/[^\w/-]/g, '\\$&')}$`],
    switches: HOOK_SWITCHES.source,
    granted: globSources(grantingGlobs(allowedWritePaths)).include,
  }
  // A hook that fails blocks every tool, so with no Node, or no script, this one does nothing and succeeds.
  // A script that is there and breaks ends with 2, which is the one failure that VS Code too takes for a denial.
  const hook = {
    type: 'command',
    bash: `if command -v node >/dev/null 2>&1 && [ -f ${SCRIPT} ]; then node ${SCRIPT} || exit 2; fi; exit 0`,
    powershell: `if ((Get-Command node -ErrorAction SilentlyContinue) -and (Test-Path ${SCRIPT})) { $input | node ${SCRIPT}; if ($LASTEXITCODE) { exit 2 } }; exit 0`,
    timeoutSec: 30,
  }
  return [
    {
      path: '.github/hooks/squad.json',
      kind: 'generated',
      keys: 'hooks',
      content: formatJson({ version: 1, hooks: { preToolUse: [hook] } }),
    },
    {
      path: SCRIPT,
      kind: 'generated',
      keys: 'hooks',
      content: script(squad, `const policy = ${formatJson(policy)}\n${GUARD_SCRIPT}`),
    },
  ]
}
