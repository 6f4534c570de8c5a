import { extractor, train } from 'maxmargin';
import { readJsonl } from 'maxmargin/formats';

type Address = { input: string; output: { start: number; end: number; label: string }[] };

const file = 'addresses.jsonl';
const examples = readJsonl(await Deno.readTextFile(file), { file }) as Iterable<Address>;
const model = await train(extractor(), examples, { learner: 'crf' });
await Deno.writeFile('addresses.bin', model.save());
