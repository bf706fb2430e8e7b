import { dirname } from 'node:path'
import { salvage } from '../../config/dialect/salvage'
import { translate } from '../../config/dialect/translate'
import { createImporter } from '../../config/load/importer'
import { evaluate } from '../../config/load/load-error'
import { readProse } from '../../config/load/prose'
import { formatPath, type Finding } from '../../config/problems'
import type { LayerConfig } from '../../config/schema'
import { readText, relativePath } from '../../io/files'
import { memberKey } from '../../model'
import { isData, some, SquadError, unique } from '../../text'
import type { Report } from '../notes'
import { loadWithoutPackages } from './missing-packages'

/**
 * Runs a config of either old kind, and returns it in our shape with its prose read. Its references are not checked
 * yet, since they may lead to members that only the Markdown has. Undefined if the config is one of ours.
 */
export async function readOldConfig(
  root: string,
  file: string,
  besideMarkdown: boolean,
  report: Report,
): Promise<LayerConfig | undefined> {
  const label = relativePath(root, file)
  const text = readText(file) ?? ''
  const importer = createImporter(file)
  if (!importer.isDialect(file) && /['"]squadkit['"/]/.test(text)) return undefined
  const written = await evaluate(root, file, () =>
    importer.load(file).catch((error: unknown) => {
      if (!besideMarkdown) throw error
      return loadWithoutPackages(file, error, message => report(label, message))
    }),
  )
  if (!importer.isDialect(file) && !besideMarkdown) return undefined
  if (!isData(written))
    throw new SquadError(`${label} gives no config.`, 'Correct it, or move it away to migrate from the Markdown alone.')
  if (written.extends !== undefined)
    throw new SquadError(
      `${label} has presets, so it is half way to squadkit already.`,
      "Change its import to 'squadkit', and `squad build` names what is left to do.",
    )

  const translation = translate(written, root, file)
  const source = { label, file, prefix: [], folder: dirname(file), written }
  const kept = salvage(translation.config, config => readProse(config, source, root).findings)
  const findings = [
    ...translation.findings,
    ...kept.findings.map(finding => ({ ...finding, path: translation.toWritten(finding.path) })),
  ]
  reportFindings(findings, message => report(label, message))
  if (/\bprocess\.env\b|\bfrom\s*['"]\./.test(text))
    report(label, 'It read the environment or other files. The new config holds the values that it gave just now.')

  const { config } = readProse(kept.config, source, root)
  const rules = config.routing?.rules ?? []
  // The older kind's template sent every kind of work to Scribe, as a placeholder.
  const isPlaceholder = (agents: readonly string[] = []): boolean =>
    Object.keys(config.agents ?? {}).length === 0 && agents.every(agent => memberKey(agent) === 'scribe')
  const dropped = rules.filter(({ agents }) => isPlaceholder(agents))
  if (dropped.length > 0)
    report(
      label,
      `Its rules that send work to Scribe, who only keeps records, were dropped: ${some(dropped.map(({ pattern }) => String(pattern)))}.`,
    )
  return { ...config, routing: { ...config.routing, rules: rules.filter(rule => !dropped.includes(rule)) } }
}

function reportFindings(findings: readonly Finding[], note: (message: string) => void): void {
  const unknown = findings.filter(({ message }) => message.startsWith('is not a known key'))
  const keys = unique(unknown.map(({ path }) => formatPath(path).replace(/\[\d+\]/g, '[]')))
  if (keys.length > 0) note(`These keys have no counterpart and were left out: ${keys.join(', ')}.`)
  // A charter that the config names in the team's folder comes over from there.
  for (const { path, message } of findings.filter(
    finding => !unknown.includes(finding) && !/charter\.md, which build writes/.test(finding.message),
  ))
    note(`${formatPath(path)}: ${message}`)
}
