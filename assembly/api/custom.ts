// The structure whose outputs only the host knows.

import { Custom } from '../structures/custom';
import { examples, packet, useStructure } from './state';

export let custom: Custom | null = null;

export function setCustom(): void {
  const structure = new Custom(examples, packet);
  custom = structure;
  useStructure(structure);
}

/** Reads attributes for the site added last. */
export function extendSite(): void {
  examples.readAttributes(examples.site(examples.siteCount - 1), packet);
}

/** Reads attributes, and returns their score. It may be called from within the host's `search`. */
export function scoreFeatures(): f64 {
  return changetype<Custom>(custom).score();
}
