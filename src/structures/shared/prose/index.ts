// Raw text, for the structures that have one site for their input.

import type { Core } from '../../../../bindings/core';
import { normalForm } from '../../../text/normal-form';
import type { Options, Schema } from '../../contract';
import { TextFitter } from './text-fitter';
import { KnownText, type TextReader } from './text-reader';

export { type TextReader, textOption } from './text-reader';

export const createTextReader = (core: Core, options: Options, schema: Schema | null): TextReader =>
  schema === null
    ? new TextFitter(core, (options.text as string[] | undefined)?.map(normalForm))
    : new KnownText(core, schema);
