// The flag --report. The code that makes the page is in report/, and is loaded only when the flag is given.
import { type Command, InvalidArgumentError } from 'commander';
import type { Output } from '../files/output-files';

export interface ReportFlags {
  readonly report?: Output;
}

/** A browser opens the page by its extension. */
function parseReport(path: string): Output {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError('It must be a file name that ends in .html.');
  return { path, flag: '--report', kind: 'report' };
}

export function addReportFlag(command: Command): void {
  command.option(
    '--report <file.html>',
    'also write a web page with convergence, scores, mistakes and weights',
    parseReport,
  );
}
