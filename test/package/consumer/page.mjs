import * as library from './node_modules/maxmargin/dist/index.js';
import { runCases } from './scenario.mjs';

globalThis.results = runCases(library);
