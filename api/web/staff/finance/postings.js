/** @file The postings behind a figure, and one transaction with its transfers. */
import { get } from '../../common/api.js';
import { aside, asyncContent, card, facts, figure } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { dayField, filters } from '../../common/form.js';
import { currency, money } from '../../common/money.js';
import { pagedTable, table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import {
  accountField,
  accountLink,
  ACCOUNTS,
  inWords,
  isDebitSide,
  matchLink,
  transactionLink,
} from './books.js';

/** @import { Amount } from '../../common/money.js' */
/** @import { Scope } from './books.js' */

/** @typedef {{debit: string, credit: string, amount: number}} Transfer */

/**
 * @typedef {object} Transaction
 * @property {string} id
 * @property {string} kind
 * @property {string} posted_at
 * @property {string} date
 * @property {string | null} match_id
 * @property {string | null} goodwill_match_id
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
function itsMatch({ match_id, goodwill_match_id }) {
  const id = match_id ?? goodwill_match_id;
  return id && matchLink(id);
}

/** @param {Transaction} shown */
const ownDate = ({ posted_at, date }) => !posted_at.startsWith(date) && date;

/** @param {Transaction} shown */
function details(shown) {
  const { kind, posted_at, reference, memo, corrects, transfers } = shown;
  return [
    card(
      { title: inWords(kind) },
      facts({
        'Time (UTC)': dayAndTime(posted_at),
        Dated: ownDate(shown),
        Match: itsMatch(shown),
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
  asyncContent(async () => details(await get(`/v1/staff/transactions/${id}`)));

/** @typedef {{debits: Amount, credits: Amount}} Turnover */

/** @type {import('../../common/table.js').Column<Transaction & Turnover>[]} */
const COLUMNS = [
  { title: 'Transaction', kind: 'short', cell: ({ id }) => transactionLink(id) },
  {
    title: 'Time (UTC)',
    kind: 'short',
    cell: (shown) => [dayAndTime(shown.posted_at), ownDate(shown) && aside(`Dated ${shown.date}`)],
  },
  { title: 'Kind', kind: 'short', cell: ({ kind }) => inWords(kind) },
  {
    title: 'For',
    cell: (shown) => [itsMatch(shown), shown.reference, shown.memo && aside(shown.memo)],
  },
  { title: 'Debit', kind: 'number', cell: ({ debits }) => debits > 0 && money(debits) },
  { title: 'Credit', kind: 'number', cell: ({ credits }) => credits > 0 && money(credits) },
];

/**
 * @param {Turnover} total
 * @param {string | undefined} account
 */
function totals({ debits, credits }, account) {
  const debitSide = account === undefined || isDebitSide(account);
  const net = (BigInt(debits) - BigInt(credits)) * (debitSide ? 1n : -1n);
  const note = debitSide ? 'Debits less credits' : 'Credits less debits';
  const unit = currency.code;
  return html(
    'div',
    { class: 'figures' },
    figure({ label: 'Net total', value: money(net), unit, note }),
    figure({ label: 'Debits', value: money(debits), unit, note: 'On all pages' }),
    figure({ label: 'Credits', value: money(credits), unit, note: 'On all pages' }),
  );
}

/** @param {Scope} scope */
async function listing(scope) {
  const load = (cursor = '') => get('/v1/staff/transactions', { ...scope, cursor });
  const first = await load();
  const { account } = scope;
  const title = account === undefined ? 'All accounts' : (ACCOUNTS[account] ?? account);
  const none = 'Nothing was posted here in this time.';
  return [
    totals(first.total, account),
    card(
      { title, tools: aside('Newest first') },
      pagedTable({ columns: COLUMNS, first, more: load, none }),
    ),
  ];
}

/**
 * A link may give a time, which a date picker could not show.
 * @param {string} label
 * @param {string} name
 * @param {string | undefined} value
 */
const boundField = (label, name, value) =>
  dayField(label, name, value, value?.includes('T') ? { type: 'text' } : {});

/** @param {import('../shell/app.js').Visit} visit */
export function postings({ query }) {
  const { account, from, to } = query;
  return [
    filters(
      accountField({ value: account, placeholder: 'All accounts' }),
      boundField('From', 'from', from),
      boundField('To', 'to', to),
    ),
    asyncContent(() => listing({ account: account?.toLowerCase() || undefined, from, to })),
  ];
}
