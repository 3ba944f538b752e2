/** @file Load and latency over all nodes. */
import { fill, html } from '../../common/dom.js';
import { choice } from '../../common/form.js';
import { aside, card, notice } from '../../common/parts.js';
import { lineChart } from './line-chart.js';
import { poll } from './poll.js';

/** @import { Query } from '../../common/place.js' */

const REST_MS = 10_000;
const SPANS = { '10m': '10 minutes', '1h': 'Hour', '6h': '6 hours', '24h': '24 hours' };

/**
 * @param {object} options
 * @param {Query} options.query the place's, which `note` updates
 * @param {(changes: Query) => void} options.note
 * @param {() => boolean} options.wanted
 * @param {AbortSignal} options.left
 */
export function chartsCard({ query, note, wanted, left }) {
  const charts = [
    lineChart('Matches', { running: 'Running', paused: 'Paused' }),
    lineChart('Each second', { moves_per_s: 'Moves', endings_per_s: 'Endings' }),
    lineChart('CPU, % of a core', { cpu_percent: 'Busiest node' }),
    lineChart('Move latency, ms', { move_p99_ms: 'p99', move_p50_ms: 'Median' }),
    lineChart('Commits, p99 ms', { commit_p99_ms: 'Moves', payout_p99_ms: 'Payouts' }),
    lineChart('Lateness, p99 ms', { lag_p99_ms: 'Event loop', timer_late_p99_ms: 'Timers' }),
  ];
  const trouble = html('div');
  const read = poll({
    path: '/v1/staff/charts',
    query: () => ({ span: query.span }),
    restMs: REST_MS,
    wanted,
    left,
    show: (reply) => {
      fill(trouble);
      charts.forEach(({ show }) => show(reply));
    },
    fail: (why) => fill(trouble, notice('warn', 'The charts are out of date.', why)),
  });

  const span = choice('The last', 'span', SPANS, query.span);
  span.addEventListener('change', ({ target }) => {
    note({ span: /** @type {HTMLSelectElement} */ (target).value });
    read();
  });
  const element = card(
    { title: 'Load and latency', tools: span },
    trouble,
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
