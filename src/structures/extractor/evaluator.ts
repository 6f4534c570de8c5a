import type { Span } from '../../text/schemes/scheme';
import { textFormOf } from '../../text/text-form';
import { splitText, type Tokenizer } from '../../text/tokenize';
import type { Evaluator, Schema } from '../contract';
import { share, Tally } from '../shared/labels/measures';
import type { SequenceEvaluation } from '../types';
import { checkSpans, tagsOfText } from './text-spans';

export function spanEvaluator(schema: Schema): Evaluator {
  const form = textFormOf(schema);
  const tally = new Tally();
  let [examples, rightExamples, tokenCount, rightTokens] = [0, 0, 0, 0];
  return {
    add(output: unknown, prediction: unknown, _allowed: unknown, input: unknown): void {
      const text = input as string;
      const [truth, guess] = [checkSpans(text, output, form), prediction as Span[]];
      const tokens = splitText(text, schema.resolved.tokenizer as Tokenizer, form);
      const guessedTags = tagsOfText(tokens, guess);
      const right = tagsOfText(tokens, truth).filter((tag, at) => tag === guessedTags[at]).length;
      examples++;
      tokenCount += tokens.length;
      rightTokens += right;
      if (right === tokens.length) rightExamples++;
      tally.addSpans(truth, guess);
    },
    result: (): SequenceEvaluation => ({
      examples,
      tokens: tokenCount,
      accuracy: share(rightTokens, tokenCount),
      sequenceAccuracy: share(rightExamples, examples),
      exactMatch: share(rightExamples, examples),

      unit: 'chunk',
      ...tally.result(),
    }),
  };
}
