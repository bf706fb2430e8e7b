// json.test.ts in test/compatibility/ has its own copy of these, since those files are never edited.

/** A line for each field, with its type. The keys of `sources` are those of the config. */
function fieldsOf(value, path = '') {
  if (Array.isArray(value)) return value.length > 0 ? value.flatMap(item => fieldsOf(item, `${path}[]`)) : [`${path}[]`]
  if (value === null || typeof value !== 'object') return [`${path}: ${value === null ? 'null' : typeof value}`]
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(inner, `${path}.${path === '.sources' ? '*' : key}`))
}

/** Runs each command in turn. An argument with a space in it is left out of the command's label. */
export async function fieldsFrom(project, ...commands: string[][]) {
  const lines = []
  for (const args of commands) {
    const label = args.filter(word => !word.includes(' ')).join(' ')
    lines.push(...fieldsOf(await project.json(...args)).map(field => `${label} ${field}\n`))
  }
  return [...new Set(lines)].sort().join('')
}
