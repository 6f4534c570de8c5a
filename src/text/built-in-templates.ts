/** Column 0 is the text. Nothing here knows a language. */
const TEXT = `
U:bias
Uw:%x[0,0]
Ul-2:%lower[-2,0]
Ul-1:%lower[-1,0]
Ul:%lower[0,0]
Ul+1:%lower[1,0]
Ul+2:%lower[2,0]
Ull-1:%lower[-1,0]/%lower[0,0]
Ull+1:%lower[0,0]/%lower[1,0]
Us-2:%shape[-2,0]
Us-1:%shape[-1,0]
Us:%shape[0,0]
Us+1:%shape[1,0]
Us+2:%shape[2,0]
Uss-1:%shape[-1,0]/%shape[0,0]
Uss+1:%shape[0,0]/%shape[1,0]
Up1:%prefix[0,0,1]
Up2:%prefix[0,0,2]
Up3:%prefix[0,0,3]
Up4:%prefix[0,0,4]
Ux1:%suffix[0,0,1]
Ux2:%suffix[0,0,2]
Ux3:%suffix[0,0,3]
Ux4:%suffix[0,0,4]
Ux2-1:%suffix[-1,0,2]
Ux2+1:%suffix[1,0,2]`;

/** The windows over each further column, such as a part of speech. */
const WINDOWS = [[-2], [-1], [0], [1], [2], [-2, -1], [-1, 0], [0, 1], [1, 2], [-1, 0, 1]];

/** Templates over every column but the first. */
export function columnTemplates(columns: number): string[] {
  const lines: string[] = [];
  for (let column = 1; column < columns; column++) {
    for (const window of WINDOWS)
      lines.push(`Uc${column}[${window}]:${window.map((offset) => `%x[${offset},${column}]`).join('/')}`);
  }
  return lines;
}

/** The templates of a tagger that is given none. A model saves their text, so they may change. */
export const builtInTemplates = (columns: number): string =>
  [TEXT.trim(), ...columnTemplates(columns), 'B'].join('\n');

/** The templates of an extractor that is given none. Its tokens are short, and column 1 is the gap before each. */
export const extractorTemplates = `${TEXT.trim()}
Ul-3:%lower[-3,0]
Ul+3:%lower[3,0]
Ug:%x[0,1]/%x[1,1]
Ugs:%x[0,1]/%shape[0,0]/%x[1,1]
B`;
