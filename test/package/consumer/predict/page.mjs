import { load } from '../node_modules/maxmargin/dist/predict/index.js';
import { answerAll } from './scenario.mjs';

globalThis.results = answerAll(load);
