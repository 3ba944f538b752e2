/** @file The wallet: its balance and history, and what stands between the player and a deposit. */
import { get } from '../../common/api.js';
import { aside, card, figure, link, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { currency, money } from '../../common/money.js';
import { heading, tabs } from '../components.js';
import { localTime, signedMoney } from '../labels.js';
import { refreshAccount, state } from '../state.js';
import { depositNotice, depositsCard } from './deposits.js';
import { liveContent, liveTable } from './live.js';
import { depositButton, reasonList, supportLink } from './remedies.js';
import { withdrawalsCard } from './withdrawals.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Visit } from '../types.js' */
/** @import { Deposit } from './deposits.js' */
/** @import { Reason } from './remedies.js' */

/** The reasons against a stake that stop any deposit too. */
const DEPOSIT_BARS = [
  'unverified',
  'underage',
  'region_blocked',
  'terms_not_accepted',
  'self_excluded',
  'cooling_off',
  'suspended',
];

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
  restitution: 'Stakes returned for fair play',
  manual: 'Correction',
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

/** @param {string} current */
export const accountTabs = (current) =>
  tabs('Account', [
    [`#/player/${state.me.id}`, 'Profile', current === 'profile'],
    ['#/wallet', 'Wallet', current === 'wallet'],
    ['#/limits', 'Limits and breaks', current === 'limits'],
  ]);

async function readBalances() {
  const [wallet, { month }] = await Promise.all([get('/v1/wallet'), get('/v1/me/activity')]);
  return { ...wallet, net: month.net, staked: month.staked };
}

/** @param {Record<string, number>} balances */
function balanceFigures({ available, in_play, owed, net, staked }) {
  const unit = currency.code;
  const { sandbox, cashier } = state.info;
  const use = owed > 0 ? 'Before what you owe' : 'To stake or withdraw';
  const source = cashier ? use : `Deposits name your id, ${state.me.id}`;
  return html(
    'div',
    { class: 'figures' },
    figure({
      label: 'Available',
      value: money(available),
      unit,
      note: sandbox ? 'Play money' : source,
    }),
    figure({ label: 'In play', value: money(in_play), unit, note: 'Staked in a live game' }),
    figure({
      label: 'Last 30 days',
      value: signedMoney(net),
      unit,
      note: `Of ${money(staked)} staked`,
    }),
    owed > 0 &&
      figure({
        label: 'Owed',
        value: money(owed),
        unit,
        note: 'After a chargeback, a refund or cheating',
      }),
  );
}

/**
 * What is in the way, and what came of a visit to a provider.
 * @param {Visit['query']} query
 */
function notices({ from, next }) {
  async function read() {
    const [{ reasons }, deposits] = await Promise.all([
      get('/v1/eligibility', { stake: `${state.info.stake_min}` }),
      from === 'deposit' && get('/v1/deposits', { limit: '1' }),
    ]);
    /** @type {string[]} */
    const codes = reasons.map((/** @type {Reason} */ { code }) => code);
    return {
      bars: reasons.filter((/** @type {Reason} */ { code }) => DEPOSIT_BARS.includes(code)),
      unverified: codes.includes('unverified'),
      short: codes.includes('insufficient_funds'),
      deposit: /** @type {Deposit | undefined} */ (deposits?.items?.[0]),
    };
  }
  return liveContent(read, ({ bars, unverified, short, deposit }) => {
    const onward = next?.startsWith('/')
      ? link(`#${next}`, 'Back to your game')
      : link('#/', 'Find a game');
    const step = bars.length === 0 && ((short && depositButton('Make a deposit')) || onward);
    const verdict = unverified
      ? notice(
          'plain',
          'Your identity is not confirmed yet.',
          'If you finished the check, its result will show here by itself. If it failed, try again. ',
          supportLink(),
        )
      : notice('good', 'Your identity is verified.', step);
    return [
      from === 'verification' && verdict,
      deposit && depositNotice(deposit, onward),
      ...reasonList(bars, refreshAccount),
    ];
  });
}

/** @param {Visit} visit */
export const wallet = ({ query }) => [
  html('div', { class: 'card-head' }, heading('Wallet'), accountTabs('wallet')),
  notices(query),
  liveContent(readBalances, balanceFigures),
  html(
    'div',
    { class: 'split' },
    html('div', { class: 'stack' }, depositsCard(), withdrawalsCard()),
    card(
      { title: 'History' },
      liveTable('/v1/wallet/statement', HISTORY_COLUMNS, 'Nothing has come or gone yet.'),
    ),
  ),
];
