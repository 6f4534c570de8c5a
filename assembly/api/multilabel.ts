// Sets of labels. All but the first three functions need the structure that their name implies to be the one in use.

import { chowLiu } from '../structures/multilabel/chow-liu';
import { IndependentLabels } from '../structures/multilabel/independent';
import { LabelSets } from '../structures/multilabel/label-sets';
import { LinkedLabels } from '../structures/multilabel/linked';
import { answer, examples, integers, packet, structure, useStructure } from './state';

/** Reads a counted list of labels for each example. The result is the two ends of each edge of their tree. */
export function findLabelTree(labels: i32): void {
  chowLiu(packet, examples.exampleWeights, labels, integers);
  answer<i32>(integers);
}

export function setIndependentLabels(labels: i32): void {
  useStructure(new IndependentLabels(examples, labels));
}

/** Reads the two ends of each edge. */
export function setLinkedLabels(labels: i32, edgeCount: i32, isExact: bool): void {
  useStructure(new LinkedLabels(examples, labels, packet.take(2 * edgeCount), edgeCount, isExact));
}

export function addLabelAbsences(): void {
  changetype<LabelSets>(structure).addAbsences();
}

export function shortlistIndependentLabels(size: i32): void {
  changetype<IndependentLabels>(structure).shortlist(size);
}

export function relaxLinkedLabels(): void {
  changetype<LinkedLabels>(structure).relax();
}

export function linkedLabelsIntegralShare(): f64 {
  return changetype<LinkedLabels>(structure).integralShare();
}
