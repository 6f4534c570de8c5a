// What tells one run's checkpoint from another's.

import { textEncode } from '@borewit/text-codec';
import crc32 from 'crc/calculators/crc32';
import { Core } from '../../../bindings/core';
import { InputError } from '../../../bindings/errors';
import type { Calls } from '../../../bindings/exports';
import { describe, isRecord } from '../../base/values';
import type { Options, Schema } from '../../structures/contract';
import { type CheckedStructure, withoutData } from '../../structures/structure';
import type { Settings } from '../options/options';
import { START_ANEW } from './file';

export interface Fingerprint {
  readonly structure: CheckedStructure;
  readonly options: Options;
  readonly data: readonly number[];
}

/** Sums up all that is sent to it, so the data count as the core sees them, whatever form they came in. */
export class DigestingCore extends Core {
  #isDigesting = true;

  override send(): Calls {
    const { length } = this.packet;
    const calls = super.send();
    if (this.#isDigesting) calls.digestPacket(length);
    return calls;
  }

  /** Call once, when training is set up. The options that only say when to stop are left out. */
  fingerprint(structure: CheckedStructure, schema: Schema, settings: Settings): Fingerprint {
    const { tolerance: _tolerance, maxPasses: _maxPasses, keepBest: _keepBest, ...options } = settings;
    this.#isDigesting = false;
    this.call.endDigest();
    const { sections = {}, ...rest } = schema;
    const parts = [textEncode(JSON.stringify(rest)), ...Object.values(sections)];
    const data = [...this.ints(), ...parts.map((part) => crc32(part))];
    return { structure: withoutData(structure), options, data };
  }
}

const canonical = (value: unknown): string | undefined =>
  JSON.stringify(value, (_, item) =>
    isRecord(item) ? Object.fromEntries(Object.entries(item).sort(([a], [b]) => (a < b ? -1 : 1))) : item,
  );

function differenceIn(saved: Options, own: Options): string | undefined {
  // Costs come first, for other defaults follow from them.
  const names = Object.keys({ costs: undefined, ...saved, ...own });
  const name = names.find((key) => canonical(saved[key]) !== canonical(own[key]));
  if (name === undefined) return undefined;
  const values = [saved[name], own[name]];
  if (values.some((value) => typeof value === 'object' || String(value).length > 40))
    return `it differs in ${name}`;
  const [then, now] = values.map((value) => (value === undefined ? 'none' : describe(value)));
  return `it has ${name}: ${then}, and this one has ${now}`;
}

export function requireSameRun(saved: Fingerprint, own: Fingerprint): void {
  const difference =
    differenceIn({ structure: saved.structure.kind }, { structure: own.structure.kind }) ??
    differenceIn(saved.structure.options, own.structure.options) ??
    differenceIn(saved.options, own.options) ??
    (String(saved.data) === String(own.data)
      ? undefined
      : 'it has other examples, or another order of them, or other lexicons or vectors, or another model to adapt');
  if (difference !== undefined)
    throw new InputError(`the checkpoint is of another run: ${difference}; ${START_ANEW}`);
}
