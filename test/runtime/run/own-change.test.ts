import { execSync } from 'node:child_process'
import { cpSync, rmSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { teamFor } from '../../support/agent'
import { config, folder, repo } from '../../support/repo'

// More or other cases: CASES=500 SEED=7 npx vitest run test/runtime/run/own-change.test.ts

/** Other people's commits. Each adds a file of its name, and signs a line of `shared.txt`. Runs start from `base`. */
const THEIRS = { older: 2, base: 8, newer: 14, side: 20 }

function history(scripts) {
  const lines = Array.from({ length: 30 }, (_, index) => `line ${index + 1}\n`).join('')
  const settings = {
    run: { agentCmd: ['sh', scripts.path('agent.sh')], verify: `sh ${scripts.path('verify.sh')}`, reviewer: 'lead' },
  }
  const project = repo({ 'shared.txt': lines, 'squad.config.ts': config(teamFor(undefined, settings)) })
  project.commit('First')
  for (const [name, line] of Object.entries(THEIRS)) {
    project.git('switch', '--quiet', '--create', name, ...(name === 'side' ? ['older'] : []))
    project.write(`${name}.txt`, name)
    project.edit('shared.txt', `line ${line}\n`, `by ${name}\n`)
    project.commit(name)
  }
  project.git('switch', '--quiet', 'base')
  project.git('branch', '--delete', '--force', 'main')
  return project
}

const one = fc.constantFrom
const both = (...parts) => fc.tuple(...parts).map(words => words.join(' '))
const target = one('older', 'newer', 'side', '$BASE', 'HEAD~1')
const edit = fc.oneof(
  fc.nat(3).map(number => `echo $WHO >> $WHO-${number}.txt`),
  one(9, 26).map(line => `sed "s/^line ${line}$/$WHO ${line}/" shared.txt > ../next && cat ../next > shared.txt`),
)
const operation = fc.oneof(
  edit,
  one('git add -A', 'git add -A && git commit -m own', 'git commit -a --amend -m own'),
  both(one('git checkout', 'git checkout --detach', 'git rebase', 'git rebase --autostash'), target),
  both(one('git merge --no-edit', 'git merge --no-edit --no-ff', 'git merge --no-commit --no-ff'), target),
  both(one('git reset --soft', 'git reset --mixed', 'git reset --hard'), target),
  one(
    'git checkout -b own-$$',
    'git stash -u',
    'git stash && git stash pop',
    'git checkout -- .',
    'git clean -fd',
    'git merge --abort',
  ),
  one(
    'git update-index --assume-unchanged shared.txt',
    'rm -rf .git',
    'rm -rf .git && git init && git add -A && git commit -m own',
  ),
)
const script = most =>
  fc.array(operation, { maxLength: most }).map(steps => `{\n:\n${steps.join('\n')}\n} >/dev/null 2>&1`)

const own = (text: string) => text.split('\n').filter(line => /:work\b/.test(line))

/** The run was refused on purpose, and its work is where the agent left it. */
function expectKept(worktree: string | undefined, reason: string, worked: string[]) {
  expect(reason).not.toMatch(/^git \S+ failed/)
  expect(own(worktree ? execSync(`grep -H '' *.txt`, { cwd: worktree, encoding: 'utf8' }) : '')).toEqual(worked)
}

test('whatever the agent, verify and the reviewer do with git, a run that is done holds just the work that they saw', async () => {
  const scripts = folder()
  const template = history(scripts)
  const base = template.git('rev-parse', 'HEAD')
  const tips = Object.keys(THEIRS).map(name => [name, template.git('rev-parse', name)])
  const record = (name: string) => `grep -H '' *.txt > ${scripts.path(name)}`
  const outcomes = []

  const property = fc.asyncProperty(script(6), edit, script(2), script(3), async (work, lastEdit, verify, review) => {
    // A file that verify resets and then writes anew cannot be told from one that it has formatted.
    fc.pre(!/git [^]*sed /.test(verify))
    const project = folder()
    cpSync(template.root, project.root, { recursive: true })
    rmSync(scripts.path('worked'), { force: true })
    scripts.write('verify.sh', `WHO=verify BASE=${base}\n${record('verified')}\n${verify}\nexit 0`)
    scripts.write(
      'agent.sh',
      `BASE=${base} WHO=$SQUAD_TASK
      if [ $WHO = review ]; then ${record('reviewed')}; ${review}; printf '\`\`\`json\\n{"outcome":"approved"}\\n\`\`\`'
      elif [ ! -f ${scripts.path('worked')} ]; then ${work}; ${lastEdit}; ${record('worked')}; fi`,
    )
    const { outcome, commit, worktree, reason } = await project.json('run', 'Do it')
    outcomes.push(outcome)
    const worked = own(scripts.read('worked'))
    if (outcome !== 'done') return expectKept(worktree, reason, worked)

    const files = project.git('grep', '', commit, '--', '*.txt').replaceAll(`${commit}:`, '')
    const ancestors = project.git('rev-list', commit)
    expect(project.git('rev-parse', `${commit}^`)).toBe(base)
    for (const [name, tip] of tips) {
      const isIn = ancestors.includes(tip)
      expect([name, files.includes(`${name}.txt:`), files.includes(`by ${name}`)]).toEqual([name, isIn, isIn])
    }
    expect(own(files)).toEqual(worked)
    expect(files).not.toMatch(/review|verify-|<<<<<<</)
    const sorted = (text: string) => text.trim().split('\n').sort()
    for (const gate of ['verified', 'reviewed']) expect(sorted(scripts.read(gate))).toEqual(sorted(files))
  })
  await fc.assert(property, { numRuns: Number(process.env.CASES ?? 10), endOnFailure: !process.env.CASES })
  expect(outcomes.filter(outcome => outcome === 'done').length).toBeGreaterThan(outcomes.length / 3)
}, 3_600_000)
