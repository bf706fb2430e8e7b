/** Ralph puts this on an issue that it hands to people. */
export const BLOCKED_LABEL = 'status:blocked'

export const ISSUE_BRANCH_PREFIX = 'squad/issue-'
