import { expect, test } from 'vitest';
import { remedyFor } from '../../src/cli/slow-data';

test.each([
  ['graph', (features) => ({ nodes: [], edges: [[700, 800, features]] })],
  ['matching', (features) => ({ pairs: [[700, 800, features]] })],
])('in a %s, a large feature is blamed and a large id is not', (kind, inputWith) => {
  expect(remedyFor([{ input: inputWith({ size: 2 }) }], kind)).toBe('allow more passes or lower -C');
  expect(remedyFor([{ input: inputWith({ size: 90 }) }], kind)).toContain('"size" reaches 90');
});
