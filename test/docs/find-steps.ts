/** A block of a page and what to do with it. `line` is that of its first line of text. */
export type Step = { page: string; line: number; text: string } & (
  | { kind: 'script' | 'shell' }
  | { kind: 'file'; name: string }
);

const BLOCK = /(?:<!-- test: (\S+) ?(.*?) -->\s*\n)?^( *)(`{3,})(\w*).*\n([\s\S]*?)^ *\4 *$/dgm;
const SCRIPT_LANGUAGES = ['js', 'ts', 'javascript', 'typescript'];

export function findSteps(markdown: string, page: string): Step[] {
  return Array.from(markdown.matchAll(BLOCK)).flatMap((match): Step[] => {
    const [, mark, argument, indent, , language, body] = match;
    const line = markdown.slice(0, match.indices[6][0]).split('\n').length;
    const block = { page, line, text: body.replace(new RegExp(`^${indent}`, 'gm'), '') };
    if (mark === undefined) return SCRIPT_LANGUAGES.includes(language) ? [{ ...block, kind: 'script' }] : [];
    if (mark === 'skip' && argument !== '') return [];
    if (mark === 'run' && language === 'sh') return [{ ...block, kind: 'shell' }];
    if (mark === 'file' && argument !== '') return [{ ...block, kind: 'file', name: argument }];
    throw new Error(`${page}:${line}: expected "skip WHY", "file NAME", or "run" before an sh block`);
  });
}
