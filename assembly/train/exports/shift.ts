// Changes single weights for as long as it takes to save them. The solver then goes on from its own.

import { WindowIndex } from '../../features/text/window-index';
import { packet } from '../../io';
import { Floats, Ints } from '../../numeric/vector';
import { examples, predictor } from '../../predict/predictor';

const slots = new Ints();
const original = new Floats();

/** Reads the name of an attribute of nodes. If that has an active weight for the label, adds to it. */
export function shiftWeight(label: i32, shift: f32): void {
  const table = examples.table(0);
  const length = packet.int();
  const id = WindowIndex.of(table.names, predictor.windowsOf(0)).find(packet.text(length), length);
  const slot = id < 0 ? -1 : table.find(table.firstNamedRow + id, label);
  if (slot < 0) return;
  slots.push(slot);
  original.push(examples.weights.active[slot]);
  examples.weights.active[slot] += shift;
}

export function undoShifts(): void {
  for (let i = 0; i < slots.length; i++) examples.weights.active[slots[i]] = original[i];
  slots.length = original.length = 0;
}
