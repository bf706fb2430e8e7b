import organisation from 'squad-preset-example'
import { definePreset } from 'squadkit'

export default definePreset({
  root: import.meta.url,
  extends: [organisation({ sensitivePaths: ['src/payments/**'] })],
  team: { projectContext: { append: 'The payments team keeps money in cents.' } },
  agents: { dev: { owns: ['src/**'] } },
  run: { verify: 'node --test', reviewer: 'lead' },
})
