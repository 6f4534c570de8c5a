const library = require('maxmargin');
const formats = require('maxmargin/formats');
const inference = require('maxmargin/inference');

import('./scenario.mjs').then(async ({ runCases }) => {
  console.log(await runCases(library, formats, inference));
});
