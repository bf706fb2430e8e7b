import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { expect, onTestFinished, test, vi } from 'vitest'
import { listFolder } from '../src/io/files'
import { folder } from './support/repo'

// Taken for an empty /proc, this left the agents of a killed watcher running.
test('an entry that goes while its folder is listed does not hide the others', () => {
  const { root, path } = folder({ 'stays.txt': '' })
  const listing = vi.spyOn(fs, 'readdirSync').mockImplementationOnce(() => fs.lstatSync(path('gone')))
  syncBuiltinESMExports()
  onTestFinished(() => (listing.mockRestore(), syncBuiltinESMExports()))
  expect(listFolder(root).map(({ name }) => name)).toEqual(['stays.txt'])
  expect(listing).toHaveBeenCalledTimes(2)
  expect(listFolder(path('missing'))).toEqual([])
})
