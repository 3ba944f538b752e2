/** @file The player's withdrawals, and asking for one exactly once. */
import { newKey } from '../../client/src/index.js';
import { messageOf, postWithKey } from '../../common/api.js';
import { aside, button, card, notice } from '../../common/components.js';
import { html, refill } from '../../common/dom.js';
import { announce, confirmAction, field } from '../../common/form.js';
import { currency, money, moneyWithCode, parseMoney } from '../../common/money.js';
import { closeSignal } from '../components.js';
import { localTime } from '../labels.js';
import { onAccountChange, refreshAccount, state } from '../state.js';
import { liveTable } from './live.js';

/** @import { Column } from '../../common/table.js' */

/** The server remembers a key for a day. */
const KEY_KEPT_MS = 23 * 3_600_000;
/** These say what became of the key. Any other failure leaves that open. */
const REFUSED = [400, 409];

/** @type {Record<string, string>} */
const STATUSES = {
  held: 'Being reviewed',
  approved: 'Approved',
  sent: 'On its way',
  paid: 'Paid',
  failed: 'Failed, and returned to you',
  rejected: 'Refused, and returned to you',
};

const SANDBOX_REVIEW =
  'To play the reviewer, open the link for finance that the sandbox printed, and go to Approvals.';

/** @type {Column<{amount: number, status: string, requested_at: string}>[]} */
const COLUMNS = [
  {
    title: 'Status',
    cell: ({ status, requested_at }) => [
      STATUSES[status],
      aside(localTime(requested_at)),
      status === 'held' && state.info.sandbox && html('p', {}, SANDBOX_REVIEW),
    ],
  },
  { title: 'Amount', kind: 'number', cell: ({ amount }) => money(amount) },
];

const storageName = () => `barricade.withdrawal.${state.me.id}`;

/**
 * The request that was sent and not answered, from any tab and through reloads.
 * @returns {{key: string, amount: number, at: number} | undefined}
 */
function unanswered() {
  const kept = JSON.parse(localStorage.getItem(storageName()) ?? 'null');
  return kept && Date.now() - kept.at < KEY_KEPT_MS ? kept : undefined;
}

const withdrawable = () => Math.max(0, state.wallet.available - state.wallet.owed);

function allowance() {
  const debt = state.wallet.owed > 0 ? `, since you owe ${money(state.wallet.owed)}` : '';
  return `You can withdraw up to ${moneyWithCode(withdrawable())}${debt}.`;
}

/**
 * Until a request is answered, every try has its key, so at most one of them takes effect.
 * @param {{key: string, amount: number, at: number}} request
 * @returns {Promise<string>} what to tell the player
 */
async function send(request) {
  const name = storageName();
  const repeat = 'Your earlier withdrawal had reached us. Nothing more was withdrawn.';
  localStorage.setItem(name, JSON.stringify(request));
  try {
    const { key, amount } = request;
    const { reply, replayed } = await postWithKey('/v1/withdrawals', key, { amount });
    localStorage.removeItem(name);
    const status = STATUSES[reply.status].toLowerCase();
    return replayed ? repeat : `Your withdrawal of ${moneyWithCode(amount)}: ${status}.`;
  } catch (error) {
    const { status, code } = /** @type {{status: number, code?: string}} */ (error);
    if (code === 'key_reused') {
      localStorage.removeItem(name);
      return 'Your earlier request had reached us, so this one was not made. See your withdrawals.';
    }
    if (REFUSED.includes(status)) {
      localStorage.removeItem(name);
      throw error;
    }
    throw new Error(`${messageOf(error)} Trying again will not withdraw twice.`);
  } finally {
    refreshAccount();
  }
}

function withdraw() {
  /** Kept here too, since another tab may settle it and clear the storage. */
  let earlier = unanswered();
  const summary = html('p');
  const update = () =>
    refill(summary, state.wallet, () => `${allowance()} Some withdrawals are reviewed first.`);
  const { dialog } = confirmAction({
    title: 'Withdraw',
    fields: [
      summary,
      earlier &&
        notice(
          'warn',
          `We could not confirm your withdrawal of ${moneyWithCode(earlier.amount)}.`,
          'Try it again to be sure. It will not be made twice.',
        ),
      field(`Amount in ${currency.code}`, {
        name: 'amount',
        inputmode: 'decimal',
        required: true,
        value: earlier && money(earlier.amount).replaceAll(',', ''),
      }),
    ],
    verb: 'Withdraw',
    async act(values) {
      const amount = parseMoney(values.amount);
      earlier ??= unanswered();
      if (!earlier && amount > withdrawable()) {
        throw new Error(allowance());
      }
      earlier = { key: newKey(), at: Date.now(), ...earlier, amount };
      const outcome = await send(earlier).catch((error) => {
        earlier = REFUSED.includes(error.status) ? undefined : earlier;
        throw error;
      });
      announce(outcome);
    },
  });
  onAccountChange(update, closeSignal(dialog));
  update();
}

export const withdrawalsCard = () =>
  card(
    { title: 'Withdrawals', tools: button('Withdraw', withdraw) },
    liveTable('/v1/withdrawals', COLUMNS, 'You have made none.'),
  );
