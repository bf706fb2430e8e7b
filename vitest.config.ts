import { defineConfig } from 'vitest/config'

export default defineConfig({
  // @actions/workflow-parser ships source maps without their sources, which is a warning for each file.
  logLevel: 'error',
  test: {
    include: ['test/**/*.test.ts'],
    // It imports JSON in a way that only a bundler understands.
    server: { deps: { inline: ['@actions/workflow-parser'] } },
    globalSetup: 'test/support/global-setup.ts',
    setupFiles: 'test/support/setup.ts',
    // Most tests wait for child processes, so more files than cores can run at once.
    maxWorkers: 3,
    testTimeout: 120_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
})
