/**
 * A regular expression that is built on first use. An engine looks up each `\p{…}` of a literal as soon as it reads the
 * source, and those of src/text would take a fifth of a cold start.
 */
export function lazyPattern(source: string, flags = 'u'): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}
