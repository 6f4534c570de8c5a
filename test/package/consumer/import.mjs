import * as library from 'maxmargin';
import * as formats from 'maxmargin/formats';
import * as inference from 'maxmargin/inference';
import { runCases } from './scenario.mjs';

console.log(await runCases(library, formats, inference));
