// The flag --report. The code that makes the page is in report/, and is loaded only when the flag is given.
import { type Command, InvalidArgumentError } from 'commander';
import { checkOutputs, type Output, writeOutput } from './output-files';

export interface ReportFlags {
  readonly report?: Output;
}

/** Without the extension, `--report a.txt b.txt` would replace a data file. */
function parseReport(path: string): Output {
  if (!/\.html?$/i.test(path)) throw new InvalidArgumentError('It must be a file name that ends in .html.');
  return { path, flag: '--report', what: 'the report' };
}

export function addReportFlag(command: Command): void {
  command.option(
    '--report <file.html>',
    'also write a web page with convergence, scores, mistakes and weights',
    parseReport,
  );
}

/** `kept` are the files of the run. They are checked again, for a link may lead to one that has just been made. */
export async function writeReport(report: Output, page: string, kept: readonly string[]): Promise<void> {
  checkOutputs([report], kept);
  await writeOutput(report, page);
}
