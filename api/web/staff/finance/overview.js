/**
 * @file The first view: whether players' money is covered, what was earned, and what is waiting.
 */
import { get } from '../../common/api.js';
import {
  aside,
  asyncContent,
  card,
  empty,
  figure,
  link,
  loadOnce,
  notice,
  row,
} from '../../common/components.js';
import { html } from '../../common/dom.js';
import { dayField, filters } from '../../common/form.js';
import { count, counted, currency, money, moneyWithCode, sum } from '../../common/money.js';
import { hrefOf } from '../../common/route.js';
import { table } from '../../common/table.js';
import { addDays, daysBetween, shortDay, today } from '../../common/time.js';
import { barChart } from '../shell/bar-chart.js';
import { QUEUES } from './approvals.js';
import { lastAudit } from './audits.js';
import { ACCOUNTS, amountLink, postingsHref, report } from './books.js';

/** @import { Amount } from '../../common/money.js' */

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

/** @param {import('../../common/route.js').Query} query */
function revenueCard(query) {
  const lastDays = (/** @type {number} */ days) => addDays(today(), 1 - days);
  const { from, to } = { from: query.from || lastDays(USUAL_DAYS), to: query.to || today() };
  const presets = PRESET_DAYS.map((days) =>
    link(hrefOf('/', { from: lastDays(days) }), `${days} days`),
  );
  const range = filters(dayField('From', 'from', from), dayField('To', 'to', to));
  return card(
    { title: 'Fee revenue', tools: row(aside('The last'), presets) },
    asyncContent(() => revenueBetween(from, to)),
    range,
  );
}

/** @typedef {Record<string, Amount>} Solvency by item of the report */

const COUNTED_MAX = 100;

/** @returns {Promise<Solvency>} */
async function loadSolvency() {
  return Object.fromEntries((await report('solvency')).map(({ item, amount }) => [item, amount]));
}

/**
 * @param {string} label
 * @param {Amount} amount
 * @param {string} account
 * @param {string} note
 */
const headline = (label, amount, account, note) =>
  figure({
    label,
    value: money(amount),
    unit: currency.code,
    note,
    href: postingsHref({ account }),
  });

/**
 * @param {Solvency} solvency
 * @param {any[]} balances the trial balance
 * @param {boolean} sandbox
 */
function headlines(solvency, balances, sandbox) {
  const fees = balances.find(({ account }) => account === 'revenue:fees');
  const earned = BigInt(fees.credit) - BigInt(fees.debit);
  const { surplus, 'assets:bank': bank, 'equity:play_money': issued } = solvency;
  const banked = bank !== undefined;
  const cover = new Intl.ListFormat('en-GB').format(
    ['Cash', banked ? 'bank' : [], sandbox ? 'play money' : []].flat(),
  );
  const figures = html(
    'div',
    { class: 'figures' },
    headline('Owed to players', solvency['owed to players'], 'liabilities', 'All they could claim'),
    headline('Cash held', solvency['assets:cash'], 'assets:cash', 'At the payment provider'),
    banked && headline('Bank', bank, 'assets:bank', 'In our own account'),
    sandbox && headline('Play money', issued, 'equity:play_money', 'Issued by this sandbox'),
    headline('Surplus', surplus, 'surplus', `${cover}, less owed`),
    headline('Fees', earned, 'revenue:fees', 'Since the books began'),
  );
  const missing = `${moneyWithCode(-BigInt(surplus))} more is owed to players than is held.`;
  return [surplus < 0 && notice('bad', 'Not covered.', missing), figures];
}

/** @param {Solvency} solvency */
function owedTable(solvency) {
  return table(
    [
      { title: 'Held as', cell: (account) => ACCOUNTS[account], total: 'Total' },
      {
        title: currency.code,
        kind: 'number',
        cell: (account) => amountLink(solvency[account], { account }),
        total: amountLink(solvency['owed to players'], { account: 'liabilities' }),
      },
    ],
    Object.keys(solvency).filter((item) => item.startsWith('liabilities:')),
  );
}

async function waiting() {
  const queues = await Promise.all(
    Object.values(QUEUES).map(async ({ title, path, query }) => {
      const { items, next } = await get(path, { ...query, limit: String(COUNTED_MAX) });
      return { title, size: `${count(items.length)}${next === null ? '' : '+'}` };
    }),
  );
  return table(
    [
      { title: 'Queue', cell: ({ title }) => link(hrefOf('/approvals'), title) },
      { title: 'Items', kind: 'number', cell: ({ size }) => size },
    ],
    queues,
  );
}

/** @param {import('../shell/app.js').Visit} visit */
export function overview({ query, sandbox }) {
  const solvency = loadOnce(loadSolvency);
  const top = asyncContent(async () =>
    headlines(...(await Promise.all([solvency(), report('trial-balance')])), sandbox),
  );
  const owed = asyncContent(async () => owedTable(await solvency()));
  return [
    top,
    revenueCard(query),
    html(
      'div',
      { class: 'columns' },
      card({ title: 'What players are owed' }, owed),
      card({ title: 'Waiting for a decision' }, asyncContent(waiting)),
      card(
        { title: 'Last audit', tools: link(hrefOf('/audits'), 'All audits') },
        asyncContent(lastAudit),
      ),
    ),
  ];
}
