/** The functions of assembly/api/compact-qp.ts. */
export interface CompactQpCalls {
  isNonNegative(table: number): number;
  checkProgramSize(): void;
  describeExample(example: number): void;
}
