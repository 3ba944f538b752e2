/** @file The wallet: its balance, its history, and withdrawals. */
import { get, idempotentPost } from '../../common/api.js';
import { aside, asyncContent, button, card, figure, link } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { confirmAction, field } from '../../common/form.js';
import { currency, money, moneyWithCode, parseMoney } from '../../common/money.js';
import { fetchedTable } from '../../common/table.js';
import { heading, tabs } from '../components.js';
import { localTime, signedMoney } from '../labels.js';
import { refreshState, state } from '../state.js';

/** @import { Column } from '../../common/table.js' */

/** @type {Record<string, string>} */
const KINDS = {
  play_money: 'Play money',
  stake: 'Stake',
  payout: 'Payout',
  refund: 'Stake returned',
  deposit: 'Deposit',
  chargeback: 'Deposit charged back',
  deposit_refund: 'Deposit refunded',
  debt_repayment: 'Debt of your other account repaid',
  chargeback_reversal: 'Chargeback reversed',
  withdrawal: 'Withdrawal',
  withdrawal_returned: 'Withdrawal returned',
  goodwill: 'Goodwill',
  manual: 'Correction',
};

/** @type {Record<string, string>} */
const STATUSES = {
  held: 'Being reviewed',
  approved: 'Approved',
  sent: 'On its way',
  paid: 'Paid',
  failed: 'Failed, and returned to you',
  rejected: 'Refused, and returned to you',
};

/** @type {Column<{kind: string, match_id: string | null, amount: number, balance: number, posted_at: string}>[]} */
const HISTORY_COLUMNS = [
  {
    title: 'What',
    cell: ({ kind, match_id, posted_at }) => [
      match_id ? link(`#/game/${match_id}`, KINDS[kind]) : KINDS[kind],
      aside(localTime(posted_at)),
    ],
  },
  {
    title: 'Amount',
    kind: 'number',
    cell: ({ amount }) => html('b', { class: amount > 0 && 'up' }, signedMoney(amount)),
  },
  { title: 'Balance', kind: 'number', cell: ({ balance }) => money(balance) },
];

/** @type {Column<{amount: number, status: string, requested_at: string}>[]} */
const WITHDRAWAL_COLUMNS = [
  {
    title: 'Status',
    cell: ({ status, requested_at }) => [STATUSES[status], aside(localTime(requested_at))],
  },
  { title: 'Amount', kind: 'number', cell: ({ amount }) => money(amount) },
];

/** @param {string} current */
export const accountTabs = (current) =>
  tabs('Account', [
    [`#/player/${state.me.id}`, 'Profile', current === 'profile'],
    ['#/wallet', 'Wallet', current === 'wallet'],
    ['#/limits', 'Limits and breaks', current === 'limits'],
  ]);

function withdraw() {
  const send = idempotentPost('/v1/withdrawals');
  confirmAction({
    title: 'Withdraw',
    summary: `You have ${moneyWithCode(state.wallet.available)}. Some withdrawals are reviewed before they are sent.`,
    fields: field(`Amount in ${currency.code}`, {
      name: 'amount',
      inputmode: 'decimal',
      required: true,
    }),
    verb: 'Withdraw',
    async act(values) {
      const { amount, status } = await send({ amount: parseMoney(values.amount) });
      await refreshState();
      return `Your withdrawal of ${moneyWithCode(amount)}: ${STATUSES[status].toLowerCase()}.`;
    },
  });
}

async function balances() {
  const [{ available, in_play, owed }, { month }] = await Promise.all([
    get('/v1/wallet'),
    get('/v1/me/activity'),
    refreshState(),
  ]);
  const unit = currency.code;
  const source = state.info.sandbox ? 'Play money' : `Deposits name your id, ${state.me.id}`;
  return html(
    'div',
    { class: 'figures' },
    figure({ label: 'Available', value: money(available), unit, note: source }),
    figure({ label: 'In play', value: money(in_play), unit, note: 'Staked in a live game' }),
    figure({
      label: 'Last 30 days',
      value: signedMoney(month.net),
      unit,
      note: `Of ${money(month.staked)} staked`,
    }),
    owed > 0 && figure({ label: 'Owed', value: money(owed), unit, note: 'After a chargeback' }),
  );
}

export const wallet = () => [
  html('div', { class: 'card-head' }, heading('Wallet'), accountTabs('wallet')),
  asyncContent(balances),
  html(
    'div',
    { class: 'split' },
    card(
      { title: 'History' },
      fetchedTable('/v1/wallet/statement', HISTORY_COLUMNS, 'Nothing has come or gone yet.'),
    ),
    card(
      { title: 'Withdrawals', tools: button('Withdraw', withdraw, 'primary') },
      fetchedTable('/v1/withdrawals', WITHDRAWAL_COLUMNS, 'You have made none.'),
    ),
  ),
];
