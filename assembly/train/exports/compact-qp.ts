// Hands the host the pieces of the compact QP, an example at a time, once training is set up for min-max.

import { Parts } from '../../features/store/parts';
import { refuse } from '../../host';
import { answer, figures } from '../../io';
import { Row } from '../../numeric/simd';
import { Floats, Ints } from '../../numeric/vector';
import { examples } from '../../predict/predictor';
import { Polytope, TOO_MANY_ENTRIES } from '../../structures/polytope';
import { structure } from '../../structures/structure';

export { TOO_MANY_ENTRIES } from '../../structures/polytope';

/** A term takes some twenty characters, and the whole text must fit in one string. */
const MAX_TERMS = 10_000_000;

const polytope = new Polytope();
const truth = new Parts();
const losses = new Floats();
const siteOfQuad = new Ints();

export function isNonNegative(table: i32): bool {
  return examples.tables[table].isNonNegative;
}

/** Refuses a program that is too long, before any of it is written. */
export function checkProgramSize(): void {
  let terms: i64 = 0;
  for (let example = 0; example < examples.exampleCount; example++) {
    if (!open(example)) continue;
    terms += polytope.columns.length + polytope.variableCount;
    for (let i = 0; i < polytope.parts.length; i++) {
      const site = examples.site(siteOfQuad[polytope.parts[i] >> 2]);
      terms += site.rowCount + (site.firstDense < 0 ? 0 : examples.tables[site.table].denseWidth);
    }
    if (terms > MAX_TERMS) refuse(TOO_MANY_ENTRIES, -1, MAX_TERMS);
  }
}

/**
 * The result is the example's weight; its count of rows, and for each its bound, 1 if it is ≤, and a counted list
 * of (variable, coefficient); the first state of z*; then the score of z*, and that of each variable. A score is a loss and a counted list
 * of (table, row, state, value). It is empty if the example is not in the objective.
 */
export function describeExample(example: i32): void {
  figures.length = 0;
  if (open(example)) {
    figures.push(examples.exampleWeights[example]);
    listRows();
    listScores(example);
  }
  answer<f64>(figures);
}

/** Lists the example's polytope and the site of each quad of its parts, if it is in the objective. */
function open(example: i32): bool {
  if (examples.exampleWeights[example] == 0 || examples.partCount(example) == 0) return false;
  polytope.clear();
  structure.describe(example, polytope);
  siteOfQuad.length = 0;
  for (let site = examples.firstSite(example); site < examples.firstSite(example + 1); site++) {
    for (let left = examples.tables[examples.site(site).table].width; left > 0; left -= 4)
      siteOfQuad.push(site);
  }
  return true;
}

function listRows(): void {
  figures.push(polytope.rowCount);
  for (let row = 0; row < polytope.rowCount; row++) {
    figures.push(polytope.bounds[row]);
    figures.push(polytope.isInequality[row]);
    figures.push(polytope.rowStarts[row + 1] - polytope.rowStarts[row]);
    for (let i = polytope.rowStarts[row]; i < polytope.rowStarts[row + 1]; i++) {
      figures.push(polytope.columns[i]);
      figures.push(polytope.coefficients[i]);
    }
  }
}

function listScores(example: i32): void {
  structure.addLoss(example, losses.zeros(examples.partCount(example)), 1);
  structure.target(example, truth);
  figures.push(truth.count > 0 ? Parts.at(truth.data, 0).state : -1);
  const head = beginScore();
  for (let i = 0; i < truth.count; i++) {
    const part = Parts.at(truth.data, i);
    addPart(head, examples.site(part.site).offset + part.state, part.amount);
  }
  for (let variable = 0; variable < polytope.variableCount; variable++) {
    const head = beginScore();
    for (let i = polytope.partStarts[variable]; i < polytope.partStarts[variable + 1]; i++)
      addPart(head, polytope.parts[i], 1);
  }
}

function beginScore(): i32 {
  figures.padTo(figures.length + 2);
  return figures.length - 2;
}

function addPart(head: i32, part: i32, amount: f64): void {
  const site = siteOfQuad[part >> 2];
  const table = examples.open(site);
  const state = part - examples.site(site).offset;
  figures[head] += amount * Row.get(losses.data, part);
  for (let i = 0; i < examples.count; i++) {
    if (table.find(examples.row(i), state) < 0) continue;
    figures[head + 1] += 1;
    figures.push(examples.site(site).table);
    figures.push(examples.row(i));
    figures.push((state / table.stride) * table.columns + (state % table.stride));
    figures.push(amount * examples.value(i));
  }
}
