/** @file Every account's balance at the end of a day. */
import { asyncContent, card, link, notice, wideScreenAside } from '../../common/components.js';
import { dayField, filters } from '../../common/form.js';
import { currency, money, moneyWithCode } from '../../common/money.js';
import { table } from '../../common/table.js';
import { today } from '../../common/time.js';
import { ACCOUNTS, amountLink, postingsHref, report } from './books.js';

/** @import { Amount } from '../../common/money.js' */

/** @typedef {{account: string, debit: Amount, credit: Amount}} Balance */

/** @param {string} to */
async function balances(to) {
  /** @type {Balance[]} */
  const rows = await report('trial-balance', { as_of: to });
  const [total] = rows.splice(-1);
  const gap = BigInt(total.debit) - BigInt(total.credit);

  /**
   * @param {string} title
   * @param {'debit' | 'credit'} side
   * @returns {import('../../common/table.js').Column<Balance>}
   */
  const column = (title, side) => ({
    title,
    kind: 'number',
    cell: (row) => row[side] > 0 && amountLink(row[side], { account: row.account, to }),
    total: money(total[side]),
  });
  const name = (/** @type {Balance} */ { account }) => [
    link(postingsHref({ account, to }), ACCOUNTS[account]),
    wideScreenAside(account),
  ];
  const names = { title: 'Account', cell: name, total: 'Total' };
  return [
    table([names, column('Debit', 'debit'), column('Credit', 'credit')], rows),
    gap === 0n
      ? notice('good', 'Debits equal credits.')
      : notice('bad', `Debits and credits differ by ${moneyWithCode(gap)}.`, 'Run the audit.'),
  ];
}

/** @param {import('../shell/app.js').Visit} visit */
export function trialBalance({ query }) {
  const day = query.as_of || today();
  return [
    filters(dayField('As of the end of (UTC)', 'as_of', day)),
    card(
      { title: `Balances on ${day}, in ${currency.code}` },
      asyncContent(() => balances(day)),
    ),
  ];
}
