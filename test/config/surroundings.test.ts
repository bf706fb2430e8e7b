import { statSync, symlinkSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { builtRepo, CLI, config, folder, repo, start } from '../support/repo'

const skill = (name: string) => `---\nname: ${name}\ndescription: How to\n---\nThe steps of ${name}.\n`
const teamOf = (api: object, rest = {}) => JSON.stringify({ agents: { api: { role: 'Backend', ...api } }, ...rest })

describe('a charter with frontmatter', () => {
  const build = async (frontmatter: string, agent = {}) => {
    const project = repo({
      'squad.config.ts': config(teamOf({ charter: './api.md', ...agent })),
      'api.md': `\uFEFF---\r\n${frontmatter}\r\n---\r\n\r\nOwn the API.\r\n`,
    })
    const { warnings } = await project.json('build')
    return { file: project.read('.github/agents/api.agent.md'), warnings: warnings.map(({ message }) => message) }
  }

  test.each(['tools: [read, search]', 'name: api\r\ntools: read, search'])('keeps its limit: %j', async frontmatter => {
    const { file, warnings } = await build(frontmatter)
    expect(file).toContain('tools:\n  - "read"\n  - "search"\n')
    expect([file.match(/^---|^tools|Own the API/gm), warnings]).toEqual([['---', 'tools', '---', 'Own the API'], []])
  })

  test.each([
    ['tools: [read]', { tools: ['edit'] }, 'do not hold'],
    ['tools: [read', {}, 'no limit on tools in it holds'],
    ['tools: [editFiles]', {}, 'not every client knows: editFiles'],
    ['disallowedTools: Bash\r\nmodel: sonnet', {}, 'no effect: disallowedTools, model'],
  ])('says what does not hold of %j', async (frontmatter, agent, message) => {
    expect((await build(frontmatter, agent)).warnings).toEqual([expect.stringContaining(message)])
  })
})

describe("the repository's own skills", () => {
  test.each([
    ['.github/skills/release', 'release'],
    ['.agents/skills/ops/cutting', 'release'],
    ['.claude/skills/release', '.claude/skills/release'],
  ])('one in %s matches a task, and can be named as %s', async (place, reference) => {
    const project = await builtRepo(teamOf({}), { [`${place}/SKILL.md`]: skill('release') })
    expect((await project.json('route', 'Cut a release')).skills).toEqual(['release'])
    project.write('squad.config.ts', config(teamOf({ skills: [reference] })))
    expect((await project.squad('build')).code).toBe(0)
    expect(project.read('.github/agents/api.agent.md')).toContain(`\`${place}/SKILL.md\``)
    expect((await project.squad('context', 'api', 'Fix a typo')).stdout).toContain('The steps of release.')
    expect(project.read(`${place}/SKILL.md`)).toBe(skill('release'))
  })

  test('one that is linked into a second folder counts once, and a link out of the project not at all', async () => {
    const project = await builtRepo(teamOf({}), {
      '.agents/skills/release/SKILL.md': skill('release'),
      '.claude/a': '',
    })
    symlinkSync('../.agents/skills', project.path('.claude/skills'))
    symlinkSync(folder({ 'SKILL.md': skill('cut') }).root, project.path('.agents/skills/cut'))
    expect((await project.json('route', 'Cut a release')).skills).toEqual(['release'])
  })

  test('what build wrote for a skill that has left the config cannot be named', async () => {
    const project = await builtRepo(teamOf({}, { skills: { ship: { content: skill('ship') } } }))
    project.write('squad.config.ts', config(teamOf({ skills: ['ship'] })))
    expect((await project.squad('build')).stderr).toContain('there is no skill "ship"')
  })
})

describe('the files beside a SKILL.md', () => {
  const TEAM = teamOf({}, { skills: { pdf: { content: './skills/pdf/SKILL.md' } } })

  test('come too, to the byte and with their mode, and go when they go', async () => {
    const beside = { 'scripts/fill.py': 'print(1)\r\n', 'form ü.pdf': Buffer.from([0x25, 0, 0xff, 13, 10]) }
    const project = repo({
      'squad.config.ts': config(TEAM),
      'skills/pdf/SKILL.md': skill('pdf'),
      '.gitignore': '*.log\n',
    })
    for (const [path, content] of Object.entries(beside)) project.writeProgram(`skills/pdf/${path}`, content)
    const expected = { ...project.snapshot('skills/pdf'), 'SKILL.md': expect.stringContaining('The steps of pdf.') }
    for (const litter of ['last run.log', 'scripts/__pycache__/a.pyc']) project.write(`skills/pdf/${litter}`, 'x')
    await project.squad('build')
    for (const place of ['.github', '.squad']) expect(project.snapshot(`${place}/skills/pdf`)).toEqual(expected)
    expect(statSync(project.path('.github/skills/pdf/scripts/fill.py')).mode & 0o100).toBe(0o100)
    expect((await project.squad('build', '--check')).code).toBe(0)
    // 0.1.0 would refuse the manifest.
    expect(Object.keys(JSON.parse(project.read('.squad/manifest.json')).files).join()).not.toContain('fill.py')

    project.write('.github/skills/pdf/scripts/fill.py', ' print(1)\n')
    expect((await project.squad('build')).stderr).toContain('fill.py was edited')
    project.remove('.github/skills/pdf/scripts/fill.py')
    project.remove('skills/pdf/form ü.pdf')
    expect((await project.squad('build')).code).toBe(0)
    expect(project.list('.github/skills/pdf')).toEqual(['SKILL.md', 'scripts'])
  })

  test('are not the whole project, nor what a link leads to', async () => {
    const skills = { pdf: { content: './skills/pdf/SKILL.md' }, top: { content: './SKILL.md' } }
    const project = repo({
      'squad.config.ts': config(teamOf({}, { skills })),
      'SKILL.md': skill('top'),
      'skills/pdf/SKILL.md': skill('pdf'),
    })
    symlinkSync(folder({ key: 'x' }).path('key'), project.path('skills/pdf/key'))
    expect((await project.squad('build')).stderr).toContain('not copied: key')
    expect(Object.keys(project.snapshot('.github/skills')).sort()).toEqual(['pdf/SKILL.md', 'top/SKILL.md'])
  })
})

test('the config loads when the temporary folder takes no more bytes, and again when it does', async () => {
  const project = repo({ 'squad.config.ts': config(teamOf({})) })
  const options = { cwd: project.root, env: { TMPDIR: folder().root } }
  for (const limit of ['0', 'unlimited']) {
    const script = `ulimit -f ${limit}; exec '${process.execPath}' '${CLI}' cast`
    expect(await start('sh', ['-c', script], options).done).toMatchObject({ code: 0, stderr: '' })
  }
})
