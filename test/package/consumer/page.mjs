import * as formats from './node_modules/maxmargin/dist/formats/index.js';
import * as library from './node_modules/maxmargin/dist/index.js';
import * as inference from './node_modules/maxmargin/dist/inference/index.js';
import { runCases } from './scenario.mjs';

globalThis.results = runCases(library, formats, inference);
