import type { VNode } from 'preact';
import { showCount, showWhole } from '../../text/figures';
import type { Mistake } from '../review';
import type { Item } from '../views/types';
import type { Content } from './content';
import { Collapsed, clip, Name } from './parts';

const OPEN_MISTAKES = 5;

function LabelledItem({ text, index, label, mistake }: Item): VNode {
  return (
    <span class={mistake ? 'item wrong' : 'item'}>
      <span>
        {index !== undefined && <sup>{index}</sup>}
        <Name text={text} length={48} />
      </span>
      {label !== undefined && (
        <small>
          <Name text={label} />
        </small>
      )}
      {mistake && (
        <>
          <ins>
            <Name text={mistake[0]} />
          </ins>
          <del>
            <Name text={mistake[1]} />
          </del>
        </>
      )}
    </span>
  );
}

function Card({ file, line, verdict, input, items }: Mistake): VNode {
  return (
    <article>
      <header>
        <b>{verdict}</b>
        <span>
          <Name text={file} length={60} />, line {line}
        </span>
      </header>
      {input && <blockquote dir="auto">{clip(input, 600)}</blockquote>}
      <div class="items">
        {items.map((item) =>
          typeof item === 'string' ? <i class="gap">… {item} …</i> : <LabelledItem {...item} />,
        )}
      </div>
    </article>
  );
}

export function Mistakes({ review }: Content): VNode {
  const { worst, faulty, view } = review;
  if (worst.length === 0) return <p>There is no mistake in what was scored.</p>;
  const cards = worst.map((mistake) => <Card {...mistake} />);
  return (
    <>
      <p>
        {showWhole(faulty)} of {showCount(review.measures().examples, 'example')}{' '}
        {faulty === 1 ? 'has' : 'have'} a mistake. {view.ranking} Each mistake shows <ins>what is true</ins>{' '}
        above <del>what was predicted</del>.
      </p>
      {cards.slice(0, OPEN_MISTAKES)}
      {cards.length > OPEN_MISTAKES && (
        <Collapsed summary={`The next ${cards.length - OPEN_MISTAKES}`}>
          {cards.slice(OPEN_MISTAKES)}
        </Collapsed>
      )}
    </>
  );
}
