import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const pagesIn = (folder: string) =>
  Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]));

const pages = pagesIn('docs/api');

test('all that is public has a doc comment, and docs/api/ is current', () => {
  const folder = mkdtempSync(join(tmpdir(), 'maxmargin-reference-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const { status, stdout, stderr } = spawnSync('node_modules/.bin/typedoc', ['--out', folder], {
    encoding: 'utf8',
  });
  expect({ status, complaints: stdout + stderr }).toEqual({ status: 0, complaints: '' });
  expect(pages, 'run: npm run api').toEqual(pagesIn(folder));
});

test('each link in docs/api/ leads to the heading that it names', () => {
  const links = Object.entries(pages).flatMap(([page, text]) =>
    Array.from(text.matchAll(/\[`?(\w+)`?\]\(([\w.]*)#([^)]+)\)/g), ([, name, file, id]) => ({
      name,
      id,
      file: file || page,
    })),
  );
  const headingAt = (file: string, id: string) =>
    new RegExp(`<a id="${id}"></a>\n\n### (.*)`).exec(pages[file])?.[1];
  expect(links.length).toBeGreaterThan(0);
  expect(
    links.filter(({ name, file, id }) => headingAt(file, id)?.replace(/\\|\(\)$/g, '') !== name),
  ).toEqual([]);
});
