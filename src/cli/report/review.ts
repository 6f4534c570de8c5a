import { TrainedModel } from '../../analysis/model';
import { type Respell, respeller } from '../../analysis/respell';
import type { Model } from '../../analysis/types';
import type { Entry } from '../../formats/format';
import { constraintsOf } from '../../formats/shared/examples';
import type { Evaluator, Schema } from '../../structures/contract';
import type { Tasks } from '../../structures/kinds';
import { Confusions } from './confusions';
import { viewOf } from './views/table';
import type { Excerpt, Measures, View } from './views/types';

const MAX_MISTAKES = 20;
const MAX_POINTS = 1000;
/** Its multiples spread evenly modulo 1, and unlike every n-th node fall into no step with the rows of a picture. */
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** An example and the name of its file. */
export type FileEntry = readonly [file: string, entry: Entry];

export interface Mistake extends Excerpt {
  readonly file: string;
  readonly line: number;
  readonly severity: number;
}

/** Gathers what a report says of some predictions, without keeping them. */
export class Review {
  readonly kind: keyof Tasks;
  readonly view: View;
  readonly schema: Schema;
  readonly confusions = new Confusions();
  /** Worst first, and of equals the earliest. */
  readonly worst: Mistake[] = [];
  /** How many examples have a mistake. */
  faulty = 0;
  /** An even sample of the `pointCount` real values. */
  points: { readonly x: number; readonly y: number; readonly draw: number }[] = [];
  pointCount = 0;
  #sampledShare = 1;
  readonly #respell: Respell;
  readonly #evaluator: Evaluator<Measures>;

  constructor(model: Model) {
    const header = TrainedModel.headerOf(model);
    const { structure, schema } = header;
    this.#respell = respeller(header);
    this.kind = structure.kind as keyof Tasks;
    this.view = viewOf(this.kind);
    this.schema = schema;
    this.#evaluator = structure.definition.createEvaluator(schema, structure.options);
  }

  /** As `evaluate` would give them. */
  measures(): Measures {
    return this.#evaluator.result();
  }

  predict(model: Model, located: FileEntry): void {
    const [, { example }] = located;
    this.add(model, located, model.predict(example.input, constraintsOf(example)));
  }

  add(model: Model, [file, { example, lineOf }]: FileEntry, predicted: unknown): void {
    const [output, prediction] = [example.output, predicted].map(this.#respell);
    const allowed = this.#respell(example.allowed);
    this.#evaluator.add(output, prediction, allowed, example.input);
    const outcome = { ...example, output, allowed, prediction, model, schema: this.schema };
    const { severity, pairs = [], points = [], excerpt } = this.view.compare(outcome);
    for (const pair of pairs) this.confusions.add(pair);
    for (const [x, y] of points) this.#sample(x, y);
    if (severity === undefined) return;
    this.faulty++;
    const rank = this.worst.findLastIndex((mistake) => mistake.severity >= severity) + 1;
    if (rank === MAX_MISTAKES) return;
    this.worst.splice(rank, 0, { ...excerpt(), file, line: lineOf(), severity });
    this.worst.splice(MAX_MISTAKES);
  }

  #sample(x: number, y: number): void {
    const draw = (this.pointCount++ * GOLDEN) % 1;
    if (draw >= this.#sampledShare || this.points.push({ x, y, draw }) <= MAX_POINTS) return;
    this.#sampledShare *= 0.75;
    this.points = this.points.filter((point) => point.draw < this.#sampledShare);
  }
}
