// An ARFF file written again with the model's predictions, row by row.

import { InputError } from '../../../bindings/errors';
import { describe } from '../../base/values';
import type { Emit, FormatOptions, LineParser, Predictor } from '../format';
import { type Prediction, question, showFigure } from '../shared/answers';
import { nameFinder } from '../shared/spellings';
import { type Cell, cellOf } from './cells';
import { type ArffLayout, layoutOf, truthOf } from './layout';
import { type Attribute, arffParser, type Header, type Row, writeRow } from './table';
import { inputReader, omitted } from './values';

/** A model of sets that was not trained from arff files still knows the names of its labels. */
function layoutFor({ labels }: Predictor, { indices }: Header): ArffLayout {
  const names = new Set(labels);
  const features = [...indices.keys()].filter((name) => !names.has(name));
  return { format: 'arff', multilabel: true, isSparse: false, labels, features };
}

/** The header's attributes, followed by those for the labels that it lacks. */
function withLabels({ attributes, indices }: Header, layout: ArffLayout, model: Predictor): Attribute[] {
  const values = new Set(layout.multilabel ? ['0', '1'] : model.labels);
  const find = nameFinder(indices);
  const lacking = layout.labels.filter((name) => find(name) === undefined);
  return [...attributes, ...lacking.map((name): Attribute => ({ name, line: 0, type: 'nominal', values }))];
}

/** How an attribute writes the prediction, or that its label applies or not. */
function predictedCell({ name, type, values }: Attribute, prediction: string | boolean): Cell {
  const value =
    typeof prediction === 'string'
      ? prediction
      : ([...values].find((each) => truthOf(each) === prediction) ?? String(Number(prediction)));
  if (type === 'nominal' ? values.has(value) : type === 'text' || Number.isFinite(Number(value)))
    return cellOf(value);
  throw new InputError(
    `the attribute ${describe(name)} cannot hold the prediction ${describe(value)}; declare it`,
  );
}

/** Writes a row with these labels in its label attributes. */
function rowFiller(
  attributes: readonly Attribute[],
  layout: ArffLayout,
): (row: Row, labels: readonly string[]) => string {
  const find = nameFinder(new Map(attributes.map(({ name }, index) => [name, index])));
  const targets = new Map(layout.labels.map((name) => [name, find(name) as number]));
  return (row, labels) => {
    const lost = layout.multilabel ? labels.find((label) => !targets.has(label)) : undefined;
    if (lost !== undefined)
      throw new InputError(`the label ${describe(lost)} is predicted, but is not among the label attributes`);
    const changes = Array.from(targets, ([name, index]): [number, Cell | undefined] => {
      const cell = predictedCell(attributes[index], layout.multilabel ? labels.includes(name) : labels[0]);
      return [index, row.indices && cell === omitted(attributes[index]) ? undefined : cell];
    });
    return writeRow(row, changes);
  };
}

export function answer(model: Predictor, options: FormatOptions, emit: Emit): LineParser {
  const { file, structure } = options;
  return arffParser(file, (header) => {
    const trained = options.layout ?? (structure === 'multilabel' ? layoutFor(model, header) : undefined);
    const layout = layoutOf(header, { ...options, layout: trained });
    const inputOf = inputReader(header, layout);
    const attributes = withLabels(header, layout, model);
    const fill = rowFiller(attributes, layout);
    const added = attributes
      .slice(header.attributes.length)
      .map(({ name, values }) => `@attribute ${cellOf(name)} {${Array.from(values, cellOf)}}`);
    emit(`${[...header.lines.slice(0, -1), ...added, header.lines.at(-1)].join('\n')}\n`);
    return (row, number, line) => {
      if (row === undefined) return emit(`${line}\n`);
      const write = ({ labels, note, marginals }: Prediction): string => {
        const probabilities = marginals
          ? model.labels.map((label) => `${cellOf(label)}:${showFigure(marginals[0][label])}`)
          : [];
        const notes = [...(note ? [note] : []), ...probabilities].join(' ');
        return `${[fill(row, labels), row.comment, notes && `% ${notes}`].filter(Boolean).join(' ')}\n`;
      };
      emit(question(inputOf(row), { file, lineOf: () => number }, write));
    };
  });
}
