import type { Guarded } from '../../compile/target'
import type { CompiledFile, Squad } from '../../model'
import { formatJson } from '../../text'
import { guardFile, hasGuard } from '../guard'
import type { GuardDialect } from '../guard-script'

const SCRIPT = '.github/hooks/squad-guard.cjs'

const DIALECT: GuardDialect = {
  tools: `// The tools of Copilot CLI and of VS Code.
const RUNS = /^(bash|powershell|(local_)?shell|write_(bash|powershell)|run_in_terminal|send_to_terminal|create_and_run_task)$/i
const WRITES = /^(create(_file|_directory)?|write|edit(_?files|_notebook_file)?|apply_patch|str_replace.*|(multi_)?replace_string_in_file|insert_edit_into_file)$/i
const ASKS = /^ask_user$|ask_?questions$/i`,
  denial: `  // Copilot CLI looks at the top, and VS Code only inside.
  const denial = { permissionDecision: 'deny', permissionDecisionReason: reason }
  console.log(JSON.stringify({ ...denial, hookSpecificOutput: { hookEventName: 'PreToolUse', ...denial } }))`,
  args: 'parsed(input.toolArgs || input.tool_input || {})',
  agent: 'input.agentType',
}

/** A Copilot hook, if the config has anything to guard. */
export function compileGuard(squad: Squad, guarded: Guarded): CompiledFile[] {
  if (!hasGuard(squad)) return []
  // A hook that fails blocks every tool, so with no Node, or no script, this one does nothing and succeeds.
  // A script that is there and breaks ends with 2, which is the one failure that VS Code too takes for a denial.
  // Node inherits the input. Through `$input`, PowerShell would garble every letter that is not ASCII.
  const hook = {
    type: 'command',
    bash: `if command -v node >/dev/null 2>&1 && [ -f ${SCRIPT} ]; then node ${SCRIPT} || exit 2; fi; exit 0`,
    powershell: `if ((Get-Command node -ErrorAction SilentlyContinue) -and (Test-Path ${SCRIPT})) { node ${SCRIPT}; if ($LASTEXITCODE) { exit 2 } }; exit 0`,
    timeoutSec: 30,
  }
  return [
    {
      path: '.github/hooks/squad.json',
      kind: 'generated',
      keys: 'hooks',
      content: formatJson({ version: 1, hooks: { preToolUse: [hook] } }),
    },
    guardFile(squad, SCRIPT, guarded, DIALECT),
  ]
}
