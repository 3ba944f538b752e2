/** @file Days and times, always in UTC. A day is written YYYY-MM-DD. */
import { counted } from './money.js';

export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

const DAY_AND_MONTH = new Intl.DateTimeFormat('en-GB', {
  day: 'numeric',
  month: 'short',
  timeZone: 'UTC',
});

/** @param {number} unixMs */
const dayOf = (unixMs) => new Date(unixMs).toISOString().slice(0, 'YYYY-MM-DD'.length);

export const today = () => dayOf(Date.now());

/**
 * @param {string} day
 * @param {number} days
 */
export const addDays = (day, days) => dayOf(Date.parse(day) + days * DAY_MS);

/**
 * @param {string} first
 * @param {string} last
 */
export const daysBetween = (first, last) => (Date.parse(last) - Date.parse(first)) / DAY_MS;

/** @param {string} day */
export const firstOfMonth = (day) => `${day.slice(0, 'YYYY-MM'.length)}-01`;

/** @param {string} day */
export const shortDay = (day) => DAY_AND_MONTH.format(Date.parse(day));

/** @param {string} time RFC 3339, in UTC */
export const dayAndTime = (time) => time.slice(0, 'YYYY-MM-DDTHH:MM:SS'.length).replace('T', ' ');

/** @param {string} time */
export const ageMs = (time) => Date.now() - Date.parse(time);

/** @param {string} time */
export function ago(time) {
  const ms = ageMs(time);
  if (ms >= 2 * DAY_MS) {
    return `${counted(Math.floor(ms / DAY_MS), 'day')} ago`;
  }
  if (ms >= HOUR_MS) {
    return `${counted(Math.floor(ms / HOUR_MS), 'hour')} ago`;
  }
  return ms >= MINUTE_MS ? `${counted(Math.floor(ms / MINUTE_MS), 'minute')} ago` : 'just now';
}
