import { type Example, spans, tagger, tokenize, train } from 'maxmargin';
import { readJsonl } from 'maxmargin/formats';

const [address] = Deno.args;
if (address === undefined) {
  console.error('give an address, such as "26 Quarry Road, North Elmstead"');
  Deno.exit(2);
}

const file = 'addresses.jsonl';
const examples = readJsonl(await Deno.readTextFile(file), { file }) as Iterable<Example<string[], string[]>>;
const model = await train(tagger(), examples, { learner: 'crf' });
await Deno.writeFile('addresses.bin', model.save());

const tokens = tokenize(address);
const fields = spans(tokens, model.predict(tokens)).map(({ label, start, end }) => [
  label,
  address.slice(start, end),
]);
console.log(JSON.stringify(Object.fromEntries(fields)));
