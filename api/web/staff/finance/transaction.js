/** @file One transaction and its transfers. */
import { get } from '../../common/api.js';
import { html } from '../../common/dom.js';
import { currency, money } from '../../common/money.js';
import { card, facts, later } from '../../common/parts.js';
import { table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { accountLink, inWords, matchLink, transactionLink } from './books.js';

/** @typedef {{debit: string, credit: string, amount: number}} Transfer */

/**
 * @typedef {object} Transaction
 * @property {string} id
 * @property {string} kind
 * @property {string} posted_at
 * @property {string | null} match_id
 * @property {string | null} reference
 * @property {string | null} memo
 * @property {string | null} corrects
 * @property {Transfer[]} transfers
 */

/** @returns {import('../../common/table.js').Column<Transfer>[]} */
export const transferColumns = () => [
  { title: 'Debit', cell: ({ debit }) => accountLink(debit) },
  { title: 'Credit', cell: ({ credit }) => accountLink(credit) },
  { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
];

/** @param {Transaction} shown */
function details({ kind, posted_at, match_id, reference, memo, corrects, transfers }) {
  return [
    card(
      { title: inWords(kind) },
      facts({
        'Time (UTC)': dayAndTime(posted_at),
        Match: match_id && matchLink(match_id),
        Corrects: corrects && transactionLink(corrects),
        "Provider's reference": reference,
      }),
      memo && html('p', {}, memo),
    ),
    card({ title: 'Transfers' }, table(transferColumns(), transfers, { wide: true })),
  ];
}

/** @param {import('../shell/app.js').Visit} visit */
export const transaction = ({ id }) =>
  later(async () => details(await get(`/v1/staff/transactions/${id}`)));
