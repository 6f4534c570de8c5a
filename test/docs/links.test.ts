import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';

const FENCED_BLOCK = /^ *(`{3,}).*\n[\s\S]*?^ *\1 *$/gm;
const CODE_SPAN = /`[^`\n]*`/g;
const TARGET = /\]\(([^)\s]+)[^)]*\)|^\[[^\]]+\]: +(\S+)|<(?:a|img) [^>]*?(?:href|src)="([^"]+)"/gm;

const read = (path: string) => readFileSync(path, 'utf8');
const proseOf = (markdown: string) => markdown.replace(FENCED_BLOCK, '');

/** The ids that GitHub gives to headings, and those written by hand. */
function anchorsOf(markdown: string) {
  const prose = proseOf(markdown);
  const anchors = new Set(Array.from(prose.matchAll(/<a id="([^"]+)"/g), ([, id]) => id));
  for (const [, heading] of prose.matchAll(/^#+ +(.+)/gm)) {
    const slug = heading
      .toLowerCase()
      .replace(/\]\([^)]*\)|[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-');
    let anchor = slug;
    for (let repeat = 1; anchors.has(anchor); repeat++) anchor = `${slug}-${repeat}`;
    anchors.add(anchor);
  }
  return anchors;
}

const relativeLinksOf = (markdown: string) =>
  Array.from(proseOf(markdown).replace(CODE_SPAN, '').matchAll(TARGET), (match) =>
    match.slice(1).join(''),
  ).filter((target) => !/^[a-z]+:/.test(target));

function deadLinksOf(page: string, markdown = read(page)) {
  return [...new Set(relativeLinksOf(markdown))].filter((link) => {
    const [file, anchor] = link.split('#');
    const path = join(dirname(page), decodeURI(file));
    if (!existsSync(path)) return true;
    return anchor !== undefined && !anchorsOf(file === '' ? markdown : read(path)).has(anchor);
  });
}

const pagesIn = (folder: string) =>
  readdirSync(folder)
    .filter((name) => name.endsWith('.md'))
    .map((name) => `${folder}/${name}`);
const examples = readdirSync('examples')
  .map((name) => `examples/${name}/README.md`)
  .filter(existsSync);

test.each(['README.md', ...pagesIn('docs'), ...pagesIn('docs/api'), ...examples])(
  'the links in %s resolve',
  (page) => {
    expect(deadLinksOf(page)).toEqual([]);
  },
);

test('the paths that the architecture names exist', () => {
  const spans = read('docs/architecture.md').matchAll(/`([\w.-]+\/[\w./-]*)`/g);
  const paths = Array.from(spans, ([, path]) => path);
  expect(paths).toContain('src/structures/kinds.ts');
  expect(paths.filter((path) => !existsSync(path))).toEqual([]);
});

test('dead links are told from live ones and from code', () => {
  const markdown = [
    '# The `n` best, or not?',
    '## Twice',
    '## Twice',
    '[a](#the-n-best-or-not) [b](#twice-1) [`c`](../README.md#maxmargin) [d](https://example.com) `[e](code)`',
    '```sh\n# Comment\n[f](fenced)\n```',
    '[g](absent.md) ![h](plots/absent.svg "title") [i](../README.md#absent) [j](#twice-2) [k](#comment)',
    '[l]: gone.md',
    '<img alt="" src="gone.png">',
  ].join('\n');
  expect(deadLinksOf('docs/page.md', markdown)).toEqual([
    'absent.md',
    'plots/absent.svg',
    '../README.md#absent',
    '#twice-2',
    '#comment',
    'gone.md',
    'gone.png',
  ]);
});
