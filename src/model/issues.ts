/** Ralph puts this on an issue that it hands to people. */
export const BLOCKED_LABEL = 'status:blocked'

export const ISSUE_BRANCH_PREFIX = 'squad/issue-'

/** As git has it, and never one that it would take for a flag. */
export function isBranchName(name: string): boolean {
  return !/^(?:-|HEAD$|@?$)|[\p{Cc} ~^:?*[\\]|\.\.|@\{|(?:^|\/)[./]|\.lock(?:\/|$)|[./]$/u.test(name)
}
