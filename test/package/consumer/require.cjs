const library = require('maxmargin');
const formats = require('maxmargin/formats');

import('./scenario.mjs').then(async ({ checkSharedErrors, runCases }) => {
  checkSharedErrors(library, formats);
  console.log(await runCases(library));
});
