import { parseData } from '../../text'
import { dig, identity, namesIn, parseToml, type Ecosystem } from './manifest'
import { node, scriptsOf } from './node'
import { python } from './python'
import { chooseScript, GATES } from './scripts'
import { shellWord } from './tree'

const SOLUTION = /\.slnx?$/

/** Those without a `setup` fetch what they need when they test. */
export const ECOSYSTEMS: Ecosystem[] = [
  node,
  python,
  {
    id: 'rust',
    marker: /^Cargo\.toml$/,
    languages: { rs: 'Rust' },
    read(folder, text) {
      const data = parseToml(text)
      const excluded = namesIn(dig(data, 'workspace.exclude')).map(glob => `!${glob}`)
      const isLibrary = folder.has('src/lib.rs') || data?.lib !== undefined
      return (
        data && {
          ...identity(data.package),
          needs: namesIn(data.dependencies).join('\n'),
          isLibrary,
          isPublished: isLibrary && !folder.has('src/main.rs') && dig(data, 'package.description') !== undefined,
          // A crate that a member depends on is a member too, without being listed.
          members: data.workspace ? ['**', ...excluded] : [],
        }
      )
    },
    commands: (_, members) => ({ test: members.length > 0 ? 'cargo test --workspace' : 'cargo test' }),
  },
  {
    // Even under a go.work, `./...` stops at the edge of a module. So each is tested by itself.
    id: 'go',
    marker: /^go\.mod$/,
    languages: { go: 'Go' },
    read: (folder, text) => ({
      name: /^module (\S+)/m.exec(text)?.[1],
      needs: text.replace(/^module .*|^.*\/\/ indirect$/gm, ''),
      isPublished: !folder.has('main.go') && !folder.has('cmd') && folder.names.some(name => name.endsWith('.go')),
    }),
    commands: () => ({ test: 'go test ./...' }),
  },
  {
    id: 'dotnet',
    marker: /\.(?:slnx?|[cf]sproj)$/,
    languages: { cs: 'C#', fs: 'F#' },
    read: (folder, text) => ({
      needs: text,
      isPublished: /<(?:PackageId|PackageTags|PackageLicense\w+|IsPackable(?=>true))>/.test(text),
      members: folder.names.some(name => SOLUTION.test(name)) ? ['**'] : [],
    }),
    commands({ folder }) {
      const solution = folder.names.find(name => SOLUTION.test(name))
      return { test: solution && `dotnet test ${shellWord(solution)}`, guess: 'dotnet test' }
    },
  },
  {
    id: 'jvm',
    marker: /^(?:pom\.xml|(?:build|settings)\.gradle(?:\.kts)?)$/,
    languages: { java: 'Java', kt: 'Kotlin', scala: 'Scala' },
    read: (folder, text) => ({
      needs: text.replace(/^\s*test\w+[ (].*|<artifactId>.*(?:\s*<version>.*)?\s*<scope>(?:test|provided)</gm, ''),
      isPublished: /maven[-.]?publish|maven-gpg-plugin|central-publishing/i.test(text),
      isLibrary: text.includes('java-library'),
      members: text.includes('<module>') || folder.names.some(name => name.startsWith('settings.gradle')) ? ['**'] : [],
    }),
    commands({ folder }) {
      const wrapper = ['mvnw', 'gradlew'].find(folder.has)
      return { test: `${wrapper ? `./${wrapper}` : folder.has('pom.xml') ? 'mvn' : 'gradle'} test` }
    },
  },
  {
    id: 'ruby',
    marker: /^Gemfile$/,
    languages: { rb: 'Ruby' },
    read: (_, text) => ({ needs: text, isPublished: /^gemspec/m.test(text) }),
    commands({ folder }) {
      const guess = folder.has('.rspec')
        ? 'bundle exec rspec'
        : folder.has('bin/rails')
          ? 'bin/rails test'
          : 'bundle exec rake test'
      // Bundler cannot install without writing a lock file.
      if (!folder.has('Gemfile.lock')) return { guess }
      const isKnown = folder.has('.rspec') || (folder.has('Rakefile') && folder.has('test'))
      return { setup: 'BUNDLE_FROZEN=true bundle install', test: isKnown ? guess : undefined, guess }
    },
  },
  {
    id: 'php',
    marker: /^composer\.json$/,
    languages: { php: 'PHP' },
    read(_, text) {
      const data = parseData(text)
      return (
        data && { ...identity(data), needs: namesIn(data.require).join('\n'), isPublished: data.type === 'library' }
      )
    },
    commands({ folder }) {
      const script = chooseScript(GATES.test, scriptsOf(parseData(folder.read('composer.json')) ?? {}))
      const guess = script ? `composer ${script}` : 'vendor/bin/phpunit'
      if (!folder.has('composer.lock')) return { guess }
      const isKnown = script ?? folder.names.some(name => name.startsWith('phpunit.xml'))
      return { setup: 'composer install', test: isKnown ? guess : undefined, guess }
    },
  },
  {
    id: 'native',
    marker: /^(?:CMakeLists\.txt|meson\.build|configure\.ac|Makefile)$/,
    languages: { c: 'C', h: 'C', cc: 'C++', cpp: 'C++', hpp: 'C++' },
    read: folder => ({
      needs: '',
      isLibrary: folder.has('include') || folder.names.some(name => name.endsWith('.pc.in')),
      members: ['**'],
    }),
    commands: ({ folder }) => ({
      guess: folder.has('CMakeLists.txt')
        ? 'cmake -B build && cmake --build build && ctest --test-dir build'
        : 'make test',
    }),
  },
]
