// How column and CRFsuite files say that a label is unknown, or one of several. Only `partial` turns this on, for
// `?` and `Case=Nom|Number=Sing` are labels in some tag sets.

import { InputError, type Place } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { Choice } from '../../structures/types';

/** `\?`, `\|` and `\\` stand for those characters. */
export function readOpenLabel(cell: string, place: Place): Choice {
  if (cell === '?') return null;
  const members = [''];
  for (const [piece, escaped] of cell.matchAll(/\\([?|\\])|./gs)) {
    if (piece === '|') members.push('');
    else members[members.length - 1] += escaped ?? piece;
  }
  if (members.length === 1) return members[0];
  if (!members.includes('') && !/(^|[^\\]\|)\?(\||$)/.test(cell)) return members;
  throw new InputError(
    `${describe(cell)} is no list of labels such as A|B; write \\| and \\? for those characters in a label`,
    place,
  );
}
