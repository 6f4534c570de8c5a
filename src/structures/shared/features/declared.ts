// A file can say that a column holds categories, although its values look like numbers. Its rows carry that to training.

/** The property that lists those columns. It is not enumerable, so a row still shows only its cells. */
export const DECLARED = '\0categories';

export const declareCategories = <Row extends object>(row: Row, names: readonly string[]): Row =>
  names.length === 0 ? row : Object.defineProperty(row, DECLARED, { value: names });

export const declaredCategories = (input: unknown): readonly string[] | undefined =>
  (input as { [DECLARED]?: readonly string[] } | null | undefined)?.[DECLARED];

/** The input in a form whose declaration outlasts being copied or sent. */
export function withDeclaration<Input>(input: Input): Input {
  const names = declaredCategories(input);
  return names === undefined ? input : { ...input, [DECLARED]: names };
}
