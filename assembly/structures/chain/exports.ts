import { examples } from '../../predict/predictor';
import { LoneSite, structure, useStructure } from '../structure';
import { Chain } from './chain';
import { ChainDecoder } from './decoder';

export { prepareSpans, spanProbability } from './predict-exports';

export function setChain(labels: i32): void {
  useStructure(new Chain(new ChainDecoder(examples, labels, true)));
}

export function setMulticlass(labels: i32): void {
  useStructure(new Chain(new ChainDecoder(examples, labels, false)));
  structure.loneSite = LoneSite.OneState;
}
