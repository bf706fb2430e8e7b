/** One finding of `squad doctor`. */
export interface Check {
  name: string
  /** A warning limits what works. A fault means that the team does not work as its config says. */
  status: 'ok' | 'warning' | 'fault'
  message: string
  fix?: string
}
