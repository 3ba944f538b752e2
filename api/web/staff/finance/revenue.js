/** @file Fee revenue by day, as a chart and as a table. */
import { barChart } from '../shell/chart.js';
import { html } from '../../common/dom.js';
import { dayField, filters } from '../../common/form.js';
import { count, counted, currency, money, sum } from '../../common/money.js';
import { aside, card, empty, later, link, row } from '../../common/parts.js';
import { hrefOf } from '../../common/place.js';
import { table } from '../../common/table.js';
import { addDays, daysBetween, shortDay, today } from '../../common/time.js';
import { amountLink, postingsHref, report } from './books.js';

/** @typedef {{day: string, matches: number, revenue: import('../../common/money.js').Amount}} Day */

const account = 'revenue:fees';
const USUAL_DAYS = 30;
const PRESET_DAYS = [7, USUAL_DAYS, 90, 365];
const CHARTED_DAYS_MAX = 732;

/**
 * A bar for every day, also those that the report leaves out.
 * @param {Day[]} days
 * @param {string} from
 * @param {string} to
 */
function chart(days, from, to) {
  const length = daysBetween(from, to) + 1;
  if (length > CHARTED_DAYS_MAX) {
    return empty('The chart shows up to two years. The table below has every day.');
  }
  const revenue = new Map(days.map((each) => [each.day, each.revenue]));
  const bars = Array.from({ length }, (_, i) => addDays(from, i)).map((day) => ({
    label: shortDay(day),
    value: BigInt(revenue.get(day) ?? 0),
    href: postingsHref({ account, from: day, to: day }),
  }));
  return barChart(`Fee revenue by day, from ${from} to ${to}`, bars, money);
}

/** @param {Day[]} days */
const dayTable = (days) =>
  table(
    [
      { title: 'Day', cell: ({ day }) => day },
      { title: 'Matches', kind: 'number', cell: ({ matches }) => count(matches) },
      {
        title: currency.code,
        kind: 'number',
        cell: ({ day, revenue }) => amountLink(revenue, { account, from: day, to: day }),
      },
    ],
    days,
  );

/**
 * @param {string} from
 * @param {string} to
 */
async function revenueBetween(from, to) {
  /** @type {Day[]} */
  const days = await report('fees', { from, to });
  if (days.length === 0) {
    return empty(`No fees were earned from ${from} to ${to}.`);
  }
  const total = amountLink(sum(days.map(({ revenue }) => revenue)), { account, from, to });
  const matches = counted(sum(days.map((day) => day.matches)), 'match', 'matches');
  return [
    html('p', {}, html('strong', {}, total, ` ${currency.code} `), aside(`from ${matches}`)),
    chart(days, from, to),
    html('details', {}, html('summary', {}, 'Day by day'), dayTable(days)),
  ];
}

/** @param {import('../../common/place.js').Query} query */
export function revenueCard(query) {
  const lastDays = (/** @type {number} */ days) => addDays(today(), 1 - days);
  const { from, to } = { from: query.from || lastDays(USUAL_DAYS), to: query.to || today() };
  const presets = PRESET_DAYS.map((days) =>
    link(hrefOf('/', { from: lastDays(days) }), `${days} days`),
  );
  const range = filters(dayField('From', 'from', from), dayField('To', 'to', to));
  return card(
    { title: 'Fee revenue', tools: row(aside('The last'), presets) },
    later(() => revenueBetween(from, to)),
    range,
  );
}
