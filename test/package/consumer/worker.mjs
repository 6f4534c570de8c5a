import * as library from 'maxmargin';
import * as formats from 'maxmargin/formats';
import * as inference from 'maxmargin/inference';
import { runCases } from './scenario.mjs';

// Once deployed, a worker's clock stands still while it computes. In a local workerd it runs.
performance.now = () => 0;

export default {
  async test() {
    console.log(await runCases(library, formats, inference));
  },
};
