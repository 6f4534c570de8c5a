import { describe, expect, test } from 'vitest';
import { lowerCase, normalForm } from '../../src/text/normal-form';

describe('normalForm', () => {
  test.each([
    ['cafe\u0301', 'caf\xe9'],
    ['\u1112\u1161\u11ab', '\ud55c'],
    ['e\u200d\u0301', '\xe9'],
    ['\ufeff\u200ere\xadad\u200bing\u2069', 'reading'],
    ['\u2764\ufe0f', '\u2764'],
    ['\u845b\u{e0100}', '\u845b'],
    ['10\xa0000\u202fkm', '10 000 km'],
    ['o\ufb03ce e\u2011mail', 'office e-mail'],
    ['\ufefb', '\u0644\u0627'],
  ])('spells %j as %j', (given, expected) => expect(normalForm(given)).toBe(expected));

  test('keeps apart what looks different', () => {
    const scotland = '\u{1f3f4}\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}';
    for (const text of ['x²', '½', 'Ａ', 'a\tb\n', 'Éé', scotland]) expect(normalForm(text)).toBe(text);
  });
});

describe('lowerCase', () => {
  test.each([
    ['izmir', 'İzmir', 'İZMİR', 'İzmir'.toLowerCase()],
    ['isparta', 'ısparta', 'ISPARTA'],
    ['strasse', 'Straße', 'STRASSE', 'STRAẞE'],
    ['οδοσ', 'οδός', 'ΟΔΟΣ', 'ΟΔΌΣ'],
    ['été', 'Été', 'ÉTÉ'],
  ])('gives %s for each of its spellings', (expected, ...spellings) => {
    for (const spelling of spellings) expect(lowerCase(spelling)).toBe(expected);
  });

  test('is the same for each letter, its capital and its small letter', () => {
    const faults = [];
    for (let code = 0; code < 0x2000; code++) {
      const letter = normalForm(String.fromCodePoint(code));
      const forms = [letter, letter.toUpperCase(), letter.toLowerCase()].map(normalForm).map(lowerCase);
      if (new Set(forms).size > 1) faults.push(code.toString(16));
    }
    expect(faults).toEqual([]);
  });
});
