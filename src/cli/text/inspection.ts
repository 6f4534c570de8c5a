import { TrainedModel } from '../../analysis/model';
import type { Model } from '../../analysis/types';
import type { Weight } from '../../analysis/weights/weights';
import { showCount, showGap } from './figures';
import { align, showText } from './text-table';

/** What `inspect --json` prints. */
export interface Inspection extends Pick<Model, 'kind' | 'labels' | 'options' | 'report'> {
  /** A kernel model has support vectors, and no weights on attributes. */
  readonly size: {
    readonly bytes: number;
    readonly weights: number | null;
    readonly supportVectors: number | null;
  };
  /** The largest in absolute value, largest first. */
  readonly transitions: readonly Weight[];
  /** For each label in turn, its largest in absolute value, largest first. */
  readonly attributes: readonly Weight[];
}

/** Cuts `list` to its `top` largest, at the end and whenever it has grown to twice that. */
function keepLargest(list: Weight[], top: number, isFinal = false): Weight[] {
  if (isFinal || list.length > 2 * top) {
    list.sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight)).splice(top);
  }
  return list;
}

/** One pass over the weights, where asking for each label's largest would take one for each label. */
export function inspect(model: Model, top: number): Inspection {
  const { kind, labels, options, report } = model;
  const { schema, supportVectors = null } = TrainedModel.headerOf(model);
  const transitions: Weight[] = [];
  // An extractor's weights are those of its tags, and not of its spans' labels.
  const byLabel = new Map(schema.labels.map((label): [string, Weight[]] => [label, []]));
  let weights = 0;
  for (const weight of supportVectors === null ? model.weights() : []) {
    // A tree's arcs, and a grammar's rules, have states that are no labels.
    if (weight.previous === undefined && !byLabel.has(weight.label)) byLabel.set(weight.label, []);
    const list = weight.previous === undefined ? (byLabel.get(weight.label) as Weight[]) : transitions;
    list.push(weight);
    keepLargest(list, list === transitions ? top * byLabel.size : top);
    weights++;
  }
  return {
    ...{ kind, labels, options, report },
    size: { bytes: model.save().length, weights: supportVectors === null ? weights : null, supportVectors },
    transitions: keepLargest(transitions, top * byLabel.size, true),
    attributes: [...byLabel.values()].flatMap((list) => keepLargest(list, top, true)),
  };
}

export function showSource({ attribute, component, previous, role }: Weight): string {
  if (role !== undefined) return `${role} ${showSource({ attribute, component, label: '', weight: 0 })}`;
  if (attribute === null) return previous === undefined ? '(bias)' : '';
  return component === undefined ? showText(attribute) : `${attribute && showText(attribute)}[${component}]`;
}

export const showState = (label: string, subState?: number): string =>
  showText(label) + (subState === undefined ? '' : ` #${subState}`);

function showOption([name, value]: [string, unknown]): string[][] {
  const lines = typeof value === 'string' ? value.trim().split(/\r?\n/) : [JSON.stringify(value)];
  return lines.map((line, index) => [index === 0 ? name : '', line && showText(line)]);
}

function showReport({ report }: Inspection): string {
  if (report === null) return 'imported, so there is no training report';
  const figures = [
    ...(report.primal === null ? [] : [`primal ${Number(report.primal.toPrecision(6))}`]),
    ...(report.dual === null ? [] : [`dual ${Number(report.dual.toPrecision(6))}`]),
    ...(report.gap === null ? [] : [`gap ${showGap(report.gap)}`]),
    ...(report.certificate === 'inner' ? ['in the last inner problem of one that is not convex'] : []),
  ];
  return [`${report.stop} after ${showCount(report.passes, 'pass', 'passes')}`, ...figures].join(', ');
}

export function showInspection(inspection: Inspection): string {
  const { kind, labels, options, size, transitions, attributes } = inspection;
  const parts =
    size.weights === null
      ? showCount(size.supportVectors ?? 0, 'support vector')
      : showCount(size.weights, 'non-zero weight');
  const table = (header: string[], weights: readonly Weight[]): string[] => {
    const rows = weights.map((weight) => [
      ...(weight.previous === undefined ? [] : [showState(weight.previous, weight.previousSubState)]),
      showState(weight.label, weight.subState),
      showSource(weight),
      weight.weight.toFixed(4),
    ]);
    return rows.length === 0 ? [] : [align([header, ...rows], header.length - 1)];
  };
  return [
    `${kind} with ${labels.length === 0 ? '' : `${showCount(labels.length, 'label')} and `}${parts}, in ${showCount(size.bytes, 'byte')}\n` +
      `${showReport(inspection)}\n`,
    align(Object.entries({ ...options, labels }).flatMap(showOption), 2),
    ...table(['from', 'to', transitions.some(showSource) ? 'attribute' : '', 'weight'], transitions),
    ...table(['label', 'attribute', 'weight'], attributes),
  ].join('\n');
}
