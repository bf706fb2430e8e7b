import { defineConfig } from 'vitest/config'

/** Modules that `test/compatibility/` imports by the path that they had in a release. Those tests are never edited. */
const MOVED = {
  'runtime/ceremony/shared': 'runtime/ledger/ceremony-record',
  'runtime/unavailable': 'runtime/agent/refused-models',
  'runtime/watch/memory-branch': 'runtime/ledger/memory-branch',
  'runtime/watch/record': 'runtime/ledger/issue-record',
}

/**
 * Files that get a process to themselves. The simulation replaces parts of Node. The others load TypeScript, and a
 * process that has grown is slow to start children.
 */
const APART = ['test/simulation/watch.test.ts', 'test/**/{types,docs,compatibility}.test.ts']

/** Files that start hundreds of processes. `npm run test:long` runs them, so that `npm test` stays a matter of minutes. */
const LONG = [
  'test/hosts/copilot-{chat,run}.test.ts',
  'test/forges/azure-watch.test.ts',
  'test/runtime/plan/{issues,local}.test.ts',
  'test/runtime/run/{git-use,own-change}.test.ts',
  'test/runtime/watch/{claims,colleague,crash,delivery,dispatch,follow-up,triage}.test.ts',
  'test/{fuzz,guides,playground}.test.ts',
]

/** The files that run on Windows. The others are written for a POSIX shell. `.ci/windows` runs these under Wine. */
const PORTABLE = [
  'test/{model,text,compile,output,compatibility}/*.test.ts',
  'test/{io,platform}.test.ts',
  'test/cli/{built,cli}.test.ts',
  'test/config/{append,dialect,locks,presets,record,transform,validation}.test.ts',
  'test/contracts/git.test.ts',
  'test/hosts/powershell.test.ts',
  'test/memory/{brief,commands,inbox,merges,nap,rules}.test.ts',
  'test/migrate/{markdown,state}.test.ts',
  'test/project/{inputs,survey}.test.ts',
  'test/runtime/run/{run,steering}.test.ts',
  'test/runtime/watch/dependencies.test.ts',
  'test/ui/server.test.ts',
]

const isWindows = process.platform === 'win32'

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
    maxWorkers: 4,
    testTimeout: isWindows ? 300_000 : 120_000,
    projects: [
      // Files share their modules, so that the source is not loaded anew for each.
      {
        extends: true,
        test: {
          name: 'main',
          include: isWindows ? PORTABLE : ['test/**/*.test.ts'],
          exclude: [...APART, ...LONG],
          isolate: false,
        },
      },
      { extends: true, test: { name: 'long', include: LONG, isolate: false } },
      { extends: true, test: { name: 'apart', include: isWindows ? ['test/**/compatibility.test.ts'] : APART } },
    ],
    expect: { poll: { timeout: 60_000, interval: 50 } },
  },
})
