import { createHash } from 'node:crypto';

/** Of the names, labels and amounts in a list of weights or contributions, in their order. */
export function digestOf(records: Iterable<Record<string, unknown>>): string {
  const rows = [...records].map(({ attribute, label, previous, position, weight, contribution }) => [
    [attribute, label, previous, position],
    Number(weight ?? contribution).toPrecision(6),
  ]);
  return `${rows.length} ${createHash('sha256').update(JSON.stringify(rows)).digest('hex').slice(0, 12)}`;
}
