import { flag, line, object } from '../checks'
import { fill, type Context } from '../context'
import { address, share } from '../values'

export interface TelemetryConfig {
  /** Switches on Copilot's own OpenTelemetry export for runs. @default true with an `endpoint`, else false */
  enabled?: boolean
  /** The OTLP/HTTP address of your collector. @default Copilot's, or `OTEL_EXPORTER_OTLP_ENDPOINT` */
  endpoint?: string
  /** The service name on traces. @default Copilot's */
  serviceName?: string
  /** The share of invocations, from 0 to 1, that are exported. @default 1 */
  sampleRate?: number
}

export type Telemetry = TelemetryConfig & { enabled: boolean }

export const telemetrySchema = object<TelemetryConfig>({
  enabled: flag,
  endpoint: address,
  serviceName: line,
  sampleRate: share,
})

export function resolveTelemetry({ config: { telemetry } }: Context): Telemetry {
  return fill(telemetry, { enabled: telemetry?.endpoint !== undefined })
}
