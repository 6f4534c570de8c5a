import { answer, integers, packet } from '../../io';
import { examples } from '../../predict/predictor';
import { structure, useStructure } from '../structure';
import { chowLiu } from './chow-liu';
import { IndependentLabels } from './independent';
import { IndependentDecoder } from './independent-decoder';
import { LinkedLabels } from './linked';
import { LinkedDecoder } from './linked-decoder';
import { RelaxedInference } from './relaxed-inference';

export { addLabelAbsences, LABEL_TABLE, PAIR_TABLE } from './predict-exports';

/** Reads a counted list of labels for each example. The result is the two ends of each edge of their tree. */
export function findLabelTree(labels: i32): void {
  chowLiu(packet, examples.exampleWeights, labels, integers);
  answer<i32>(integers);
}

export function setIndependentLabels(labels: i32): void {
  useStructure(new IndependentLabels(new IndependentDecoder(examples, labels)));
}

/** Reads the two ends of each edge. Edges with cycles are solved exactly if `isExact`, and otherwise relaxed. Returns true. */
export function setLinkedLabels(labels: i32, edgeCount: i32, isExact: bool): bool {
  const decoder = new LinkedDecoder(examples, labels, packet.take(2 * edgeCount), edgeCount);
  useStructure(new LinkedLabels(decoder));
  if (!decoder.planExactly(isExact)) relaxLinkedLabels();
  return true;
}

export function shortlistIndependentLabels(size: i32): void {
  changetype<IndependentLabels>(structure).shortlist(size);
}

export function relaxLinkedLabels(): void {
  changetype<LinkedDecoder>(structure.decoder).inference = new RelaxedInference();
}

export function linkedLabelsIntegralShare(): f64 {
  return changetype<LinkedLabels>(structure).integralShare();
}
