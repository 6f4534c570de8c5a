// The structure whose outputs only the host knows.

import { Custom } from '../structures/custom/custom';
import { examples, packet, reader, useStructure } from './state';

export let custom: Custom | null = null;

export function setCustom(): void {
  const structure = new Custom(examples, reader.scaler.scalesOf(0), packet);
  custom = structure;
  useStructure(structure);
}

/** Reads attributes for the site added last. */
export function extendSite(): void {
  reader.read(packet);
}

/** Reads attributes, and returns their score. It may be called from within the host's `search`. */
export function scoreFeatures(): f64 {
  return changetype<Custom>(custom).score();
}
