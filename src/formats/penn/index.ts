import { InputError, optionError } from '../../../bindings/errors';
import { describe, isRecord } from '../../base/values';
import type { GivenTree, Tree } from '../../structures/grammar/types';
import type { Example } from '../../structures/types';
import type { Emit, Entry, Format, FormatOptions, LineParser, Predictor, ReadOptions } from '../format';
import { type Prediction, question } from '../shared/answers';
import { examplesOf, writeEach } from '../shared/examples';
import { afterOpening, withPlaces } from '../shared/line-parser';
import { checkReadOptions } from '../shared/options';
import { type Bracketed, bracketedTrees, isSkipped, showTree, treeParser } from './brackets';
import { withoutFunctionTags } from './labels';

/** The options of `readPenn`. */
export interface PennOptions extends ReadOptions {
  /** Gives inputs of words without their tags, so that a model learns to predict those too. */
  readonly wordsOnly?: boolean;
}

/** The words of a tree, alone or with their tags. */
type Sentence = string[] | [word: string, tag: string][];

interface Leaf {
  readonly word: string;
  /** The label of its parent, if it is an only child. */
  readonly tag: string | undefined;
}

function leavesOf({ label, children }: Tree, leaves: Leaf[] = []): Leaf[] {
  for (const child of children) {
    if (typeof child !== 'string') leavesOf(child, leaves);
    else leaves.push({ word: child, tag: children.length === 1 ? label : undefined });
  }
  return leaves;
}

/** Whether the first tree of a file has a tag for each word. */
function startsTagged(text: string, options: ReadOptions): boolean {
  const [first] = bracketedTrees(text, options);
  return first !== undefined && leavesOf(first.tree).every(({ tag }) => tag !== undefined);
}

/** Takes function tags and indices off the labels, in place. Tags may hold a dash, and stay as they are. */
function stripLabels(tree: Tree, hasTags: boolean): Tree {
  const isTag = hasTags && tree.children.length === 1 && typeof tree.children[0] === 'string';
  if (!isTag) tree.label = withoutFunctionTags(tree.label);
  for (const child of tree.children) if (typeof child !== 'string') stripLabels(child, hasTags);
  return tree;
}

function withoutOuterBracket(tree: Tree): Tree {
  const [only, ...others] = tree.children;
  if (tree.label !== '') return tree;
  return others.length === 0 && typeof only !== 'string' ? only : { ...tree, label: 'TOP' };
}

function inputOf({ tree, wordLines }: Bracketed, withTags: boolean, remedy: string, file?: string): Sentence {
  const leaves = leavesOf(tree);
  if (!withTags) return leaves.map(({ word }) => word);
  return leaves.map(({ word, tag }, position): [string, string] => {
    if (tag !== undefined) return [word, tag];
    throw new InputError(`the word ${describe(word)} has no tag of its own, ${remedy}`, {
      file,
      line: wordLines[position],
    });
  });
}

const MODEL_READS_TAGS = 'and the model reads words with their tags';

function* read(text: string, options: FormatOptions): Generator<Entry<Example<Sentence, Tree>>> {
  const hasTags = startsTagged(text, options);
  const columns = options.layout?.usedColumns;
  const withTags = !options.wordsOnly && (columns === undefined ? hasTags : columns > 1);
  const remedy = hasTags
    ? 'as those of the first tree have; to read words without tags, set wordsOnly (--words-only)'
    : MODEL_READS_TAGS;
  for (const bracketed of bracketedTrees(text, options)) {
    const output = stripLabels(withoutOuterBracket(bracketed.tree), hasTags);
    const { line, wordLines } = bracketed;
    const input = inputOf(bracketed, withTags, remedy, options.file);
    yield { example: { input, output }, lineOf: (position = -1) => wordLines[position] ?? line };
  }
}

type EmitSentence = (sentence: Sentence, line: number, spellings?: readonly string[]) => void;

/** Unlike a sentence that opens with a remark in brackets. */
const TREE_START = /^\s*\(\s*([A-Z][^\s()]*\s*)?\(/;

function splitTag(token: string): [word: string, tag: string] {
  const slash = token.lastIndexOf('/', token.length - 2);
  if (slash > 0) return [token.slice(0, slash), token.slice(slash + 1)];
  throw new InputError(`the model reads words with their tags, as word/TAG, but found ${describe(token)}`);
}

/** For a file with a sentence on each line. */
function plainParser(withTags: boolean, { file }: ReadOptions, emit: EmitSentence): LineParser {
  function add(source: string, line: number): void {
    if (TREE_START.test(source))
      throw new InputError(
        'this is a tree, but the file opens with plain text; start a title or a comment with #',
      );
    const words = source.match(/\S+/g);
    if (words !== null) emit(withTags ? words.map(splitTag) : words, line);
  }
  return withPlaces(file, { add });
}

/** The first line that is no comment says whether a file holds trees or plain sentences. */
function answer({ columns = 1, marginals }: Predictor, options: FormatOptions, emit: Emit): LineParser {
  if (marginals) throw optionError('a penn file has no place for marginals; use --format jsonl');
  const { file } = options;
  const ask: EmitSentence = (input, line, spellings) => {
    const write = ({ output, note }: Prediction): string =>
      (note ? `# ${note}\n` : '') + showTree(output, spellings);
    emit(question(input, { file, lineOf: () => line }, write));
  };
  return afterOpening(
    (line) => !isSkipped(line),
    (opening) =>
      /^[ \t]*\(/m.test(opening)
        ? treeParser(options, (tree) =>
            ask(inputOf(tree, columns > 1, MODEL_READS_TAGS, file), tree.line, tree.spellings),
          )
        : plainParser(columns > 1, options, ask),
  );
}

export const penn: Format = {
  name: 'penn',
  extensions: ['.penn', '.mrg', '.prd', '.ptb', '.tree', '.trees'],
  defaultStructure: 'grammar',
  structures: ['grammar'],
  options: {
    wordsOnly: { type: 'boolean', help: 'read the words of trees without their tags, and predict those too' },
  },
  learnLayout(sources, { wordsOnly }) {
    const withTags = !wordsOnly && sources.some(({ text, file }) => startsTagged(text, { file }));
    return { format: 'penn', usedColumns: withTags ? 2 : 1 };
  },
  read,
  answer,
};

/**
 * The trees of a file of Penn brackets, as examples for `grammar()`, without function tags, indices, empty elements
 * and the unlabelled outer bracket. A token is `[word, tag]` if the first tree has a tag over each word, and
 * otherwise the word. They are parsed as they are pulled, and can be iterated more than once. Unbalanced brackets
 * throw an `InputError` with the line.
 */
export function readPenn(text: string, options: PennOptions = {}): Iterable<Example<Sentence, Tree>> {
  return examplesOf(text, checkReadOptions(options, penn.options), read);
}

/** Trees, or the outputs of examples, as Penn brackets, one on each line. A fallback's root is marked `-FALLBACK`. */
export function writePenn(trees: Iterable<GivenTree | { readonly output: GivenTree }>): string {
  if (typeof trees !== 'object' || trees === null || !(Symbol.iterator in trees))
    throw new InputError(`writePenn takes a list of trees, not ${describe(trees)}`);
  return writeEach<unknown>(trees, 'example', (item) =>
    showTree(isRecord(item) && 'output' in item ? item.output : item),
  );
}
