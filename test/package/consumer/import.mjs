import * as library from 'maxmargin';
import * as formats from 'maxmargin/formats';
import { checkSharedErrors, runCases } from './scenario.mjs';

checkSharedErrors(library, formats);
console.log(await runCases(library));
