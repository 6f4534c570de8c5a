import type { ComponentChildren, VNode } from 'preact';
import type { Weight } from '../../../analysis/weights/weights';
import { showCount } from '../../text/figures';
import { showSource, showState } from '../../text/inspection';
import type { Content } from './content';
import { Collapsed, Name, RowName, sized } from './parts';

const OPEN_LABELS = 6;
const MAX_LABELS = 120;
const MAX_PAIRS = 24;
const PAIRS_PER_LIST = 8;

const sizeOf = ({ weight }: Weight): number => Math.abs(weight);

const ownName = (weight: Weight): string =>
  showSource(weight) + (weight.subState === undefined ? '' : ` #${weight.subState}`);

function jointName(weight: Weight, joint = ''): string {
  const { previous, previousSubState, label, subState } = weight;
  if (previous === undefined) return label;
  const source = showSource(weight);
  return `${showState(previous, previousSubState)}${joint}${showState(label, subState)}${source && ` (${source})`}`;
}

interface ListProps {
  readonly weights: readonly Weight[];
  /** The size of a weight whose bar is full. */
  readonly full: number;
  readonly nameOf: (weight: Weight) => string;
  readonly children?: ComponentChildren;
}

function List({ weights, full, nameOf, children }: ListProps): VNode {
  return (
    <table class="weights">
      {children && <caption>{children}</caption>}
      {weights.map((weight) => (
        <tr>
          <RowName text={nameOf(weight)} length={80} />
          <td class={weight.weight < 0 ? 'bar against' : 'bar'} style={sized(sizeOf(weight) / full)}>
            {weight.weight.toPrecision(3)}
          </td>
        </tr>
      ))}
    </table>
  );
}

/** Each label's weights, which are largest first, with the label of the largest first. */
function byLabel(weights: readonly Weight[]): Weight[][] {
  const groups = new Map<string, Weight[]>();
  for (const weight of weights) groups.set(weight.label, [...(groups.get(weight.label) ?? []), weight]);
  return [...groups.values()].sort((a, b) => sizeOf(b[0]) - sizeOf(a[0]));
}

export function Weights({ inspection: { size, attributes, transitions }, review, search }: Content): VNode {
  const whose = search ? 'The model of the first fold' : 'The model';
  if (size.weights === null) {
    const vectors = showCount(size.supportVectors ?? 0, 'support vector');
    return <p>{`${whose} has a kernel, and so ${vectors} in place of weights on attributes.`}</p>;
  }
  if (size.weights === 0) return <p>{whose} has no weight that is not zero.</p>;
  const { heading, joint, includes } = review.view.jointWeights ?? {};
  const groups = byLabel(attributes.filter((weight) => !includes?.(weight)));
  const lists = groups.slice(0, MAX_LABELS).map((weights) => (
    <List weights={weights} full={sizeOf(groups[0][0])} nameOf={ownName}>
      <Name text={weights[0].label} />
    </List>
  ));
  const pairs = [...transitions, ...attributes.filter((weight) => includes?.(weight))]
    .sort((a, b) => sizeOf(b) - sizeOf(a))
    .slice(0, MAX_PAIRS);
  const pairLists = Array.from({ length: Math.ceil(pairs.length / PAIRS_PER_LIST) }, (_, list) => (
    <List
      weights={pairs.slice(list * PAIRS_PER_LIST, (list + 1) * PAIRS_PER_LIST)}
      full={sizeOf(pairs[0])}
      nameOf={(weight) => jointName(weight, joint)}
    />
  ));
  return (
    <>
      <p>
        {whose} has {showCount(size.weights, 'non-zero weight')}. Here are each label's largest, of either
        sign.
        {groups.length > MAX_LABELS && ` For all ${showCount(groups.length, 'label')}, use inspect.`}
      </p>
      <div class="lists">{lists.slice(0, OPEN_LABELS)}</div>
      {lists.length > OPEN_LABELS && (
        <Collapsed summary={showCount(lists.length - OPEN_LABELS, 'more label')}>
          <div class="lists">{lists.slice(OPEN_LABELS)}</div>
        </Collapsed>
      )}
      {pairs.length > 0 && (
        <>
          <h3>{heading}</h3>
          <div class="lists">{pairLists}</div>
        </>
      )}
    </>
  );
}
