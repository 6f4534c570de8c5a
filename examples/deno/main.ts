import { load } from 'maxmargin/predict';

const [address] = Deno.args;
if (address === undefined) {
  console.error('give an address, such as "26 Quarry Road, North Elmstead"');
  Deno.exit(2);
}

const model = load(await Deno.readFile('addresses.bin'), 'extractor');
const fields = model.predict(address).map(({ label, text }) => [label, text]);
console.log(JSON.stringify(Object.fromEntries(fields)));
