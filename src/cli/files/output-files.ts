// Every file that a command writes is checked and written here.

import fs, { type Stats } from 'node:fs';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { gunzipSync, gzipSync, constants as zlib } from 'node:zlib';
import { InputError, optionError } from '../../../bindings/errors';
import { uninterrupted } from '../terminal/signals';
import { causeOf } from '../terminal/terminal';
import { isGzipped, nameOf, STANDARD_INPUT } from './read-files';
import { probeFolderOf, replaceFile } from './replace-file';

/** How each kind of file starts. An output replaces only a file of its own kind. */
const SIGNATURES = {
  model: /^MXMG/,
  checkpoint: /^MXCP/,
  QP: /^(\\ \w+ \{"|Minimize\n objective:)/,
  report: /^<!doctype html>\n<html lang="en"><head>.*?content="default-src 'none'; style-src/,
} as const;

const HEAD_BYTES = 4096;
const STANDARD_OUTPUT = 1;

/** A file that a command writes. */
export interface Output {
  readonly path: string;
  readonly flag: string;
  readonly kind: keyof typeof SIGNATURES;
  /** Whether the command made the name up from that of another output. */
  readonly isDerived?: boolean;
}

const cannotWrite = ({ path, kind }: Output, error: unknown): InputError =>
  new InputError(`cannot write the ${kind}: ${causeOf(error)}`, { file: path });

/** `other` is a path, or the descriptor of an open file. */
function isSameFile({ dev, ino }: Stats, other: string | number): boolean {
  const file = other === STANDARD_INPUT ? 0 : other;
  try {
    const stats = typeof file === 'number' ? fs.fstatSync(file) : fs.statSync(file);
    return stats.dev === dev && stats.ino === ino;
  } catch {
    // Reading that file will say what is wrong with it.
    return false;
  }
}

/** The first bytes of a file, decompressed, with a character for each. */
function headOf(path: string): string {
  const buffer = Buffer.alloc(HEAD_BYTES);
  const file = fs.openSync(path, 'r');
  const head = buffer.subarray(0, fs.readSync(file, buffer));
  fs.closeSync(file);
  try {
    return gunzipSync(head, { finishFlush: zlib.Z_SYNC_FLUSH }).toString('latin1');
  } catch {
    return head.toString('latin1');
  }
}

function requireReplaceable(output: Output, stats: Stats, inputs: readonly string[]): void {
  const { path, flag, kind, isDerived } = output;
  if (stats.isDirectory()) throw new Error('it is a folder');
  if (!stats.isFile()) throw new Error('it is not a regular file');
  if (inputs.some((input) => isSameFile(stats, input)))
    throw new Error('it is also an input, which would be lost');
  if (isSameFile(stats, STANDARD_OUTPUT)) throw new Error('standard output goes to the same file');
  if ((stats.mode & 0o222) === 0) throw new Error('the file is read-only');
  fs.accessSync(path, fs.constants.W_OK);
  if (stats.size === 0 || SIGNATURES[kind].test(headOf(path))) return;
  const remedy = isDerived
    ? `an interrupted run writes there, so move it or give ${flag} another name`
    : `was the name after ${flag} left out? To replace the file, remove it first`;
  throw new Error(`the file is no maxmargin ${kind}, and would be lost; ${remedy}`);
}

/** Where a write would land, past any links, even one to a file that is not there yet. */
function destinationOf(path: string): string {
  if (/[\\/]$/.test(path)) throw new Error('the path names a folder');
  const given = dirname(path);
  if (!fs.statSync(given, { throwIfNoEntry: false })) throw new Error(`the folder ${given} does not exist`);
  const folder = fs.realpathSync.native(given);
  if (!fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return join(folder, basename(path));
  const target = fs.readlinkSync(path);
  // `join` would drop a `..` together with the link before it.
  return destinationOf(isAbsolute(target) ? target : folder + sep + target);
}

/** Throws the reason if a write would fail, or destroy something. */
function safeDestinationOf(output: Output, inputs: readonly string[]): string {
  const stats = fs.statSync(output.path, { throwIfNoEntry: false });
  if (stats) requireReplaceable(output, stats, inputs);
  return destinationOf(output.path);
}

/** Finds out before a long run that a result could not be saved, or would replace something else. */
export function checkOutputs(outputs: readonly (Output | undefined)[], inputs: readonly string[]): void {
  const taken = new Map<string, Output>();
  for (const output of outputs.filter((given) => given !== undefined)) {
    const { path, flag } = output;
    // In `-o --json`, the next flag is taken for the name.
    if (path === '' || path.startsWith('-')) throw optionError(`${flag} needs the name of a file`);
    let destination: string;
    try {
      destination = safeDestinationOf(output, inputs);
      probeFolderOf(destination);
    } catch (error) {
      throw cannotWrite(output, error);
    }
    const other = taken.get(destination);
    if (other)
      throw optionError(`${flag} needs the name of a file of its own; ${other.flag} writes ${other.path}`);
    taken.set(destination, output);
  }
}

/** Refuses `> input` and `>> input`, with which a command would spoil its data, or read its own answers without end. */
export function checkStandardOutput(inputs: readonly string[]): void {
  const stats = fs.fstatSync(STANDARD_OUTPUT);
  const input = stats.isFile() ? inputs.find((path) => isSameFile(stats, path)) : undefined;
  if (input === undefined) return;
  throw new InputError('standard output goes to this input; send it to another file', {
    file: nameOf(input),
  });
}

/** Replaces the file whole or not at all. What is there is checked again, for a run may take hours. */
export async function writeOutput(output: Output, content: Uint8Array | string): Promise<void> {
  const plain = typeof content === 'string' ? Buffer.from(content) : content;
  const bytes = isGzipped(output.path) ? gzipSync(plain) : plain;
  try {
    await uninterrupted(() => replaceFile(safeDestinationOf(output, []), bytes));
  } catch (error) {
    throw cannotWrite(output, error);
  }
}
