import { packet } from '../../io';
import { examples, predictor } from '../../predict/predictor';
import { LabelSetDecoder } from './decoder';
import { IndependentDecoder } from './independent-decoder';
import { LinkedDecoder } from './linked-decoder';

export { LABEL_TABLE, PAIR_TABLE } from './decoder';

export function setIndependentLabels(labels: i32): void {
  predictor.decoder = new IndependentDecoder(examples, labels);
}

/** Reads the two ends of each edge. Returns false if they need the relaxation, which only the full core has. */
export function setLinkedLabels(labels: i32, edgeCount: i32, isExact: bool): bool {
  const decoder = new LinkedDecoder(examples, labels, packet.take(2 * edgeCount), edgeCount);
  predictor.decoder = decoder;
  return decoder.planExactly(isExact);
}

export function addLabelAbsences(): void {
  changetype<LabelSetDecoder>(predictor.decoder).addAbsences();
}
