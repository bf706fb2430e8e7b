/** In place of prose or a list: what the presets gave, and then this. */
export interface Append<Value> {
  /** What to add after the value that the presets gave, or else after the default. Required. */
  append: Value
}

/** A part of a config in which each prose and list value can also be `{ append }`. */
export type Appendable<Config> = {
  [Key in keyof Config]: Key extends 'rules' ? Rules<Config[Key]> : Inside<Config[Key]> | Addition<Config[Key]>
}

type Inside<Value> = Value extends string | number | boolean | undefined | RegExp | URL | readonly unknown[]
  ? Value
  : Value extends Iterable<infer Entry>
    ? Iterable<Appendable<Entry>>
    : Appendable<Value>

type Addition<Value> = [Extract<Value, URL | readonly unknown[]>] extends [never]
  ? never
  : Append<Exclude<Value, undefined | false>>

type Rules<Value> = Value extends readonly (infer Rule)[]
  ? readonly Appendable<Rule>[] | Append<readonly Appendable<Rule>[]>
  : Value
