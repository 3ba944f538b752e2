/** @file A bar chart of whole numbers. Across, it is laid out in percent, so its text never scales. */
import { html, svg } from '../../common/dom.js';

/** @typedef {{label: string, value: bigint, href: string}} Bar */

const TOP_PX = 20;
const PLOT_PX = 180;
const LABELS_PX = 26;
const STEPS_MAX = 4n;
const LABELS_MAX = 4;
const BAR_SHARE = 0.72;
const SLOTS_MIN = 7;

/**
 * Round values from at most `least` to at least `most`, in steps of 1, 2 or 5 times a power of ten.
 * @param {bigint} least not above zero
 * @param {bigint} most not below zero
 */
export function gridValues(least, most) {
  let step = 1n;
  for (let i = 0; step * STEPS_MAX < most - least; i++) {
    step = i % 3 === 1 ? (step * 5n) / 2n : step * 2n;
  }
  const values = [((least - step + 1n) / step) * step];
  do {
    values.push(values[values.length - 1] + step);
  } while (values[values.length - 1] < most);
  return values;
}

/**
 * The bars are for a pointer. Give the same figures as a table too, for the keyboard.
 * @param {string} title
 * @param {Bar[]} bars
 * @param {(value: bigint) => string} format
 */
export function barChart(title, bars, format) {
  const values = bars.map(({ value }) => value);
  const grid = gridValues(
    values.reduce((least, value) => (value < least ? value : least), 0n),
    values.reduce((most, value) => (value > most ? value : most), 0n),
  );
  const top = grid[grid.length - 1];
  const yOf = (/** @type {bigint} */ value) =>
    TOP_PX + Number(((top - value) * BigInt(PLOT_PX)) / (top - grid[0]));
  const slot = 100 / Math.max(bars.length, SLOTS_MIN);
  const xOf = (/** @type {number} */ slots) => `${slots * slot}%`;

  const lines = grid.map((value) =>
    svg('line', { class: value === 0n && 'zero', x2: '100%', y1: yOf(value), y2: yOf(value) }),
  );
  const scale = grid.map((value) => svg('text', { x: '100%', y: yOf(value) + 4 }, format(value)));
  const columns = bars.map(({ label, value, href }, i) => {
    const height = value === 0n ? 0 : Math.max(1, Math.abs(yOf(value) - yOf(0n)));
    const y = value < 0n ? yOf(0n) : yOf(0n) - height;
    const x = xOf(i + (1 - BAR_SHARE) / 2);
    return svg(
      'a',
      { href, tabindex: -1 },
      svg('title', {}, `${label}: ${format(value)}`),
      svg('rect', { class: 'slot', x: xOf(i), y: TOP_PX, width: xOf(1), height: PLOT_PX }),
      svg('rect', { class: 'bar', x, y, width: xOf(BAR_SHARE), height, rx: 2 }),
    );
  });
  const every = Math.ceil(bars.length / LABELS_MAX);
  const labels = bars.map(
    ({ label }, i) =>
      (bars.length - 1 - i) % every === 0 &&
      svg('text', { x: xOf(i + 0.5), y: TOP_PX + PLOT_PX + 20 }, label),
  );

  const height = TOP_PX + PLOT_PX + LABELS_PX;
  const width = `${Math.max(...grid.map((value) => format(value).length))}ch`;
  return html(
    'div',
    { class: 'chart', role: 'img', 'aria-label': title },
    svg('svg', { class: 'scale', width, height }, scale),
    svg('svg', { class: 'plot', height }, lines, columns, labels),
  );
}
