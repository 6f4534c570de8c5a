import { load } from 'maxmargin/predict';
import { answerAll } from './scenario.mjs';

export default { test: () => console.log(answerAll(load)) };
