import { expect, test } from 'vitest'
import { typeErrors } from '../support/editor'
import { folder } from '../support/repo'
import { REPOSITORIES } from './repositories'

test.each(REPOSITORIES)('the starter builds and type-checks for %s', async (_, files) => {
  const project = folder(files)
  expect(await project.json('init')).toMatchObject({ ok: true, warnings: [] })
  expect(typeErrors(project.read('squad.config.ts'))).toEqual([])
})
