import { defineConfig } from 'vitest/config'

/** Modules that `test/compatibility/` imports by the path that they had in a release. Those tests are never edited. */
const MOVED = {
  'runtime/ceremony/shared': 'runtime/ledger/ceremony-record',
  'runtime/unavailable': 'runtime/agent/refused-models',
  'runtime/watch/memory-branch': 'runtime/ledger/memory-branch',
  'runtime/watch/record': 'runtime/ledger/issue-record',
}

/** It replaces parts of Node, so it needs a process to itself. */
const SIMULATION = 'test/simulation/watch.test.ts'

export default defineConfig({
  resolve: {
    alias: Object.entries(MOVED).map(([from, to]) => ({ find: `../../src/${from}`, replacement: `/src/${to}` })),
  },
  // @actions/workflow-parser ships source maps without their sources, which is a warning for each file.
  logLevel: 'error',
  test: {
    // It imports JSON in a way that only a bundler understands.
    server: { deps: { inline: ['@actions/workflow-parser'] } },
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Most tests wait for child processes, so more files than cores can run at once.
    maxWorkers: 3,
    testTimeout: 120_000,
    projects: [
      // Files share their modules, since loading the source anew for each would take a fifth of the time.
      { extends: true, test: { name: 'main', include: ['test/**/*.test.ts'], exclude: [SIMULATION], isolate: false } },
      { extends: true, test: { name: 'simulation', include: [SIMULATION] } },
    ],
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
})
