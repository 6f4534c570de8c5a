// Finds the parts of a text that show, among characters that do not. Saved models rely on this.

import { lazyPattern } from '../base/lazy-pattern';
import { BEYOND_ASCII } from './normal-form';

/** A joiner between emoji changes what shows. */
const INVISIBLE = lazyPattern(
  String.raw`(?!(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\ufe0f?)\u200d\p{Extended_Pictographic})\p{DI}`,
  'gu',
);

/** Variation selectors and the tags of flags belong to the character before them. */
const SELECTORS = lazyPattern(String.raw`[\p{Variation_Selector}\u{e0020}-\u{e007f}]*`, 'uy');

const ANY_INVISIBLE = lazyPattern(String.raw`\p{DI}`);
const SHOWN = lazyPattern(String.raw`[^\p{White_Space}\p{DI}](?:.*[^\p{White_Space}\p{DI}])?`, 'su');

interface Range {
  start: number;
  end: number;
}

function afterSelectors(text: string, at: number): number {
  SELECTORS().lastIndex = at;
  SELECTORS().test(text);
  return SELECTORS().lastIndex;
}

/** What `split` finds in a text without its invisible characters, at offsets into the text as given. */
export function splitVisible<Piece extends Range & { text: string }>(
  text: string,
  split: (text: string) => Piece[],
): Piece[] {
  if (!BEYOND_ASCII.test(text) || !ANY_INVISIBLE().test(text)) return split(text);
  const marks = text.matchAll(INVISIBLE());
  let [mark, shift] = [marks.next().value, 0];
  const offsetOf = (visible: number): number => {
    for (; mark !== undefined && mark.index <= visible + shift; mark = marks.next().value)
      shift += mark[0].length;
    return visible + shift;
  };
  return split(text.replace(INVISIBLE(), '')).map((piece) => {
    const start = offsetOf(piece.start);
    const end = afterSelectors(text, offsetOf(piece.end - 1) + 1);
    return { ...piece, text: text.slice(start, end), start, end };
  });
}

/** A range from the first character in it that shows to the last. It is empty if none does. */
export function trimInvisible(text: string, { start, end }: Range): Range {
  const shown = SHOWN().exec(text.slice(start, end));
  if (shown === null) return { start, end: start };
  const first = start + shown.index;
  return { start: first, end: afterSelectors(text, first + shown[0].length) };
}
