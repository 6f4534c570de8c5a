import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { version } from '../../../package.json';
import { executorError } from '../wire';

/** The URL of dist/thread.js. It goes by the package's name, which also leads there from a user's bundle. */
export function threadUrl(): string {
  let found = 'no maxmargin is installed beside this program';
  try {
    // In CommonJS, a bundler leaves the URL out, and jsdom makes it that of the page.
    const require = createRequire(import.meta.url?.startsWith('file:') ? import.meta.url : __filename);
    const manifest = require.resolve('maxmargin/package.json');
    const installed: string = require(manifest).version;
    if (installed === version) return pathToFileURL(`${manifest}/../dist/thread.js`).href;
    found = `the one that is installed is ${installed}`;
  } catch {
    // The message below says more than the resolver's.
  }
  throw executorError(
    `threads run files of maxmargin ${version}, and ${found}; if the program is bundled, ` +
      'mark maxmargin as external and deploy it in node_modules',
  );
}
