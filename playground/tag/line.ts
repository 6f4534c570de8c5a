import type { Span, TextToken } from 'maxmargin';

export const MAX_MEGABYTES = 1;
export const MAX_LINES = 2000;
export const MAX_LINE_LENGTH = 1000;
export const MAX_LABELS = 20;

export interface Line {
  readonly text: string;
  readonly tokens: readonly TextToken[];
  /** In the order of the text, each covering whole tokens. */
  spans: readonly Span[];
  /** Whose the spans are: the model's, the user's but not yet accepted, or the user's and trained on. */
  state: 'guessed' | 'draft' | 'labelled';
}

export const labelsOf = (lines: readonly Line[]): string[] => [
  ...new Set(lines.flatMap(({ spans }) => spans.map(({ label }) => label))),
];

const tokensWithin = (tokens: readonly TextToken[], start: number, end: number): readonly TextToken[] =>
  tokens.filter((token) => token.start >= start && token.end <= end);

/** The span that covers just the tokens between two offsets, if there are any. */
export function spanOver(tokens: readonly TextToken[], { start, end, label }: Span): Span[] {
  const covered = tokensWithin(tokens, start, end);
  return covered.length === 0
    ? []
    : [{ start: covered[0].start, end: covered[covered.length - 1].end, label }];
}

/** The spans once tokens `first` to `last` have this label, or none. Other spans keep what lies outside. */
export function relabelled(
  { tokens, spans }: Line,
  first: number,
  last: number,
  label: string | null,
): Span[] {
  const [start, end] = [tokens[first].start, tokens[last].end];
  return [
    ...spans.flatMap((span) => spanOver(tokens, { ...span, end: Math.min(span.end, start) })),
    ...(label === null ? [] : [{ start, end, label }]),
    ...spans.flatMap((span) => spanOver(tokens, { ...span, start: Math.max(span.start, end) })),
  ];
}

/** JSON Lines, which the playground reads back and the command line trains on. */
export const toJsonl = (lines: readonly Line[]): string =>
  lines.map(({ text, spans }) => `${JSON.stringify({ input: text, output: spans })}\n`).join('');
