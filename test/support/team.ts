import { readLayer } from '../../src/config/load/layer'
import { mergeLayers } from '../../src/config/load/merge'
import { formatPath } from '../../src/config/problems'
import { resolveSquad } from '../../src/config/resolve'
import { compileSquad } from '../../src/targets'

/** Resolves config objects, strongest first, without going through files. */
export function resolve(configs, registry = []) {
  const read = [configs]
    .flat()
    .map((written, index) =>
      readLayer({ label: `layer ${index}`, file: '', prefix: [], folder: undefined, written }, '.'),
    )
  const merged = mergeLayers(read.map(({ layer }) => layer))
  const { squad, findings } = resolveSquad({
    config: merged.config,
    configFile: 'squad.config.ts',
    registry,
    routingIncomplete: false,
  })
  const errors = [...read.flatMap(layer => layer.findings), ...merged.findings, ...findings].filter(
    ({ warning }) => !warning,
  )
  return {
    squad,
    errors: errors.map(({ path, message, hint = '' }) => `${formatPath(path)}: ${message} ${hint}`.trim()),
  }
}

export function team(configs, registry = []) {
  const { squad, errors } = resolve(configs, registry)
  if (errors.length > 0) throw new Error(errors.join('\n'))
  return squad
}

export function compiled(config): Record<string, string> {
  return Object.fromEntries(compileSquad(team(config)).map(({ path, content }) => [path, content]))
}

export function manyAgents(size: number, fields = {}) {
  return Object.fromEntries(
    Array.from({ length: size }, (_, index) => [`agent-${index}`, { role: `Role ${index}`, ...fields }]),
  )
}
