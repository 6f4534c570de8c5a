// Links two lists of made-up people, and lists the closest calls for someone to review.
import { evaluate, matching, train } from 'maxmargin';
import { madeUpLinkage } from './made-up-records';

const known = madeUpLinkage(2000, 'scattered', 1);
const fresh = madeUpLinkage(5000, 'scattered', 2);

// To merge two people is worse than to leave one twice.
const model = await train(matching<number>(), [known], { costs: { missed: 1, spurious: 2 } });
const { precision, recall } = evaluate(model, [fresh]);
console.log(`Precision ${(100 * precision).toFixed(1)}%, recall ${(100 * recall).toFixed(1)}%\n`);

const queue = model
  .explain(fresh.input)
  .sort((a, b) => Math.abs(a.score) - Math.abs(b.score))
  .slice(0, 5);
for (const { left, right, score, chosen, contributions } of queue) {
  const reasons = contributions.map((each) => `${each.attribute ?? 'bias'} ${each.contribution.toFixed(2)}`);
  console.log(
    `${left} and ${right}: ${chosen ? 'linked' : 'apart'} at ${score.toFixed(3)} (${reasons.join(', ')})`,
  );
}

// A reviewer's verdicts go back in as constraints. Here the true pairs stand in for the reviewer.
const partners = new Map(fresh.output);
const reviewed = queue.map(({ left, right }) => [left, right]);
const allowed = reviewed.filter(([left, right]) => partners.get(left) === right);
const forbidden = reviewed.filter((pair) => !allowed.includes(pair));
const links = model.predict(fresh.input, { allowed, forbidden });
console.log(`\n${links.length} links, with ${allowed.length} confirmed and ${forbidden.length} ruled out`);
