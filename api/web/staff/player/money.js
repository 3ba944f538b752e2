/** @file A player's money: their balance, deposits, withdrawals and goodwill. */
import { aside, card, empty, figure } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { currency, money, moneyWithCode } from '../../common/money.js';
import { table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { mayAct, postingsHref } from '../finance/books.js';
import { cause } from '../finance/causes.js';
import { refundButton } from '../finance/suspense.js';
import { whyHeld, withdrawalDecisions, withdrawalState } from '../finance/withdrawals.js';
import { goodwillColumns } from '../shell/goodwill.js';
import { allowed, idLink } from '../shell/links.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Column } from '../../common/table.js' */
/** @import { Withdrawal } from '../finance/withdrawals.js' */
/** @import { Member } from '../shell/app.js' */
/** @import { Chargeback, Deposit, File } from './types.js' */

const LISTED_MAX = 20;

/** @param {Content[]} content */
const line = (...content) => html('span', { class: 'line' }, ...content);

/** @param {File} file */
export function balanceFigures({ id, balance }) {
  /** @type {(label: string, amount: number, account?: string, note?: string) => HTMLElement} */
  const one = (label, amount, account, note) => {
    const leads = account && allowed.paths.includes('/postings');
    const href = leads ? postingsHref({ account: `${account}:${id}` }) : undefined;
    return figure({ label, value: money(amount), unit: currency.code, href, note });
  };
  const { available, in_play, withdrawing, owed, owed_by_person: all } = balance;
  return html(
    'div',
    { class: 'figures' },
    one('Available', available, 'liabilities:wallets'),
    one('In play', in_play),
    one('Being withdrawn', withdrawing),
    one(
      'Owes',
      owed,
      'assets:owed',
      all > owed ? `${money(all)} on all their accounts` : undefined,
    ),
  );
}

/** @param {Chargeback} chargeback */
const chargebackLine = ({ reference, amount, reversed, blocks }) =>
  line(
    `${moneyWithCode(amount)} charged back${reversed > 0 ? `, and ${money(reversed)} reversed` : ''}${blocks ? ': it blocks them' : ''} `,
    aside(html('bdi', {}, reference)),
  );

/** @param {Deposit} deposit */
const fate = ({ cause: why, in_suspense, refunded, chargebacks, refund_orders }) => [
  why === null ? line('Credited') : line('Not credited: ', ...cause(why).childNodes),
  in_suspense > 0 && line(`${moneyWithCode(in_suspense)} is in suspense`),
  refunded > 0 && line(`${moneyWithCode(refunded)} refunded at the provider`),
  ...chargebacks.map(chargebackLine),
  ...refund_orders.map((order) =>
    line(`Refund ${order.id} of ${moneyWithCode(order.amount)}: `, withdrawalState(order)),
  ),
];

/** @returns {Column<Deposit>[]} */
const depositColumns = () => [
  { title: 'Deposit', cell: ({ id, reference }) => [id, aside(reference)] },
  { title: 'Time (UTC)', kind: 'short', cell: ({ received_at }) => dayAndTime(received_at) },
  { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
  { title: 'State', cell: fate },
  { title: 'Decision', kind: 'actions', cell: (d) => d.in_suspense > 0 && refundButton(d) },
];

/** @returns {Column<Withdrawal>[]} */
const withdrawalColumns = () => [
  { title: 'Withdrawal', kind: 'short', cell: ({ id }) => id },
  { title: 'Time (UTC)', kind: 'short', cell: ({ requested_at }) => dayAndTime(requested_at) },
  { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
  {
    title: 'State',
    cell: (w) =>
      w.status === 'held' ? [line(html('b', {}, 'Held')), ...whyHeld(w)] : withdrawalState(w),
  },
  {
    title: 'Decision',
    kind: 'actions',
    cell: (w) => w.status === 'held' && withdrawalDecisions(w),
  },
];

/**
 * @param {File} file
 * @param {Member} member
 */
export function moneyCards({ deposits, withdrawals, goodwill }, member) {
  /**
   * @template T
   * @param {string} title
   * @param {Column<T>[]} columns
   * @param {T[]} items
   */
  function list(title, columns, items) {
    const shown = columns.filter(
      ({ kind, cell }) => kind !== 'actions' || (mayAct(member) && items.some(cell)),
    );
    const tools = items.length >= LISTED_MAX && aside('Only the latest are shown');
    return card({ title, tools }, items.length > 0 ? table(shown, items) : empty('None so far.'));
  }
  const forMatch = goodwillColumns({
    title: 'Match',
    kind: 'short',
    cell: ({ match_id = '' }) => idLink(match_id),
  });
  return [
    list('Deposits', depositColumns(), deposits),
    list('Withdrawals', withdrawalColumns(), withdrawals),
    goodwill.length > 0 && list('Goodwill', forMatch, goodwill),
  ];
}
