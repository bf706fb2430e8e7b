import { mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { inject, vi } from 'vitest'
import { trustRoots } from '../../playground/stand-ins/trust.mjs'

// No test, and no process that one starts, sees the user's home, credentials, proxies or git settings.
for (const name of Object.keys(process.env)) {
  if (
    /^(?:GH_|AZURE_|SYSTEM_ACCESSTOKEN|GITHUB_|COPILOT_|CLAUDE|ANTHROPIC_|CODEX_|OPENAI_|OPENCODE_|GIT_|XDG_|OTEL_|SQUAD_|SSH_)|_proxy$|^NODE_EXTRA_CA_CERTS$|^(?:FORCE|NO)_COLOR$/i.test(
      name,
    )
  )
    delete process.env[name]
}
const home = mkdtempSync(join(inject('scratch'), 'home-'))
// Repositories that live for seconds need no upkeep, which would be a tenth of all the processes started.
writeFileSync(
  join(home, '.gitconfig'),
  '[receive]\nautogc = false\n[maintenance]\nauto = false\n[core]\nfsync = none\n[init]\ntemplateDir =\n',
)
Object.assign(process.env, {
  HOME: home,
  USERPROFILE: home,
  LOCALAPPDATA: join(home, 'AppData/Local'),
  APPDATA: join(home, 'AppData/Roaming'),
  TMPDIR: inject('scratch'),
  TEMP: inject('scratch'),
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_AUTHOR_NAME: 'Test',
  GIT_AUTHOR_EMAIL: 'test@example.com',
  GIT_COMMITTER_NAME: 'Test',
  GIT_COMMITTER_EMAIL: 'test@example.com',
  // Even a Copilot that is started by mistake stays on loopback. It unpacks 235 MB, so its cache is shared.
  COPILOT_OFFLINE: 'true',
  COPILOT_PROVIDER_BASE_URL: 'http://127.0.0.1:9/v1',
  COPILOT_MODEL: 'session-model',
  COPILOT_HOME: join(home, '.copilot'),
  ...trustRoots(home),
  ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  XDG_CACHE_HOME: join(import.meta.dirname, '../../node_modules/.cache'),
})

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20_261_225) })

// A command that runs in a test's process loads its config there too. A thread would take longer than most tests do.
// So it knows of no file but the config itself, and a test of what else a config reads starts the built CLI.
vi.mock('../../src/project/thread', async () => {
  const { loadProject } = await import('../../src/project/load')
  return {
    runInThread: (_job, options) =>
      loadProject(options).then(
        value => ({ value: structuredClone(value), files: [join(value.root, value.squad.configFile)] }),
        error => ({ error, files: [] }),
      ),
  }
})
