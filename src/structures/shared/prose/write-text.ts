// Saved models rely on how a text is spelled and split here.

import type { PacketWriter } from '../../../../bindings/packet';
import { lowerCase, normalForm } from '../../../text/normal-form';
import { forEachToken, isUnspacedAt } from '../../../text/tokenize';
import { WHOLE_INPUT } from './fields';

/** In UTF-16 units. A longer token is cut into several, so that no attribute's name grows with its text. */
const LONGEST_TOKEN = 64;

/** Writes the prefix of the field's attributes, the text, and a count of tokens: start, end, and whether unspaced. */
export function writeText(packet: PacketWriter, field: string, given: string): void {
  const text = lowerCase(normalForm(given));
  packet.text(field, field === WHOLE_INPUT ? '' : ':');
  packet.text(text);
  const countIndex = packet.int(0);
  forEachToken(text, 'words', (start, end) => {
    for (let first = start; first < end; first += LONGEST_TOKEN) {
      packet.int(first);
      packet.int(Math.min(end, first + LONGEST_TOKEN));
      packet.int(Number(isUnspacedAt(text, start)));
    }
  });
  packet.patch(countIndex, (packet.length - countIndex - 1) / 3);
}
