import { existsSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isFile, isFolder, listFolder, readText } from '../io/files'
import { isData, parseData, textField, unique, type Data } from '../text'

/** What a look at a repository says about the team that it needs. */
export interface Survey {
  name: string
  description?: string
  preset: string
  stack: string[]
  testCommand?: string
  /** Globs for the folders that the built-in presets' agents would own, by agent id. */
  owns: Record<string, string[]>
}

const WEB_PACKAGES = {
  next: 'Next.js',
  nuxt: 'Nuxt',
  astro: 'Astro',
  '@angular/core': 'Angular',
  svelte: 'Svelte',
  vue: 'Vue',
  react: 'React',
  express: 'Express',
  fastify: 'Fastify',
  hono: 'Hono',
  '@nestjs/core': 'NestJS',
}

interface Ecosystem {
  name: string
  marker: RegExp
  test: string
  /** In the marker file. */
  web?: RegExp
  library?: RegExp
}

const ECOSYSTEMS: Ecosystem[] = [
  {
    name: 'Rust',
    marker: /^Cargo\.toml$/,
    test: 'cargo test',
    web: /\b(?:axum|actix-web|rocket)\b/,
    library: /^\[lib\]/m,
  },
  { name: 'Go', marker: /^go\.mod$/, test: 'go test ./...', web: /gin-gonic|labstack\/echo|go-chi|gofiber/ },
  {
    name: 'Python',
    marker: /^(?:pyproject\.toml|requirements\.txt|setup\.py)$/,
    test: 'pytest',
    web: /\b(?:django|flask|fastapi)\b/i,
    library: /^\[build-system\]|setup\(/m,
  },
  {
    name: '.NET',
    marker: /\.(?:slnx?|[cf]sproj)$/,
    test: 'dotnet test',
    web: /Microsoft\.NET\.Sdk\.(?:Web|Blazor)/,
    library: /<PackageId>/,
  },
  { name: 'Java (Maven)', marker: /^pom\.xml$/, test: 'mvn test', web: /spring-boot-starter-web/ },
  {
    name: 'JVM (Gradle)',
    marker: /^build\.gradle(?:\.kts)?$/,
    test: './gradlew test',
    web: /spring-boot-starter-web|ktor/,
    library: /java-library/,
  },
  {
    name: 'Ruby',
    marker: /^Gemfile$/,
    test: 'bundle exec rake test',
    web: /\b(?:rails|sinatra)\b/,
    library: /^gemspec/m,
  },
  {
    name: 'PHP',
    marker: /^composer\.json$/,
    test: 'composer test',
    web: /laravel|symfony\/framework/,
    library: /"type":\s*"library"/,
  },
]

const FOLDERS = {
  frontend: ['frontend', 'client', 'web', 'apps/web', 'src/components'],
  backend: ['backend', 'server', 'api', 'apps/api', 'migrations'],
  tester: ['test', 'tests', 'e2e'],
  docs: ['docs'],
}

export function surveyRepository(root: string): Survey {
  const read = (path: string): string => (isFile(join(root, path)) ? (readText(join(root, path)) ?? '') : '')
  const names = listFolder(root).map(({ name }) => name)
  const manifest = parseData(read('package.json'))
  const nested = ['.', 'apps'].flatMap(folder =>
    listFolder(join(root, folder)).map(({ name }) => parseData(read(`${folder}/${name}/package.json`))),
  )
  const packages = [manifest, ...nested].flatMap(found =>
    ['dependencies', 'devDependencies'].flatMap(key => keysOf(found?.[key])),
  )
  const frameworks = Object.entries(WEB_PACKAGES)
    .filter(([name]) => packages.includes(name))
    .map(([, label]) => label)

  const ecosystems = ECOSYSTEMS.flatMap(ecosystem => {
    const markers = names.filter(name => ecosystem.marker.test(name))
    return markers.length > 0 ? [{ ...ecosystem, text: markers.map(read).join('\n') }] : []
  })
  const isPackage =
    manifest !== undefined &&
    !manifest.private &&
    (manifest.exports ?? manifest.types ?? manifest.bin ?? manifest.files) !== undefined
  const isWeb =
    frameworks.length > 0 || names.includes('index.html') || ecosystems.some(({ web, text }) => web?.test(text))
  const isLibrary = existsSync(join(root, 'src/lib.rs')) || ecosystems.some(({ library, text }) => library?.test(text))
  const language = manifest
    ? [names.includes('tsconfig.json') || packages.includes('typescript') ? 'TypeScript' : 'JavaScript']
    : []

  return {
    name: textField(manifest?.name)?.replace(/^@.*\//, '') || basename(root) || 'Squad',
    description: textField(manifest?.description),
    // A component library depends on a framework too, so being published counts first.
    preset: isPackage ? 'library' : isWeb ? 'web-app' : isLibrary ? 'library' : 'minimal',
    stack: unique([...language, ...frameworks, ...ecosystems.map(({ name }) => name)]),
    testCommand: npmTestCommand(manifest, names) ?? ecosystems[0]?.test,
    owns: Object.fromEntries(
      Object.entries(FOLDERS).map(([id, folders]) => [
        id,
        folders.filter(folder => isFolder(join(root, folder))).map(folder => `${folder}/**`),
      ]),
    ),
  }
}

function npmTestCommand(manifest: Data | undefined, names: string[]): string | undefined {
  const script = isData(manifest?.scripts) ? textField(manifest.scripts.test) : undefined
  if (!script || script.includes('no test specified')) return undefined
  if (names.includes('pnpm-lock.yaml')) return 'pnpm test'
  if (names.includes('yarn.lock')) return 'yarn test'
  return names.some(name => name.startsWith('bun.lock')) ? 'bun run test' : 'npm test'
}

function keysOf(value: unknown): string[] {
  return isData(value) ? Object.keys(value) : []
}
