/** @file The columns of the queues of withdrawals and deposits. */
import { deed } from '../../common/api.js';
import { html } from '../../common/dom.js';
import { confirmDeed, reasonField } from '../../common/form.js';
import { counted, currency, moneyWithCode } from '../../common/money.js';
import { aside, button } from '../../common/parts.js';
import { ago } from '../../common/time.js';
import { amountLink, inWords, playerLink } from './books.js';
import { decisionButton } from './decision.js';
import { outcomeButton } from './propose.js';

/** @import { Column } from '../../common/table.js' */

/**
 * @typedef {object} Withdrawal
 * @property {string} id
 * @property {number} amount
 * @property {string} status
 * @property {string} requested_at
 * @property {string | null} player_id null for the refund of a deposit
 * @property {string | null} username
 * @property {number | null} owed by the player, now
 * @property {string | null} deposit_id
 * @property {string[]} holds
 * @property {{attempts: number, last_error: string | null} | null} delivery
 */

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

/** @type {Record<string, string>} */
const CAUSES = {
  large: 'Large, counting the last 24 hours',
  recent_deposits: 'Draws on recent deposits',
  unverified: 'Identity not verified',
  suspended: 'Player suspended or charged back',
  flagged: 'Flagged: see Fair play',
  over_budget: "Over the player's deposit limit",
  balance_limit: 'Wallet would pass the largest amount',
};

/** @type {Record<string, string>} */
const STATES = {
  held: 'Held for a decision',
  approved: 'Waiting to be sent',
  sent: 'With the provider',
};

/** @param {string} code */
const cause = (code) => html('span', { class: 'line' }, CAUSES[code] ?? inWords(code));

/** @param {string} time */
const since = (time) => html('time', { datetime: time, title: time }, ago(time));

/** @returns {Column<Withdrawal>[]} */
const withdrawalColumns = () => [
  { title: 'Withdrawal', kind: 'short', cell: ({ id }) => id },
  {
    title: 'For',
    cell: ({ player_id, username, deposit_id }) =>
      player_id ? playerLink(player_id, username ?? undefined) : `Refund of ${deposit_id}`,
  },
  { title: 'Asked', kind: 'short', cell: ({ requested_at }) => since(requested_at) },
  {
    title: currency.code,
    kind: 'number',
    cell: ({ amount, requested_at: at }) =>
      amountLink(amount, { account: 'liabilities:withdrawals', from: at, to: at }),
  },
];

/** @param {Withdrawal} withdrawal */
function decisions({ id, amount, username }) {
  const much = moneyWithCode(amount);
  return [
    decisionButton('withdrawal', id, true, `The provider is told to pay ${much} to ${username}.`),
    decisionButton('withdrawal', id, false, `${much} goes back to the wallet of ${username}.`),
  ];
}

/** @returns {Column<Withdrawal>[]} */
export const heldColumns = () => [
  ...withdrawalColumns(),
  {
    title: 'Why held',
    cell: ({ holds, owed }) => [
      ...holds.map(cause),
      !!owed && aside(`Now owes ${moneyWithCode(owed)}`),
    ],
  },
  { title: 'Decision', kind: 'actions', cell: decisions },
];

/** @param {Withdrawal} withdrawal */
function state({ status, delivery }) {
  const failure = delivery?.last_error;
  const tries = counted(delivery?.attempts ?? 0, 'try', 'tries');
  return [STATES[status] ?? inWords(status), failure && aside(`After ${tries}: ${failure}`)];
}

/** @returns {Column<Withdrawal>[]} */
export const unpaidColumns = () => [
  ...withdrawalColumns(),
  { title: 'State', cell: state },
  { title: 'Outcome', kind: 'actions', cell: (w) => w.status !== 'held' && outcomeButton(w) },
];

/** @param {Deposit} deposit */
function refundButton({ id, in_suspense, reference }) {
  const send = deed(`/v1/staff/deposits/${id}/refund`);
  return button('Refund', () =>
    confirmDeed({
      title: `Refund deposit ${id}`,
      summary: `The provider is told to return ${moneyWithCode(in_suspense)} of ${reference}.`,
      fields: reasonField(),
      verb: 'Refund',
      act: async ({ reason }) => `Ordered the refund of ${id} as ${(await send({ reason })).id}.`,
    }),
  );
}

/** @returns {Column<Deposit>[]} */
export const suspenseColumns = () => [
  { title: 'Deposit', kind: 'short', cell: ({ id }) => id },
  {
    title: 'Reference',
    cell: ({ reference, player_id }) => [reference, aside(`for ${player_id}`)],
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
