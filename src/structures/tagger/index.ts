import { builtInTemplates } from '../../text/built-in-templates';
import { schemeOption } from '../../text/schemes/scheme';
import { parseTemplates, templatesOption } from '../../text/templates';
import type { Definition } from '../contract';
import { labelsOption } from '../shared/labels/labels';
import { sequenceEvaluator } from '../shared/labels/measures';
import { sequenceTables } from '../shared/sequence/sequence';
import { TokenEncoder } from '../shared/sequence/tokens';
import { createStructure } from '../structure';
import type { SequenceOptions, SequenceTask, Structure, Token } from '../types';
import { isHyphenOrApostrophe, TaggerCodec } from './codec';
import { checkDetails } from './details';

/** The options of `tagger()`. */
export interface TaggerOptions<Label extends string = string> extends SequenceOptions<Label> {
  /**
   * CRF++ template text, with `%lower[r,c]`, `%shape[r,c]`, `%prefix[r,c,n]` and `%suffix[r,c,n]` added.
   * The default is a built-in set that knows no language.
   */
  readonly templates?: string;
}

/** The types that go with `tagger()`, as in `Model<Tagger>`. */
export interface Tagger<Label extends string = string> extends SequenceTask<Token, Label> {
  kind: 'tagger';
  methods: SequenceTask<Token, Label>['methods'] & {
    /** How many columns each token must have. A model from CRF++ passes over any further ones. */
    readonly columns: number;
  };
}

export const taggerDefinition: Definition = {
  kind: 'tagger',
  options: {
    labels: labelsOption,
    scheme: schemeOption,
    templates: templatesOption,
  },
  tables: sequenceTables,
  latent: ['partial', 'hiddenStates'],
  checkDetails,
  createCodec(core, options, schema) {
    const templates = options.templates as string | undefined;
    const encoder = new TokenEncoder(core, templates, schema, builtInTemplates);
    // A user's templates are trained as they are written, as CRF++ would.
    const fits = templates === undefined;
    const rules = { fitsCase: fits, fitsPunctuation: fits, joins: isHyphenOrApostrophe };
    return new TaggerCodec(core, options, schema, encoder, rules);
  },
  createEvaluator: (schema) => sequenceEvaluator(schema.labels),
};

/** A label for each token, from features that templates make of the tokens around it. */
export function tagger<const Label extends string = string>(
  options: TaggerOptions<Label> = {},
): Structure<Tagger<Label>> {
  const structure = createStructure<Tagger<Label>>(taggerDefinition, options);
  if (options.templates !== undefined) parseTemplates(options.templates);
  return structure;
}
