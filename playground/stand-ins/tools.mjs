// What a scripted model can answer.

const SHELL = process.platform === 'win32' ? 'powershell' : 'bash'

export const bash = command => ({ tool: SHELL, args: { command, description: 'Edit the code' } })

export const write = (file, content) =>
  bash(`node -e "require('fs').writeFileSync('${file}', atob('${btoa(content)}'))"`)

export const report = block => `\`\`\`json\n${JSON.stringify(block)}\n\`\`\``
