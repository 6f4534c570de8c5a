/** The functions of assembly/api/text.ts and assembly/api/fit-text.ts. */
export interface TextCalls {
  loadIdf(byteCount: number, norm: number): void;
  addTexts(count: number): void;
  addTextsTo(example: number, count: number): void;

  beginTextFit(): void;
  markForRemoval(): void;
  removeMarked(): void;
  countNgrams(textCount: number): void;
  writeIdf(exampleCount: number): void;
  squaredNormOf(example: number): number;
}
