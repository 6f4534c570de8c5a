// Plain data as bytes that every runtime reads alike: a line of JSON, then the contents of its typed arrays.
// The format of node:v8 differs between runtimes, and UTF-8 formats such as MessagePack lose lone surrogates.

import { InputError, LimitError } from '../../bindings/errors';
import { describe, isRecord } from '../base/values';

/** The name of a class and what to make one from, or `'JSON'` and a value that JSON keeps as it is. */
type Node = readonly [type: string, content?: unknown];
type Span = [start: number, end: number];

/** A longer array of numbers goes as a Float64Array, which is far quicker than its digits. */
const MAX_JSON_NUMBERS = 16;
const TYPED_ARRAY = /^((Float|Int|Uint|BigInt|BigUint)\d+|Uint8Clamped)Array$/;

const isVector = (list: readonly unknown[]): boolean =>
  list.length > MAX_JSON_NUMBERS && list.findIndex((item) => typeof item !== 'number') < 0;

function isJson(value: unknown): boolean {
  if (typeof value === 'string' || typeof value === 'boolean' || value === null) return true;
  if (typeof value === 'number') return Number.isFinite(value) && !Object.is(value, -0);
  if (Array.isArray(value)) return !isVector(value) && value.findIndex((item) => !isJson(item)) < 0;
  return isRecord(value) && !('toJSON' in value) && Object.values(value).every(isJson);
}

/** `join` gives the pieces as one. */
export function serialize(
  root: unknown,
  join: (pieces: Uint8Array[]) => Uint8Array = Buffer.concat,
): Uint8Array {
  const blocks: Uint8Array[] = [];
  let length = 0;

  function store({ buffer, byteOffset, byteLength }: ArrayBufferView): Span {
    blocks.push(new Uint8Array(buffer, byteOffset, byteLength));
    length += byteLength;
    return [length - byteLength, length];
  }

  function toNode(value: unknown): Node {
    if (isJson(value)) return ['JSON', value];
    const type = Object.prototype.toString.call(value).slice(8, -1);
    if (Array.isArray(value) && isVector(value)) return ['Vector', store(new Float64Array(value))];
    if (TYPED_ARRAY.test(type)) return [type, store(value as ArrayBufferView)];
    if (['Array', 'Set', 'Map'].includes(type)) return [type, Array.from(value as unknown[], toNode)];
    if (isRecord(value)) return [type, Object.entries(value).map(([key, item]) => [key, toNode(item)])];
    if (['Number', 'BigInt'].includes(type)) return [type, Object.is(value, -0) ? '-0' : String(value)];
    if (type === 'Date') return [type, String(Number(value))];
    if (value === undefined) return [type];
    throw new InputError(`only plain data can go to an executor, not ${describe(value)}`);
  }

  try {
    return join([Buffer.from(`${JSON.stringify(toNode(root))}\n`), ...blocks]);
  } catch (error) {
    if (error instanceof InputError) throw error;
    if (/call stack/i.test(String(error)))
      throw new InputError('only plain data can go to an executor, not an object that holds itself');
    if (/string length|too long|out of memory/i.test(String(error)))
      throw new LimitError('at most 500 MB of text goes to an executor in one piece; use less data');
    throw error;
  }
}

/** A `Uint8Array` arrives as a view of the bytes. */
export function deserialize<Value>({ buffer, byteOffset, length }: Uint8Array): Value {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const blocks = new Uint8Array(buffer, byteOffset, length).subarray(bytes.indexOf('\n') + 1);
  const load = (span: unknown): ArrayBuffer => blocks.slice(...(span as Span)).buffer;

  function fromNode([type, content]: Node): unknown {
    const items = (): unknown[] => (content as Node[]).map(fromNode);
    if (type === 'JSON') return content;
    if (type === 'Uint8Array') return blocks.subarray(...(content as Span));
    if (type === 'Vector') return Array.from(new Float64Array(load(content)));
    if (TYPED_ARRAY.test(type)) return new globalThis[type as 'Uint8Array'](load(content));
    if (type === 'Array') return items();
    if (type === 'Set') return new Set(items());
    if (type === 'Map') return new Map(items() as [unknown, unknown][]);
    if (type === 'Object')
      return Object.fromEntries((content as [string, Node][]).map(([key, node]) => [key, fromNode(node)]));
    if (type === 'Number') return Number(content);
    if (type === 'BigInt') return BigInt(content as string);
    return type === 'Date' ? new Date(Number(content)) : undefined;
  }

  return fromNode(JSON.parse(bytes.toString('utf8', 0, length - blocks.length))) as Value;
}
