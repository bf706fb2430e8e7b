import assert from 'node:assert/strict'
import test from 'node:test'
import { total } from '../src/invoice.mjs'

test('adds tax to the sum of the lines', () => {
  assert.equal(total([1000, 2000], 0.25), 3750)
})
