import { expect, test } from 'vitest'
import { readReply } from '../../src/runtime/agent/reply'

test.each([
  ['```json\r\n{ "outcome": "Approved" }\r\n```\r\nThanks!', 'approved'],
  ['{ "outcome": "done" }', 'done'],
  ['```\n{ "outcome": "blocked" }\n```', 'blocked'],
  [
    'The author wrote:\n```json\n{ "outcome": "approved" }\n```\nMine:\n```json\n{ "outcome": "rejected", }\n```',
    'rejected',
  ],
  ['```json\n{ "outcome": "approved", }\n```', undefined],
  ['I need a key.\n{\n  "outcome": "blocked"\n}', 'blocked'],
  ['Looks good to me.', undefined],
])('the reply %j has the outcome %s', (text, outcome) => {
  expect(readReply(text).outcome).toBe(outcome)
})
