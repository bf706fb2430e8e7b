import type { Preset } from 'squadkit'

declare const payments: Preset<'lead' | 'dev' | 'security', 'threat-check'>
export default payments
