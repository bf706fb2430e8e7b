import type { ComponentChildren, VNode } from 'preact'
import type { Answer } from '../data'

// What a view is laid out with.

export type Tone = 'good' | 'warn' | 'bad' | 'busy' | 'plain'

interface Parent {
  children?: ComponentChildren
}

export function Heading({ title, about, children }: Parent & { title: string; about: ComponentChildren }): VNode {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        <div class="muted about">{about}</div>
      </div>
      {children}
    </div>
  )
}

export function Section({ title, count, children }: Parent & { title: string; count?: number }): VNode {
  return (
    <section>
      <h2>
        {title} {count ? <span class="count">{count.toLocaleString('en')}</span> : null}
      </h2>
      {children}
    </section>
  )
}

export function Loaded<Data>({
  answer,
  children,
}: {
  answer: Answer<Data>
  children(data: Data): ComponentChildren
}): VNode {
  const { data, error } = answer
  if (error) return <Notice tone="bad">{error}</Notice>
  return <>{data ? children(data) : <p class="muted">Loading…</p>}</>
}

export function Notice({ tone, children }: Parent & { tone: Tone }): VNode {
  return <div class={`notice ${tone}`}>{children}</div>
}

export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  )
}

export function Stat({
  label,
  value,
  note,
}: {
  label: string
  value: ComponentChildren
  note?: ComponentChildren
}): VNode {
  return (
    <div class="stat">
      <dt>{label}</dt>
      <dd>
        {value}
        {note && <small>{note}</small>}
      </dd>
    </div>
  )
}

export function Facts({ of }: { of: Record<string, ComponentChildren> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(of).map(
        ([label, value]) =>
          value && (
            <div>
              <dt>{label}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  )
}

/** In a narrow window, each row becomes a block, and each cell is labelled unless it `isPlain` what it holds. */
export function Table({
  columns,
  rows,
  isPlain,
}: {
  columns: string[]
  rows: ComponentChildren[][]
  isPlain?: boolean
}): VNode {
  return (
    <div class="card flush">
      <table>
        <thead>
          <tr>
            {columns.map(name => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(cells => (
            <tr>
              {cells.map((cell, index) => (
                <td data-label={isPlain ? undefined : columns[index]}>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  )
}
