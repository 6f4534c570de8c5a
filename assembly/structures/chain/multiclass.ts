import { Store } from '../../features/store/store';
import { LoneSite } from '../structure';
import { Chain } from './chain';

/** One label for one node: a chain of length 1, which needs no table of transitions. */
export class Multiclass extends Chain {
  constructor(store: Store, labels: i32) {
    super(store, labels, false);
    this.loneSite = LoneSite.OneState;
  }
}
