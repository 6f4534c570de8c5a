// Chartist draws each chart here, as SVG, so that the page needs no script. It is given only numbers.
import { autoScaleAxis, lineChartConfig } from 'chartist';
import { renderToString, toScene } from 'chartist/server';
import type { VNode } from 'preact';

const SIZE = { width: 340, height: 230 };
const MAX_LINE_POINTS = 150;

export interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Series {
  /** Its class in the style sheet. */
  readonly look: 'first' | 'second' | 'guide' | 'dots';
  /** For the legend. */
  readonly name?: string;
  readonly points: readonly Point[];
}

interface ChartProps {
  readonly title: string;
  readonly series: readonly Series[];
  readonly xName: string;
  /** Whether x is a count. */
  readonly isWhole?: boolean;
  /** Leaves out any values of 0 or less. */
  readonly isLog?: boolean;
  /** Follows each number of the y axis. */
  readonly unit?: string;
}

/** Keeps the first and the last. */
function thin(points: readonly Point[]): readonly Point[] {
  const step = Math.ceil(points.length / MAX_LINE_POINTS);
  return points.filter((_, index) => index % step === 0 || index === points.length - 1);
}

function showTick(value: number): string {
  const size = Math.abs(value);
  const rounded = Number(value.toPrecision(6));
  return size >= 1e6 || (size > 0 && size < 1e-3) ? rounded.toExponential().replace('+', '') : `${rounded}`;
}

/** The power of ten by which to divide values, since Chartist rounds its ticks to a fixed number of decimals. */
function scaleOf(values: readonly number[]): number {
  const largest = Math.max(...values.map(Math.abs));
  return largest === 0 ? 1 : 10 ** Math.floor(Math.log10(largest));
}

function draw({ series, isWhole, isLog, unit = '' }: ChartProps): string {
  const all = series.flatMap(({ points }) => points);
  const xScale = isWhole ? 1 : scaleOf(all.map(({ x }) => x));
  const yScale = scaleOf(all.map(({ y }) => y));
  const place = ({ x, y }: Point): Point => ({
    x: Number((x / xScale).toFixed(4)),
    y: Number((isLog ? Math.log10(y) : y / yScale).toFixed(4)),
  });
  const data = series.map(({ look, points }, index) => ({
    name: `${index}`,
    className: look,
    data: points.map(place),
  }));
  const marks = series.map(({ look, points }) => ({
    showLine: look !== 'dots',
    showPoint: look === 'dots' || points.length === 1,
  }));
  const config = lineChartConfig(
    { series: data },
    {
      lineSmooth: false,
      series: Object.fromEntries(marks.entries()),
      chartPadding: { top: 10, right: 20, bottom: 0, left: 0 },
      axisX: {
        type: autoScaleAxis(),
        onlyInteger: isWhole,
        scaleMinSpace: 44,
        offset: 24,
        labelTransform: (x) => showTick(Number(x) * xScale),
      },
      axisY: {
        type: autoScaleAxis(),
        onlyInteger: isLog,
        scaleMinSpace: 26,
        offset: 60,
        labelTransform: (y) => showTick(isLog ? 10 ** Number(y) : Number(y) * yScale) + unit,
      },
      viewBox: SIZE,
    },
  );
  return renderToString(toScene(config, SIZE));
}

/** Nothing if there is nothing to draw but guides. */
export function Chart(props: ChartProps): VNode | null {
  const series = props.series
    .map((each) => {
      const points = each.points.filter(({ y }) => Number.isFinite(y) && (y > 0 || !props.isLog));
      return { ...each, points: each.look === 'dots' ? points : thin(points) };
    })
    .filter(({ points }) => points.length > 0);
  if (series.every(({ look }) => look === 'guide')) return null;
  const legend = new Map(series.map(({ name, look }) => [name, look]));
  return (
    <figure>
      <figcaption>
        <b>{props.title}</b>
        {Array.from(legend, ([name, look]) => name && <span class={`key ${look}`}>{name}</span>)}
      </figcaption>
      <div
        role="img"
        aria-label={props.title}
        dangerouslySetInnerHTML={{ __html: draw({ ...props, series }) }}
      />
      <div class="axis">{props.xName}</div>
    </figure>
  );
}
