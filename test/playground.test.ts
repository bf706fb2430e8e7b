import { expect, test } from 'vitest'
import { PACKAGE_ROOT, start } from './support/repo'

test('the playground builds its team, turns an issue into a pull request, holds a retrospective, and carries out a plan', async () => {
  const { code, stdout, output } = await start(process.execPath, ['playground/play.mjs'], { cwd: PACKAGE_ROOT }).done
  expect(code, output).toBe(0)
  expect(stdout).toMatch(
    /Built Ledger[^]*stand-ins[^]*verify: failed[^]*Pull request #2[^]*review by lead: approved[^]*\+ {2}return Math\.round\(net \* \(1[^]*# Retro[^]*The plan has 3 steps[^]*done: Team, add discounts/,
  )
})
