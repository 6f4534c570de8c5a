// Results go to standard output as Markdown, and progress to standard error.
import { markdownTable } from 'markdown-table';

export function tell(progress: string): void {
  console.error(progress);
}

export function printParagraph(text: string): void {
  console.log(`${text}\n`);
}

/** The first row is the header. */
export function printTable(rows: string[][]): void {
  printParagraph(markdownTable(rows));
}

export const showSeconds = (seconds: number): string => `${seconds.toFixed(seconds < 10 ? 2 : 1)} s`;
export const showMegabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(bytes < 1e8 ? 2 : 0)} MB`;
export const showPoints = (fraction: number): string => (100 * fraction).toFixed(2);
export const showPercent = (fraction: number): string => `${showPoints(fraction)}%`;
export const showCount = (count: number): string => Math.round(count).toLocaleString('en-US');
export const showRatio = (ratio: number): string => `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;
