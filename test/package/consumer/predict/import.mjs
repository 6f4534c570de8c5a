import { load } from 'maxmargin/predict';
import { answerAll } from './scenario.mjs';

console.log(answerAll(load));
