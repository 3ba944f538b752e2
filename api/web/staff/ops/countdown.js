/** @file A turn's time left. It runs from the server's figure, whatever the browser's date. */
import { html } from '../../common/dom.js';
import { lasting } from './words.js';

/** @import { Clock } from './types.js' */

const URGENT_MS = 10_000;

/** Until then, a timeout that is not stored yet is only being committed. */
export const OVERDUE_MS = 2000;

/** @param {number} ms rounded up, so that 0:00 means out of time */
export function minutesAndSeconds(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
}

/** @param {Clock} clock */
export const countdown = ({ allowed_ms }) =>
  html(
    'span',
    { class: 'countdown' },
    html('b', { role: 'timer' }),
    html('progress', { max: allowed_ms, 'aria-hidden': 'true' }),
  );

/**
 * Brings the countdown within `row` up to date, if it has one.
 * @param {Element} row
 * @param {Clock} clock
 * @param {number} ageMs since the server's figure arrived
 */
export function advance(row, { remaining_ms }, ageMs) {
  const [digits, bar] = [row.querySelector('[role=timer]'), row.querySelector('progress')];
  if (digits === null || bar === null) {
    return;
  }
  const leftMs = remaining_ms - ageMs;
  const text = remaining_ms < -OVERDUE_MS ? `${lasting(-leftMs)} over` : minutesAndSeconds(leftMs);
  if (digits.textContent !== text) {
    digits.textContent = text;
    bar.value = Math.max(0, leftMs);
    digits.parentElement?.classList.toggle('urgent', leftMs <= URGENT_MS);
  }
}
