import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { printAll } from '../../src/cli/terminal/terminal';
import { tagger, train } from '../../src/index';
import { workspace } from './run';

/** ESC, BEL, DEL, the one-character CSI and a right-to-left override. */
const CONTROLS = '\x1b\x07\x7f\x9b\u202e';
const SPELLED = '\\u001b\\u0007\\u007f\\u009b\\u202e';
const controlsIn = (text: string) => [...CONTROLS].filter((control) => text.includes(control));

describe('control characters', () => {
  const { write, run, succeed } = workspace();
  // Bidi marks may be dropped from a label, so it has the others.
  const label = `X${CONTROLS.slice(0, -1)}Y`;

  beforeAll(() => {
    write('a.txt', `a${CONTROLS} ${label}\nb OK\n\n`.repeat(4));
    write('a.csv', `p${CONTROLS}q,kind\n1,x\n2,y\n`);
    write('a.jsonl', `${CONTROLS}\n`);
    succeed('train a.txt -o a.bin');
  });

  test.each([
    'eval a.bin a.txt',
    'inspect a.bin',
    'inspect a.bin --json',
    'train a.csv --label-column absent -o b.bin',
    'train a.jsonl -o b.bin',
    `train a.txt -o b${CONTROLS}.bin`,
    `inspect a${CONTROLS}`,
    `inspect a.bin --a${CONTROLS}`,
    `a${CONTROLS}`,
  ])('are spelled out by %j', (line) => {
    const { stdout, stderr } = run(line);
    expect(stdout + stderr).toContain('\\u001b');
    expect(controlsIn(stdout + stderr)).toEqual([]);
  });

  test('keep their values in JSON, and their bytes in piped predictions', () => {
    expect(JSON.parse(succeed('inspect a.bin --json')).labels).toContain(label);
    expect(succeed('predict a.bin', `a${CONTROLS}\n`).split(/\s/).slice(0, 2)).toEqual([
      `a${CONTROLS}`,
      label,
    ]);
  });

  test("are spelled out in the library's errors", async () => {
    const failing = train(tagger(), [{ input: ['a'], output: ['X'] }], { [`a${CONTROLS}`]: 1 });
    await expect(failing).rejects.toThrow(SPELLED);
  });
});

describe('printAll', () => {
  afterEach(() => void vi.restoreAllMocks());

  function fakeTerminal(): string[] {
    const written: string[] = [];
    const write = (text: string, done: () => void) => {
      written.push(text);
      done();
    };
    vi.spyOn(process, 'stdout', 'get').mockReturnValue({ fd: 0, isTTY: true, write } as never);
    return written;
  }

  test('spells out controls on a terminal, but no tab or line end', async () => {
    const written = fakeTerminal();
    await printAll([`${CONTROLS}\ta\r\n`, 'b\rc\n']);
    expect(written).toEqual([`${SPELLED}\ta\r\nb\\u000dc\n`]);
  });

  test('prints what it has before its source fails', async () => {
    const written = fakeTerminal();
    function* pieces() {
      yield* ['a', 'b'];
      throw new Error('bad line');
    }
    await expect(printAll(pieces())).rejects.toThrow('bad line');
    expect(written).toEqual(['ab']);
  });
});
