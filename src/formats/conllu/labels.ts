// CoNLL-U as the data of a tagger: FORM is the token, and one other column its label.

import { InputError, optionError } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { DataLayout, Emit, Entry, FormatOptions, LineParser, Source } from '../format';
import type { Prediction } from '../shared/answers';
import { linesOf } from '../shared/line-parser';
import { afterColumns, ConlluText, type EditWord, rule, UNSPECIFIED, type Word } from './text';

/** In these, `_` may be the value itself: an empty list, or the lemma of an underscore. */
const UNDERSCORE_IS_VALUE = ['lemma', 'feats', 'deps', 'misc'];

function labelName({ columns }: ConlluText, { labelColumn, inputColumns, layout }: FormatOptions): string {
  if (inputColumns !== undefined)
    throw optionError('inputColumns is for a dependencyTree; a tagger reads FORM');
  const given = labelColumn ?? layout?.labelColumn ?? 'upos';
  const known = columns.filter((name) => name !== 'id' && name !== 'form');
  if (known.includes(given.toLowerCase())) return given.toLowerCase();
  throw optionError(`labelColumn must be one of ${known.join(', ')}, not ${describe(given)}`);
}

export const learnLabelLayout = (sources: readonly Source[], options: FormatOptions): DataLayout => ({
  format: 'conllu',
  labelColumn: labelName(new ConlluText(sources[0]), options),
});

const cellsIn = (words: readonly Word[], column: number): string[] => words.map(({ cells }) => cells[column]);

export function* readLabels(text: string, options: FormatOptions): Generator<Entry> {
  const { file, partial } = options;
  const conllu = new ConlluText({ file, text });
  const name = labelName(conllu, options);
  const [form, column] = [conllu.indexOf('form'), conllu.indexOf(name)];
  const takesUnknown = partial && !UNDERSCORE_IS_VALUE.includes(name);
  const isUnlabelled = !takesUnknown && !conllu.isFilled(name);
  for (const { words } of conllu.sentences()) {
    if (words.length === 0) continue;
    if (isUnlabelled) {
      const reason = `the column ${name} is _ on every line; name one that has labels (--label-column)`;
      throw new InputError(reason, { file, line: words[0].line });
    }
    const line = words.find(({ cells }) => cells[column].trim() === '')?.line;
    if (line !== undefined) throw new InputError(`the column ${name} is empty`, { file, line });
    const output = cellsIn(words, column).map((label) =>
      takesUnknown && label === UNSPECIFIED ? null : label,
    );
    yield { example: { input: cellsIn(words, form), output }, lineOf: linesOf(words) };
  }
}

export function answerLabels(options: FormatOptions, emit: Emit): LineParser {
  return afterColumns(options.file, (conllu) => {
    const [form, column] = [conllu.indexOf('form'), conllu.indexOf(labelName(conllu, options))];
    function editor({ labels, marginals }: Prediction): EditWord {
      return (cells, i) => {
        cells[column] = labels[i];
        return marginals?.[i][labels[i]];
      };
    }
    return conllu.answer(emit, (words) => cellsIn(words, form), editor, rule);
  });
}
