import { Rules } from '../../inference/chart/rules';
import { packet } from '../../io';
import { examples } from '../../predict/predictor';
import { useStructure } from '../structure';
import { GrammarDecoder } from './decoder';
import { Grammar } from './grammar';
import { GrammarSites } from './grammar-sites';

export { Refusal as GrammarRefusal } from './decoder';
export { RULE_TABLE, SPAN_TABLE, WORD_TABLE } from './grammar-sites';

const sites = new GrammarSites();

/** Reads the rules. */
export function setGrammar(firstWhole: i32): void {
  const rules = new Rules();
  rules.read(packet);
  useStructure(new Grammar(new GrammarDecoder(examples, rules, firstWhole)));
}

/** Reads what `GrammarSites.add` does. */
export function addSpanSites(length: i32): void {
  sites.add(examples, packet, length);
}
