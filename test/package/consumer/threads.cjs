const library = require('maxmargin');
const pool = require('maxmargin/threads');

import('./threads-scenario.mjs').then(async ({ checkThreads }) => {
  await checkThreads(library, pool);
  await checkThreads(await import('maxmargin'), pool);
  await checkThreads(library, await import('maxmargin/threads'));
});
