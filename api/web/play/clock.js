/** @file Running times. Each is set from what the server last said, on a clock that cannot jump. */
import { html } from '../common/dom.js';

const TICK_MS = 100;

/** @param {number | null | undefined} ms from now */
export const deadlineIn = (ms) => performance.now() + (ms ?? 0);

/** Gives a function for the ms since now. A sleeping device may stop the steady clock, but not the date. */
export function startElapsed() {
  const [steady, date] = [performance.now(), Date.now()];
  return () => Math.max(performance.now() - steady, Date.now() - date);
}

/** @param {number} ms */
export function clockText(ms) {
  const seconds = Math.ceil(Math.max(0, ms) / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const pad = (/** @type {number} */ part) => `${part}`.padStart(2, '0');
  if (hours >= 48) {
    return `${Math.floor(hours / 24)} days`;
  }
  return `${hours > 0 ? `${hours}:${pad(minutes)}` : minutes}:${pad(seconds % 60)}`;
}

/** @param {HTMLElement} element */
function update(element) {
  const { until, since, low } = element.dataset;
  const ms = since ? performance.now() - Number(since) : Number(until) - performance.now();
  if (element.textContent !== clockText(ms)) {
    element.textContent = clockText(ms);
  }
  element.classList.toggle('low', ms < Number(low));
}

/** @param {Record<string, number | undefined>} data */
function timer(data) {
  const element = html('span', { class: 'timer', role: 'timer', ...data });
  update(element);
  return element;
}

/**
 * @param {number} deadline
 * @param {number} [lowMs] below which it warns
 */
export const countdown = (deadline, lowMs) => timer({ 'data-until': deadline, 'data-low': lowMs });

/** @param {number} since */
export const stopwatch = (since) => timer({ 'data-since': since });

export function startTimers() {
  const all = () => /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('.timer'));
  setInterval(() => all().forEach(update), TICK_MS);
}
