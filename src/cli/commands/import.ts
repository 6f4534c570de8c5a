import type { Command } from 'commander';
import { ModelError } from '../../../bindings/errors';
import { load } from '../../analysis/load';
import type { Model } from '../../analysis/types';
import { importCrfpp } from '../../formats/import/crfpp';
import { importCrfsuite } from '../../formats/import/crfsuite';
import { addEncodingFlag } from '../data/reading';
import { modelOutput, readModel } from '../files/model-files';
import { checkOutputs, writeOutput } from '../files/output-files';
import { decodeText } from '../files/read-files';
import { print } from '../terminal/terminal';
import { showCount } from '../text/figures';

interface Flags {
  readonly output: string;
  readonly encoding?: string;
}

const EXAMPLES = `
Examples:
  maxmargin import ner.crfsuite -o ner.bin
  maxmargin import model.txt --encoding euc-jp -o chunker.bin`;

function convert(bytes: Uint8Array, path: string, encoding = 'utf-8'): Model {
  const head = bytes.subarray(0, 64);
  const magic = String.fromCharCode(...head.subarray(0, 4));
  if (magic === 'lCRF') return importCrfsuite(bytes);
  if (magic === 'MXMG') return load(bytes);
  if (!/^\s*version:/.test(new TextDecoder(encoding).decode(head))) {
    throw new ModelError(
      "this is neither a CRFsuite model nor a CRF++ text model; CRF++'s crf_learn -t writes one, as MODEL.txt",
    );
  }
  return importCrfpp(decodeText(bytes, path, encoding, 'name its encoding with --encoding'));
}

async function run(path: string, { output, encoding }: Flags): Promise<void> {
  const file = modelOutput(output);
  checkOutputs([file], [path]);
  const model = await readModel(path, (bytes) => convert(bytes, path, encoding));
  await writeOutput(file, model.save());
  await print(`${output}: ${model.kind} with ${showCount(model.labels.length, 'label')}\n`);
}

export function addImport(program: Command): void {
  const command = program
    .command('import')
    .description('convert a model of CRFsuite, CRF++ or an earlier release')
    .argument(
      '<file>',
      'a CRFsuite model, a CRF++ text model or a maxmargin model, plain or .gz; - is standard input',
    )
    .requiredOption('-o, --output <model>', 'the model file to write')
    .addHelpText('after', EXAMPLES)
    .action(run);
  addEncodingFlag(command, 'a CRF++ model');
}
