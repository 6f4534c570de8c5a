/** The functions of assembly/api/multilabel.ts. */
export interface MultilabelCalls {
  findLabelTree(labels: number): void;
  setIndependentLabels(labels: number): void;
  setLinkedLabels(labels: number, edgeCount: number, isExact: boolean): void;
  addLabelAbsences(): void;
  shortlistIndependentLabels(size: number): void;
  relaxLinkedLabels(): void;
  linkedLabelsIntegralShare(): number;
}
