export const json = (value: object) => JSON.stringify(value)

/** Empty source files: `code('src', 'ts', 2)` gives `src/0.ts` and `src/1.ts`. */
export function code(folder: string, extension: string, amount = 1) {
  return Object.fromEntries(Array.from({ length: amount }, (_, index) => [`${folder}/${index}.${extension}`, '']))
}

const REACT = { private: true, dependencies: { react: '1' } }
const pkg = (folder: string, manifest: object, amount = 1) => ({
  [`${folder}/package.json`]: json(manifest),
  ...code(`${folder}/src`, 'ts', amount),
})

/** Each with the preset, `owns` and `run` that its maintainer would expect. */
export const REPOSITORIES: [string, Record<string, string>, string, Record<string, string[]>, object][] = [
  [
    'a CLI and an SDK, with a docs site, samples and a .NET binding',
    {
      'package.json': json({ private: true, workspaces: ['packages/*'], scripts: { build: 'tsc', test: 'vitest' } }),
      'package-lock.json': '',
      'cli.js': '',
      ...pkg('packages/cli', { bin: 'a', dependencies: { ink: '1', react: '1', sdk: '1' } }, 5),
      ...pkg('packages/sdk', { name: 'sdk', exports: './dist/index.js' }, 5),
      ...pkg('docs', { dependencies: { astro: '1' } }, 20),
      ...pkg('samples/shop', REACT, 20),
      ...code('test', 'ts'),
      'All.slnx': '',
      'net/A.csproj': '',
      ...code('net', 'cs', 5),
    },
    'library',
    { core: ['packages/**'], tester: ['test/**'], docs: ['docs/**'], dotnet: ['net/**'] },
    {
      setup: 'npm ci',
      verify: [
        { run: 'npm run build && npm test', paths: ['**', '!net/**'] },
        { run: 'dotnet test All.slnx', paths: ['net/**', '*.cs'] },
      ],
    },
  ],
  [
    'a pnpm workspace of libraries that have their own tests',
    {
      'package.json': json({ private: true, devDependencies: { vue: '1' } }),
      'pnpm-workspace.yaml': 'packages:\n  - packages/*\n',
      'pnpm-lock.yaml': '',
      ...Object.assign({}, ...[...'abc'].map(name => pkg(`packages/${name}`, { types: 'a', scripts: { test: 'x' } }))),
      ...pkg('packages/guide', { dependencies: { vitepress: '1', vue: '1' } }, 9),
      ...pkg('packages/online-playground', REACT, 9),
    },
    'library',
    { core: ['packages/**', '!packages/guide/**'], docs: ['packages/guide/**'] },
    { setup: 'pnpm install --frozen-lockfile', verify: 'pnpm -r run test' },
  ],
  [
    'a private terminal UI',
    { 'package.json': json({ private: true, dependencies: { ink: '1', react: '1' } }), ...code('src', 'tsx') },
    'minimal',
    { dev: ['src/**'] },
    { setup: 'npm install --no-package-lock' },
  ],
  [
    'a Next.js app',
    {
      'package.json': json({ dependencies: { next: '1' } }),
      'bun.lock': '',
      ...code('app', 'tsx'),
      ...code('app/api', 'ts'),
    },
    'web-app',
    { frontend: ['app/**', '!app/api/**'], backend: ['app/api/**'] },
    { setup: 'bun install --frozen-lockfile' },
  ],
  [
    'a backend and a frontend side by side',
    {
      'api/pyproject.toml': '[project]\ndependencies = ["fastapi>=1"]\n[dependency-groups]\nqa = ["pytest"]\n',
      'api/uv.lock': '',
      'api/tests/test_a.py': '',
      ...code('api/app', 'py'),
      ...pkg('web', { ...REACT, packageManager: 'yarn@4.1.0', scripts: { lint: 'eslint .', test: 'jest' } }),
      'web/yarn.lock': '',
    },
    'web-app',
    { frontend: ['web/**'], backend: ['api/**'] },
    {
      setup: '(cd web && yarn install --immutable) && (cd api && uv sync --locked)',
      verify: [
        { run: 'cd web && yarn run lint && yarn test', paths: ['web/**'] },
        { run: 'cd api && uv run --group qa pytest', paths: ['api/**'] },
      ],
    },
  ],
  [
    'apps and the packages that they share',
    {
      'package.json': json({ private: true, packageManager: 'yarn@1.22.0', workspaces: { packages: ['*/*'] } }),
      'yarn.lock': '',
      ...pkg('apps/shop', REACT),
      ...pkg('packages/ui', { private: true }),
      ...pkg('packages/db', { private: true }),
      'packages/tsconfig/package.json': '{}',
    },
    'web-app',
    { frontend: ['apps/shop/**', 'packages/ui/**'], backend: ['packages/db/**'] },
    { setup: 'yarn install --frozen-lockfile' },
  ],
  [
    'a Makefile that expects the environment of Poetry',
    { 'pyproject.toml': '', 'poetry.lock': '', Makefile: 'test:\n\tpytest\n', ...code('app', 'py') },
    'minimal',
    { dev: ['app/**'] },
    { setup: 'poetry install', verify: 'poetry run make test' },
  ],
  [
    'a uv workspace',
    {
      'pyproject.toml': '[tool.uv.workspace]\nmembers = ["libs/*"]\n',
      'uv.lock': '',
      'libs/a/pyproject.toml': '[build-system]\n[dependency-groups]\ndev = ["pytest"]\n',
      'libs/a/test_a.py': '',
    },
    'library',
    { core: ['libs/a/**'] },
    { setup: 'uv sync --locked --all-packages', verify: 'uv run --directory libs/a pytest' },
  ],
  [
    'a Flask extension with no lock file',
    {
      'pyproject.toml': '[project]\ndependencies = ["flask"]\nclassifiers = ["Programming Language :: Python"]\n',
      ...code('flask_x', 'py'),
    },
    'library',
    { core: ['flask_x/**'] },
    {},
  ],
  [
    'a Cargo workspace',
    { 'Cargo.toml': '[workspace]\n', 'crates/a/Cargo.toml': '', 'crates/a/src/lib.rs': '', 'fuzz/Cargo.toml': '' },
    'library',
    { core: ['crates/a/**'] },
    { verify: 'cargo test --workspace' },
  ],
  [
    'a Go program with a small dashboard',
    {
      'go.mod': 'module a\nrequire github.com/gin-gonic/gin v1 // indirect\n',
      Makefile: 'install:\n\tgo install\nlint: fmt\n\tgo vet\nfmt:\n\tgofmt -w .\ntest:\n\tgo test ./...\n',
      ...code('cmd', 'go', 20),
      ...pkg('web', REACT, 5),
    },
    'minimal',
    { dev: ['cmd/**'], frontend: ['web/**'] },
    { setup: 'cd web && npm install --no-package-lock', verify: [{ run: 'make test', paths: ['**', '!web/**'] }] },
  ],
  [
    'Go modules of which one uses the other',
    {
      'go.work': 'use (\n./a\n./b\n)',
      'a/go.mod': 'module x/a\nrequire x/b v0\n',
      'a/main.go': '',
      'b/go.mod': 'module x/b\n',
      'b/b.go': '',
    },
    'library',
    { core: ['a/**', 'b/**'] },
    {
      verify: [
        { run: 'cd a && go test ./...', paths: ['a/**', 'b/**'] },
        { run: 'cd b && go test ./...', paths: ['b/**'] },
      ],
    },
  ],
  [
    'Maven modules with no wrapper',
    {
      'pom.xml': '<module>shop</module>',
      'shop/pom.xml': '<artifactId>spring-boot-starter-web</artifactId>',
      ...code('shop/src/main/java/com/example', 'java'),
    },
    'web-app',
    { backend: ['shop/**'] },
    { verify: 'mvn test' },
  ],
  [
    'a Gradle library of many projects',
    {
      'settings.gradle.kts': '',
      gradlew: '',
      ...Object.assign(
        {},
        ...[...'abcdefg'].map(name => ({ [`${name}/build.gradle`]: 'java-library', ...code(name, 'kt') })),
      ),
    },
    'library',
    { core: ['*.kt'] },
    { verify: './gradlew test' },
  ],
  [
    'a Rails app with a package.json for its formatter',
    {
      Gemfile: 'gem "rails"',
      'Gemfile.lock': '',
      '.rspec': '',
      'package.json': json({ devDependencies: { prettier: '1' } }),
      ...code('app/models', 'rb'),
      ...code('app/views', 'erb'),
      ...code('spec', 'rb'),
    },
    'web-app',
    { frontend: ['app/views/**'], backend: ['app/**'], tester: ['spec/**'] },
    { setup: 'BUNDLE_FROZEN=true bundle install', verify: 'bundle exec rspec' },
  ],
  [
    'a C library',
    { Makefile: 'CC := cc\ncheck: a.o\n\t./a\n', 'a.pc.in': '', 'a.c': '' },
    'library',
    { core: ['*.c'] },
    { verify: 'make check' },
  ],
  [
    'a language that it does not know',
    { justfile: "test *args='':\n  zig build test\n", ...code('src', 'zig') },
    'minimal',
    { dev: ['src/**'] },
    { verify: 'just test' },
  ],
  [
    'manifests that are broken or of the wrong shape',
    {
      'package.json': json({
        name: 1,
        workspaces: ['[', 2],
        scripts: [null],
        dependencies: 'a',
        packageManager: 'toString',
      }),
      'pnpm-workspace.yaml': '[',
      'a/package.json': '[]',
      'b/package.json': '{}',
      'Cargo.toml': '[',
      'pyproject.toml': '=',
      'Taskfile.yml': 'tasks: { lint: null, a: { cmds: [null], deps: 1 } }',
    },
    'minimal',
    { dev: ['b/**'] },
    { setup: 'pnpm install --no-lockfile' },
  ],
]
