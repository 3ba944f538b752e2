/** @file The first view: whether players' money is covered, what was earned, and what is waiting. */
import { get } from '../../common/api.js';
import { html } from '../../common/dom.js';
import { count, currency, money, moneyWithCode } from '../../common/money.js';
import { card, figure, later, link, notice, shared } from '../../common/parts.js';
import { hrefOf } from '../../common/place.js';
import { table } from '../../common/table.js';
import { QUEUES } from './approvals.js';
import { lastAudit } from './audits.js';
import { ACCOUNTS, amountLink, postingsHref, report } from './books.js';
import { revenueCard } from './revenue.js';

/** @import { Amount } from '../../common/money.js' */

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
  const { surplus, 'equity:play_money': issued } = solvency;
  const cover = sandbox ? 'Cash and play money' : 'Cash';
  const figures = html(
    'div',
    { class: 'figures' },
    headline('Owed to players', solvency['owed to players'], 'liabilities', 'All they could claim'),
    headline('Cash held', solvency['assets:cash'], 'assets:cash', 'At the payment provider'),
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
  const solvency = shared(loadSolvency);
  const top = later(async () =>
    headlines(...(await Promise.all([solvency(), report('trial-balance')])), sandbox),
  );
  const owed = later(async () => owedTable(await solvency()));
  return [
    top,
    revenueCard(query),
    html(
      'div',
      { class: 'columns' },
      card({ title: 'What players are owed' }, owed),
      card({ title: 'Waiting for a decision' }, later(waiting)),
      card({ title: 'Last audit', tools: link(hrefOf('/audits'), 'All audits') }, later(lastAudit)),
    ),
  ];
}
