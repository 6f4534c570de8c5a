import { load } from 'maxmargin/predict';

const model = load(await Bun.file('topics.bin').arrayBuffer(), 'multiclass');

for (const text of Bun.argv.slice(2)) console.log(`${model.predict(text)}: ${text}`);
