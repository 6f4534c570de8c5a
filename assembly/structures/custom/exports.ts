// The structure whose outputs only the host knows.

import { packet } from '../../io';
import { examples, predictor } from '../../predict/predictor';
import { useStructure } from '../structure';
import { Custom } from './custom';
import { CustomDecoder } from './decoder';

export function setCustom(): void {
  useStructure(new Custom(new CustomDecoder(examples, predictor.reader.scaler.scalesOf(0))));
}

/** Reads attributes for the site added last. */
export function extendSite(): void {
  predictor.reader.read(packet);
}

/** Reads attributes, and returns their score. It may be called from within the host's `search`. */
export function scoreFeatures(): f64 {
  return changetype<CustomDecoder>(predictor.decoder).score();
}
