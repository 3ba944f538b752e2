/** @file Deposits that could not be credited, and refunding them. */
import { aside } from '../../common/components.js';
import { currency, moneyWithCode } from '../../common/money.js';
import { actionButton } from '../shell/action.js';
import { amountLink, playerLink, since } from './books.js';
import { cause } from './causes.js';

/** @import { Column } from '../../common/table.js' */

/**
 * @typedef {object} Deposit
 * @property {string} id
 * @property {string} reference
 * @property {string} player_id as the provider gave it
 * @property {number} amount
 * @property {number} in_suspense
 * @property {string} received_at
 * @property {string} cause
 */

/** @param {{id: string, in_suspense: number, reference: string}} deposit */
export const refundButton = ({ id, in_suspense, reference }) =>
  actionButton({
    label: 'Refund',
    title: `Refund deposit ${id}`,
    summary: `The provider is told to return ${moneyWithCode(in_suspense)} of ${reference}.`,
    path: `deposits/${id}/refund`,
    done: (order) => `Ordered the refund of ${id} as ${order.id}.`,
  });

/** @returns {Column<Deposit>[]} */
export const suspenseColumns = () => [
  { title: 'Deposit', kind: 'short', cell: ({ id }) => id },
  {
    title: 'Reference',
    cell: ({ reference, player_id, cause: why }) => [
      reference,
      aside('for ', why === 'unknown_player' ? player_id : playerLink(player_id)),
    ],
  },
  { title: 'Received', kind: 'short', cell: ({ received_at }) => since(received_at) },
  {
    title: currency.code,
    kind: 'number',
    cell: ({ amount, in_suspense, received_at: at }) => [
      amountLink(amount, { account: 'liabilities:suspense', from: at, to: at }),
      in_suspense !== amount && aside(`${moneyWithCode(in_suspense)} is left`),
    ],
  },
  { title: 'Why', cell: (deposit) => cause(deposit.cause) },
  { title: 'Decision', kind: 'actions', cell: refundButton },
];
