import { expect, test } from 'vitest'
import { build, compile, ConfigError, load, route } from '../dist/api.mjs'
import { config, repo } from './support/repo'

test('a tool can load, route, compile and build', async () => {
  const project = repo({ 'squad.config.ts': config(`{ extends: ['squadkit/presets/library'] }`) })
  const { squad } = await load({ cwd: project.root })
  expect(route(squad, { title: 'Update the README' }).agents).toEqual(['docs'])
  expect(await build({ cwd: project.root, check: true })).toMatchObject({ ok: false, written: false })
  expect(await build({ cwd: project.root })).toMatchObject({ ok: true, written: true })
  expect(project.read('.squad/team.md')).toBe(compile(squad).find(({ path }) => path === '.squad/team.md').content)

  project.write('squad.config.ts', config('{}'))
  await expect(load({ cwd: project.root })).rejects.toBeInstanceOf(ConfigError)
})
