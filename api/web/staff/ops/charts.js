/** @file Charts of load and latency over all nodes. */
import { aside, card, notice } from '../../common/components.js';
import { fill, html, svg } from '../../common/dom.js';
import { choice } from '../../common/form.js';
import { count } from '../../common/money.js';
import { gridValues } from '../shell/bar-chart.js';
import { timeOfDay } from './labels.js';
import { poll } from './live.js';

/** @import { Query } from '../../common/route.js' */
/** @import { Charts, Point } from './types.js' */

const TOP_PX = 8;
const PLOT_PX = 104;
const HEIGHT_PX = TOP_PX + PLOT_PX + 22;

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowRight: 1 };

/**
 * Each step's time, with its point if it has one.
 * @param {Charts} charts
 * @returns {Point[]}
 */
function everyStep({ from, to, step_ms, points }) {
  const known = new Map(points.map((point) => [point.at, point]));
  return Array.from({ length: (Date.parse(to) - Date.parse(from)) / step_ms }, (_, i) => {
    const at = new Date(Date.parse(from) + i * step_ms).toISOString();
    return known.get(at) ?? { at };
  });
}

/**
 * A missing value breaks the line, and a lone one is a dot.
 * @param {(number | null | undefined)[]} values
 * @param {(value: number) => number} yOf
 */
const pathOf = (values, yOf) =>
  values
    .map((value, i) => {
      const joined = typeof values[i - 1] === 'number';
      return typeof value === 'number' ? `${joined ? 'L' : 'M'}${i} ${yOf(value)}h0` : '';
    })
    .join('');

/**
 * @param {Point[]} steps
 * @param {string[]} fields
 * @param {SVGElement} cursor
 */
function drawing(steps, fields, cursor) {
  const most = Math.max(...steps.flatMap((point) => fields.map((name) => point[name] ?? 0)));
  const grid = gridValues(0n, BigInt(Math.ceil(most))).map(Number);
  const yOf = (/** @type {number} */ value) =>
    TOP_PX + PLOT_PX * (1 - value / grid[grid.length - 1]);
  const last = steps.length - 1;

  const scale = grid.map((value) => svg('text', { x: '100%', y: yOf(value) + 4 }, count(value)));
  const rules = grid.map((value) =>
    svg('line', { class: value === 0 && 'zero', x2: '100%', y1: yOf(value), y2: yOf(value) }),
  );
  const lines = fields.map((name, i) =>
    svg('path', {
      class: `series-${i}`,
      d: pathOf(
        steps.map((point) => point[name]),
        yOf,
      ),
    }),
  );
  const times = [0, Math.round(last / 2), last].map((i) =>
    svg(
      'text',
      { x: `${(100 * i) / last}%`, y: HEIGHT_PX - 4 },
      timeOfDay(steps[i].at).slice(0, 'HH:MM'.length),
    ),
  );
  const stretched = { viewBox: `0 0 ${last} ${HEIGHT_PX}`, preserveAspectRatio: 'none' };
  return [
    svg('svg', { class: 'scale', width: '5ch', height: HEIGHT_PX }, scale),
    svg(
      'svg',
      { class: 'plot', height: HEIGHT_PX },
      rules,
      times,
      cursor,
      svg('svg', stretched, lines.reverse()),
    ),
  ];
}

/**
 * Lines over time. The legend gives the latest values, or those at the pointer or arrow keys.
 * @param {string} title
 * @param {Record<string, string>} series the legend's name for each field of a point
 */
function lineChart(title, series) {
  const fields = Object.keys(series);
  const cursor = svg('line', { class: 'cursor', y1: TOP_PX, y2: TOP_PX + PLOT_PX });
  const legend = html('div', { class: 'legend' });
  /** @type {Point[]} */
  let steps = [];
  /** @type {number | undefined} */
  let chosen;

  /** @param {number} [step] the latest, if left out */
  function choose(step) {
    const last = steps.length - 1;
    if (last < 0) {
      return;
    }
    chosen = step === undefined ? step : Math.max(0, Math.min(last, step));
    const point = steps[chosen ?? last];
    const values = fields.map((name, i) =>
      html(
        'span',
        { class: `series-${i}` },
        `${series[name]} `,
        html('b', {}, count(point[name] ?? '–')),
      ),
    );
    fill(legend, values, chosen !== undefined && aside(timeOfDay(point.at)));
    cursor.style.transform = `translateX(${(100 * (chosen ?? last)) / last}%)`;
    cursor.style.visibility = chosen === undefined ? 'hidden' : '';
  }

  const picture = html('div', {
    class: 'chart',
    role: 'img',
    tabindex: 0,
    'aria-label': `${title}. The arrow keys step through time.`,
    onpointermove: (/** @type {PointerEvent} */ { clientX }) => {
      const plot = cursor.ownerSVGElement?.getBoundingClientRect();
      choose(plot && Math.round(((clientX - plot.left) / plot.width) * (steps.length - 1)));
    },
    onkeydown: (/** @type {KeyboardEvent} */ { key, altKey }) =>
      key in ARROWS && !altKey && choose((chosen ?? steps.length) + ARROWS[key]),
    onpointerleave: () => choose(),
    onfocus: () => (legend.ariaLive = 'polite'),
    onblur: () => {
      legend.ariaLive = null;
      choose();
    },
  });

  /** @param {Charts} charts */
  function show(charts) {
    steps = everyStep(charts);
    fill(picture, drawing(steps, fields, cursor));
    choose(chosen);
  }
  return { element: html('figure', {}, html('figcaption', {}, title), picture, legend), show };
}

const REST_MS = 10_000;
const SPANS = { '10m': '10 minutes', '1h': 'Hour', '6h': '6 hours', '24h': '24 hours' };

/**
 * @param {object} options
 * @param {Query} options.query the route's, which `note` updates
 * @param {(changes: Query) => void} options.note
 * @param {() => boolean} options.wanted
 * @param {AbortSignal} options.signal
 */
export function chartsCard({ query, note, wanted, signal }) {
  const charts = [
    lineChart('Matches', { running: 'Running', paused: 'Paused' }),
    lineChart('Each second', { moves_per_s: 'Moves', endings_per_s: 'Endings' }),
    lineChart('CPU, % of a core', { cpu_percent: 'Busiest node' }),
    lineChart('Move latency, ms', { move_p99_ms: 'p99', move_p50_ms: 'Median' }),
    lineChart('Commits, p99 ms', { commit_p99_ms: 'Moves', payout_p99_ms: 'Payouts' }),
    lineChart('Lateness, p99 ms', { lag_p99_ms: 'Event loop', timer_late_p99_ms: 'Timers' }),
  ];
  const errorBox = html('div');
  const read = poll({
    path: '/v1/staff/charts',
    query: () => ({ span: query.span }),
    restMs: REST_MS,
    wanted,
    signal,
    show: (reply) => {
      fill(errorBox);
      charts.forEach(({ show }) => show(reply));
    },
    fail: (why) => fill(errorBox, notice('warn', 'The charts are out of date.', why)),
  });

  const span = choice('The last', 'span', SPANS, query.span);
  span.addEventListener('change', ({ target }) => {
    note({ span: /** @type {HTMLSelectElement} */ (target).value });
    read();
  });
  const element = card(
    { title: 'Load and latency', tools: span },
    errorBox,
    html(
      'div',
      { class: 'charts' },
      charts.map((chart) => chart.element),
    ),
    aside(
      'Load is summed over the nodes. A latency is the worst node’s, rounded up to 1, 2, 5, 10, 20 and so on.',
    ),
  );
  return { element, read };
}
