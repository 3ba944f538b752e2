/** @file Withdrawals and refunds on their way out, and what finance decides about them. */
import { aside } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted, currency, moneyWithCode } from '../../common/money.js';
import { actionButton } from '../shell/action.js';
import { amountLink, inWords, playerLink, since } from './books.js';
import { cause } from './causes.js';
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
 * @property {string[]} holds today's, while it is held
 * @property {boolean} tried whether the provider may have the order
 * @property {{attempts: number, last_error: string | null} | null} delivery
 */

/** @type {Record<string, string>} */
const STATES = {
  held: 'Held for a decision',
  approved: 'Waiting to be sent',
  sent: 'With the provider',
  failed: 'Not paid, and returned',
};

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
export const whyHeld = ({ holds, owed, tried }) => [
  ...holds.map(cause),
  holds.length === 0 && 'Nothing holds it any more',
  !!owed && aside(`Now owes ${moneyWithCode(owed)}`),
  tried && aside('Already tried: the provider may have it'),
];

/**
 * One that was tried cannot be rejected, since it may have been paid.
 * @param {Withdrawal} withdrawal that is held
 */
export function withdrawalDecisions(withdrawal) {
  const { id, amount, username, deposit_id, holds, tried } = withdrawal;
  const kind = deposit_id ? 'refund' : 'withdrawal';
  const payee = deposit_id ? `whoever paid ${deposit_id}` : username;
  const much = moneyWithCode(amount);
  const path = `withdrawals/${id}/decision`;
  const approve = actionButton({
    label: 'Approve',
    look: 'primary',
    title: `Approve ${kind} ${id}`,
    summary: `The provider is told to pay ${much} to ${payee}${holds.length > 0 ? ', in spite of this:' : '.'}`,
    fields: () =>
      holds.length > 0 &&
      html(
        'ul',
        { class: 'points' },
        holds.map((code) => html('li', {}, cause(code))),
      ),
    path,
    body: () => ({ approved: true, holds }),
    done: () => `Approved ${kind} ${id}.`,
  });
  const reject = actionButton({
    label: 'Reject',
    title: `Reject ${kind} ${id}`,
    summary: deposit_id
      ? `Nothing is sent. What the provider has not taken back of ${much} returns to suspense.`
      : `${much} goes back to the wallet of ${username}, after paying what that owes.`,
    path,
    body: () => ({ approved: false }),
    done: () => `Rejected ${kind} ${id}.`,
  });
  return [approve, tried ? outcomeButton(withdrawal) : reject];
}

/** @returns {Column<Withdrawal>[]} */
export const heldColumns = () => [
  ...withdrawalColumns(),
  { title: 'Why held', cell: whyHeld },
  { title: 'Decision', kind: 'actions', cell: withdrawalDecisions },
];

/** @param {{status: string, delivery?: Withdrawal['delivery']}} withdrawal */
export function withdrawalState({ status, delivery }) {
  const failure = delivery?.last_error;
  const tries = counted(delivery?.attempts ?? 0, 'try', 'tries');
  return [STATES[status] ?? inWords(status), failure && aside(`After ${tries}: ${failure}`)];
}

/** @returns {Column<Withdrawal>[]} */
export const unpaidColumns = () => [
  ...withdrawalColumns(),
  { title: 'State', cell: withdrawalState },
  { title: 'Outcome', kind: 'actions', cell: (w) => w.status !== 'held' && outcomeButton(w) },
];
