import { dig, entriesOf, identity, namesIn, parseToml, type Commands, type Ecosystem, type Package } from './manifest'
import { pathFrom, shellWord } from './tree'

/** Each makes an environment for the worktree. With pip there is no telling which one is meant. */
const MANAGERS = [
  { lock: 'uv.lock', setup: 'uv sync --locked', launcher: 'uv run' },
  { lock: 'poetry.lock', setup: 'poetry install', launcher: 'poetry run' },
  { lock: 'pdm.lock', setup: 'pdm sync', launcher: 'pdm run' },
  { lock: 'Pipfile.lock', setup: 'pipenv sync --dev', launcher: 'pipenv run' },
]

export const python: Ecosystem = {
  id: 'python',
  marker: /^(?:pyproject\.toml|requirements\.txt|setup\.(?:py|cfg)|Pipfile)$/,
  languages: { py: 'Python' },
  read(folder, text) {
    const data = parseToml(folder.read('pyproject.toml'))
    if (!data) return undefined
    const [poetry, workspace] = [dig(data, 'tool.poetry'), dig(data, 'tool.uv.workspace')]
    const listed = [data.project, poetry].flatMap(table => namesIn(dig(table, 'dependencies')))
    return {
      ...identity(data.project ?? poetry),
      needs: [...listed, folder.read('requirements.txt'), folder.read('Pipfile')].join('\n'),
      isPublished: /Programming Language ::/.test(text) && !/Private ::/.test(text) && !folder.has('manage.py'),
      isLibrary: /^\[build-system\]|setup\(/m.test(text),
      members: [...namesIn(dig(workspace, 'members')), ...namesIn(dig(workspace, 'exclude')).map(glob => `!${glob}`)],
    }
  },
  commands(top, members): Commands {
    const manager = MANAGERS.find(({ lock }) => top.folder.has(lock))
    const guess = top.folder.has('manage.py') ? 'python manage.py test' : 'pytest'
    if (!manager) return { guess }
    const { setup, launcher } = manager
    return {
      setup: members.length > 0 ? `${setup} --all-packages` : setup,
      launcher,
      test:
        testsOf(top, members)
          .map(test => `${launcher} ${test}`)
          .join(' && ') || undefined,
      guess: `${launcher} ${guess}`,
    }
  },
}

function testsOf(top: Package, members: readonly Package[]): string[] {
  if (usesPytest(top)) return [`${top.folder.has('uv.lock') ? groupFlag(top) : ''}pytest`]
  if (top.folder.has('manage.py')) return ['python manage.py test']
  return members
    .filter(usesPytest)
    .map(member => `--directory ${shellWord(pathFrom(top.path, member.path))} ${groupFlag(member)}pytest`)
}

/** pytest fails when it finds no test. */
function usesPytest({ folder }: Package): boolean {
  const text = folder.read('pyproject.toml') + folder.read('Pipfile')
  return /["']pytest\b|^pytest\b/m.test(text) && folder.holds(/^test_.*\.py$|_test\.py$/)
}

/** What makes uv install pytest, if it is in a group or an extra that is off by default. */
function groupFlag({ folder }: Package): string {
  const data = parseToml(folder.read('pyproject.toml'))
  const [groups = [], extras = []] = ['dependency-groups', 'project.optional-dependencies'].map(table =>
    entriesOf(dig(data, table))
      .filter(([, needs]) => namesIn(needs).some(need => /^pytest\b/.test(need)))
      .map(([name]) => name),
  )
  const defaults = namesIn(dig(data, 'tool.uv.default-groups') ?? ['dev'])
  if (groups.some(group => defaults.includes(group))) return ''
  return groups[0] ? `--group ${shellWord(groups[0])} ` : extras[0] ? `--extra ${shellWord(extras[0])} ` : ''
}
