import * as v from 'valibot'

// Parts of what is stored and read back. A newer squadkit may have added keys, so these only check, and drop nothing.

export const storedNumber = v.pipe(v.number(), v.finite())

/** A `Date` throws when it is asked to show a time beyond its range. */
export const storedTime = v.pipe(
  v.number(),
  v.check(time => !Number.isNaN(new Date(time).getTime())),
)

export const maybeText = v.optional(v.string())

export const texts = v.array(v.string())

export const storedOwner = v.object({ id: v.string(), pid: storedNumber, machine: v.string() })

export const storedFile = v.object({ path: v.string(), content: v.string() })

export const storedCommit = v.pipe(v.string(), v.regex(/^[\da-f]{40,64}$/))
