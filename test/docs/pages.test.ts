// Runs the examples of README.md and docs/*.md against the built package.
//
// - The `js` and `ts` blocks of a page run in order, as one module, in an empty folder where `maxmargin` is
//   installed. A block sees the names of the blocks above it, and may declare or import them again.
// - `expression; // => value` asserts deep equality. The value is a JavaScript expression on one line.
// - A comment on the line before a block changes what happens to it:
//     <!-- test: skip WHY -->     a `js` or `ts` block that cannot run in Node
//     <!-- test: run -->          an `sh` block that must succeed, with `maxmargin` on the PATH
//     <!-- test: file NAME -->    a block of any language, written to NAME for the blocks below
// - Other blocks are left alone.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { findSteps } from './find-steps';
import { runSteps } from './run-steps';

const pages = ['README.md', ...readdirSync('docs').map((name) => `docs/${name}`)]
  .filter((page) => page.endsWith('.md') && existsSync(page))
  .map((page) => ({ page, steps: findSteps(readFileSync(page, 'utf8'), page) }))
  .filter(({ steps }) => steps.length > 0);

test.each(pages)('the examples in $page run', ({ steps }) => {
  expect(runSteps(steps)).toEqual({ status: 0, errors: '' });
});

describe('the runner', () => {
  const block = (language: string, code: string, mark?: string) =>
    `${mark ? `<!-- test: ${mark} -->\n` : ''}\`\`\`${language}\n${code}\n\`\`\`\n`;
  const runPage = (...blocks: string[]) => runSteps(findSteps(blocks.join('\n'), 'page.md'));

  test('carries names and files from block to block', () => {
    const result = runPage(
      block('text', 'a X', 'file data.txt'),
      block('sh', 'npx maxmargin train data.txt -o a.bin\nmaxmargin eval a.bin data.txt', 'run'),
      block('ts', "import { readFileSync as read } from 'node:fs';\nconst name: string = 'b.bin';"),
      block('js', "import { load } from 'maxmargin';\nconst name = 'a.bin';"),
      block('js', "import { load } from 'maxmargin';\nload(read(name))\n  .predict(['a']); // => ['X']"),
      block('js', 'Deno.exit(1);', 'skip needs Deno'),
      block('sh', 'false'),
    );
    expect(result).toEqual({ status: 0, errors: '' });
  });

  test.each([
    ['a wrong value', block('js', '1;\n({ a: 1 }); // => { a: 2 }'), 'page.md:3'],
    ['a missing export', block('js', "import { absent } from 'maxmargin';"), 'absent'],
    ['a failing command', block('sh', 'false\ntrue', 'run'), 'Command failed'],
  ])('fails on %s', (_, page, message) => {
    expect(runPage(page)).toEqual({ status: 1, errors: expect.stringContaining(message) });
  });

  test('refuses what it would otherwise pass over in silence', () => {
    expect(() => runPage(block('js', 'const a = 1; // => 2'))).toThrow('must follow an expression');
    expect(() => runPage(block('sh', 'true', 'rnu'))).toThrow('page.md:3');
  });
});
