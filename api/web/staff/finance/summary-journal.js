/** @file A month's postings as a few entries, to key into the company's own books. */
import {
  aside,
  asyncContent,
  card,
  empty,
  link,
  row,
  wideScreenAside,
} from '../../common/components.js';
import { dayField, filters } from '../../common/form.js';
import { currency, money } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { table } from '../../common/table.js';
import { addDays, firstOfMonth, today } from '../../common/time.js';
import { ACCOUNTS, postingsHref, report } from './books.js';

/** @import { Amount } from '../../common/money.js' */

/** @typedef {{from: string, to: string}} Days */
/** @typedef {{entry: number, description: string, account: string, debit: Amount | null, credit: Amount | null}} Line */

/** @param {string} to */
const monthUpTo = (to) => ({ from: firstOfMonth(to), to });

export const lastMonth = () => monthUpTo(addDays(firstOfMonth(today()), -1));

/** @param {Days} days */
async function entries(days) {
  /** @type {Line[]} */
  const lines = await report('summary-journal', days);
  const [total] = lines.splice(-1);
  if (lines.length === 0) {
    return empty(`Nothing was posted from ${days.from} to ${days.to}.`);
  }

  /**
   * @param {string} title
   * @param {'debit' | 'credit'} side
   * @returns {import('../../common/table.js').Column<Line>}
   */
  const column = (title, side) => ({
    title,
    kind: 'number',
    cell: ({ [side]: amount }) => amount !== null && money(amount),
    total: money(total[side] ?? 0),
  });
  const heading = (/** @type {Line} */ line) =>
    line === lines.find(({ entry }) => entry === line.entry) &&
    `${line.entry}. ${line.description}`;
  const name = (/** @type {Line} */ { account }) => [
    link(postingsHref({ account, ...days }), ACCOUNTS[account]),
    wideScreenAside(account),
  ];
  return table(
    [
      { title: 'Entry', cell: heading, total: 'Total' },
      { title: 'Account', cell: name },
      column('Debit', 'debit'),
      column('Credit', 'credit'),
    ],
    lines,
  );
}

/** @param {import('../shell/app.js').Visit} visit */
export function summaryJournal({ query }) {
  const to = query.to || (query.from ? today() : lastMonth().to);
  const days = { from: query.from || firstOfMonth(to), to };
  const months = row(
    aside('Show'),
    link(hrefOf('/journal', lastMonth()), 'last month'),
    link(hrefOf('/journal', monthUpTo(today())), 'this month'),
  );
  return [
    filters(dayField('From', 'from', days.from), dayField('To (UTC)', 'to', to)),
    card(
      { title: `Summary of ${days.from} to ${to}, in ${currency.code}`, tools: months },
      asyncContent(() => entries(days)),
    ),
  ];
}
