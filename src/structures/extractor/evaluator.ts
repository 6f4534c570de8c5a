import type { Span } from '../../text/schemes/scheme';
import { textFormOf } from '../../text/text-form';
import { splitText, type Tokenizer } from '../../text/tokenize';
import type { Evaluator, Schema } from '../contract';
import { SequenceTally } from '../shared/labels/measures';
import { checkSpans, tagsOfText } from './text-spans';

export function spanEvaluator(schema: Schema): Evaluator {
  const form = textFormOf(schema);
  const tally = new SequenceTally();
  return {
    add(output: unknown, prediction: unknown, _allowed: unknown, input: unknown): void {
      const text = input as string;
      const [truth, guess] = [checkSpans(text, output, form), prediction as Span[]];
      const tokens = splitText(text, schema.resolved.tokenizer as Tokenizer, form);
      const guessedTags = tagsOfText(tokens, guess);
      const right = tagsOfText(tokens, truth).filter((tag, at) => tag === guessedTags[at]).length;
      tally.addSequence(tokens.length, right);
      tally.addSpans(truth, guess);
    },
    result: () => tally.evaluation('chunk'),
  };
}
