import { InputError, optionError } from '../../../bindings/errors';
import { count, describe, isRecord } from '../../base/values';
import { saysNothing } from '../../structures/shared/labels/knowledge';
import type { Example } from '../../structures/types';

/** One split of cross-validation, as indices into the examples. */
export interface Fold {
  /** The examples to train on. */
  readonly train: readonly number[];
  /** The examples to score on. None may also be in `train`. */
  readonly test: readonly number[];
}

/** A Weyl sequence through MurmurHash3's finaliser. It uses only integers, so every runtime draws alike. */
function randomIntegers(seed: number): (below: number) => number {
  const mix = (word: number): number => {
    const a = Math.imul(word ^ (word >>> 16), 0x85ebca6b);
    const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
    return (b ^ (b >>> 16)) >>> 0;
  };
  let state = mix(seed ^ mix(seed / 2 ** 32));
  return (below) => {
    state = (state + 0x9e3779b9) | 0;
    return Math.floor((mix(state) / 2 ** 32) * below);
  };
}

/** The indices of each group. An example without one is a group by itself. */
function groupsOf(examples: readonly Example[]): number[][] {
  const groups = new Map<unknown, number[]>();
  for (const [example, { group }] of examples.entries()) {
    if (!(group === undefined || group === null || typeof group === 'string' || Number.isFinite(group))) {
      throw new InputError(`group must be a string or a number, not ${describe(group)}`, { example });
    }
    const members = groups.get(group);
    if (members) members.push(example);
    else groups.set(group ?? Symbol(), [example]);
  }
  return [...groups.values()];
}

/** Deals shuffled groups, largest first, each to the fold that has the fewest examples so far. */
function deal(examples: readonly Example[], foldCount: number, seed: number): Int32Array {
  const groups = groupsOf(examples);
  if (groups.length < foldCount) {
    const unit = groups.length < examples.length ? 'group' : 'example';
    const remedy =
      groups.length > 1
        ? 'ask for fewer folds'
        : `folds hold out whole ${unit}s, so split the data into several, such as one graph into subgraphs`;
    throw new InputError(`${count(groups.length, unit)} cannot fill ${foldCount} folds; ${remedy}`);
  }
  const draw = randomIntegers(seed);
  for (let i = groups.length - 1; i > 0; i--) {
    const j = draw(i + 1);
    [groups[i], groups[j]] = [groups[j], groups[i]];
  }
  const sizes = new Array<number>(foldCount).fill(0);
  const foldOf = new Int32Array(examples.length);
  for (const group of groups.sort((a, b) => b.length - a.length)) {
    const fold = sizes.reduce((least, size, other) => (size < sizes[least] ? other : least), 0);
    sizes[fold] += group.length;
    for (const example of group) foldOf[example] = fold;
  }
  return foldOf;
}

function checkIndices(list: unknown, name: string, size: number): number[] {
  const isList = Array.isArray(list) || ArrayBuffer.isView(list);
  const indices = isList ? Array.from(list as ArrayLike<number>) : [];
  if (indices.length === 0) throw optionError(`${name} must be a list of indices, not ${describe(list)}`);
  for (const index of indices) {
    if (Number.isInteger(index) && index >= 0 && index < size) continue;
    throw optionError(`${name} must hold whole numbers from 0 to ${size - 1}, not ${describe(index)}`);
  }
  return indices;
}

function checkFold(fold: unknown, name: string, size: number): Fold {
  if (!isRecord(fold)) throw optionError(`${name} must be { train, test }, not ${describe(fold)}`);
  const train = checkIndices(fold.train, `${name}.train`, size);
  const test = checkIndices(fold.test, `${name}.test`, size);
  const trained = new Set(train);
  const shared = test.find((index) => trained.has(index));
  if (shared !== undefined) throw optionError(`${name} has example ${shared} in both train and test`);
  return { train, test };
}

/** What can be told of the option `folds` before the examples are read. */
export function checkFoldsOption(folds: unknown): void {
  if (Array.isArray(folds) ? folds.length > 0 : Number.isInteger(folds) && (folds as number) >= 2) return;
  throw optionError(
    `folds must be a whole number of at least 2, or a list of { train, test }, not ${describe(folds)}`,
  );
}

/** The folds in turn. Drawn ones are listed only when reached, since leave-one-out has as many as examples. */
export function makeFolds(
  examples: readonly Example[],
  folds: number | readonly Fold[],
  seed: number,
  isPartial = false,
): Iterable<Fold> {
  if (typeof folds !== 'number') {
    return Array.from(folds, (fold, i) => checkFold(fold, `folds[${i}]`, examples.length));
  }
  // An unlabelled example is always trained on, unless its group is held out.
  const isUnlabelled = examples.map(({ output }) => isPartial && saysNothing(output));
  const labelled = examples.filter((_, index) => !isUnlabelled[index]);
  const dealt = deal(labelled, folds, seed);
  const foldOfGroup = new Map(labelled.map(({ group }, index) => [group ?? null, dealt[index]]));
  foldOfGroup.delete(null);
  let next = 0;
  const foldOf = examples.map(({ group }, index) =>
    isUnlabelled[index] ? foldOfGroup.get(group ?? null) : dealt[next++],
  );
  const indices = [...examples.keys()];
  return {
    *[Symbol.iterator](): Generator<Fold> {
      for (let fold = 0; fold < folds; fold++) {
        const isHeldOut = (index: number): boolean => foldOf[index] === fold;
        yield { train: indices.filter((index) => !isHeldOut(index)), test: indices.filter(isHeldOut) };
      }
    },
  };
}
