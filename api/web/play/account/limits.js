/** @file Budgets, breaks, blocks, and closing the account. */
import { get, idempotentPost, messageOf } from '../../common/api.js';
import { aside, asyncContent, button, card, link, notice, row } from '../../common/components.js';
import { fill, html } from '../../common/dom.js';
import { announce, confirmAction, field, form } from '../../common/form.js';
import { counted, currency, money, parseMoney } from '../../common/money.js';
import { refresh } from '../../common/route.js';
import { signOut } from '../../common/session.js';
import { fetchedTable, table } from '../../common/table.js';
import { MINUTE_MS } from '../../common/time.js';
import { asyncButton, heading } from '../components.js';
import { localTime, signedMoney } from '../labels.js';
import { liveContent } from './live.js';
import { accountTabs } from './wallet.js';

/** @import { Column } from '../../common/table.js' */

/** @typedef {{limit: number | null, used: number | null, pending: {limit: number | null, from: string} | null}} Budget */

const BUDGETS = {
  loss_day: 'Loss in 24 hours',
  loss_week: 'Loss in 7 days',
  loss_month: 'Loss in 30 days',
  deposit_day: 'Deposits in 24 hours',
  deposit_week: 'Deposits in 7 days',
  deposit_month: 'Deposits in 30 days',
  stake: 'One stake',
};

const PERIODS = { day: '24 hours', week: '7 days', month: '30 days', all: 'Ever' };

/** @param {number | null} limit */
const typed = (limit) => (limit === null ? '' : money(limit).replaceAll(',', ''));

/** @param {string} text */
const parseLimit = (text) => (text === '' ? null : /^[0.]+$/.test(text) ? 0 : parseMoney(text));

/** @param {string} kind */
async function cancelPending(kind) {
  /** @type {Record<string, Budget>} */
  const now = await idempotentPost('/v1/me/budgets/cancel-pending')({ kind });
  refresh();
  // By the reply, since the wait may have ended while the page stood open.
  const { limit } = now[kind];
  announce(
    `Nothing is pending. ${limit === null ? 'There is no limit.' : `The limit is ${money(limit)}.`}`,
  );
}

/**
 * @param {string} kind
 * @param {Budget} budget
 */
function budgetNote(kind, { limit, used, pending }) {
  const left =
    limit !== null && used !== null && aside(`${money(Math.max(0, limit - used))} left.`);
  if (!pending || limit === null) {
    return left;
  }
  const next = pending.limit === null ? 'No limit' : money(pending.limit);
  return [
    left,
    html(
      'div',
      { class: 'pending-limit' },
      aside(`${next} from ${localTime(pending.from)}.`),
      asyncButton('Cancel this change', () => cancelPending(kind)),
    ),
  ];
}

async function budgets() {
  /** @type {Record<string, Budget>} */
  const now = await get('/v1/me/budgets');
  const errorBox = html('div');
  const fields = Object.entries(BUDGETS).map(([name, label]) =>
    html(
      'div',
      {},
      field(label, {
        name,
        inputmode: 'decimal',
        placeholder: 'No limit',
        value: typed(now[name].limit),
      }),
      budgetNote(name, now[name]),
    ),
  );

  /** @param {Record<string, string>} values */
  async function save(values) {
    try {
      const changed = Object.entries(values).filter(
        ([name, text]) => text !== typed(now[name].limit),
      );
      await idempotentPost('/v1/me/budgets')(
        Object.fromEntries(changed.map(([name, text]) => [name, parseLimit(text)])),
      );
      refresh();
      announce('Your limits are saved.');
    } catch (error) {
      fill(errorBox, notice('bad', messageOf(error)));
    }
  }
  return form(
    'stack',
    save,
    html(
      'p',
      {},
      'A tighter limit acts at once. A looser one waits 24 hours. They cover every account that is verified as yours.',
    ),
    html('div', { class: 'budgets' }, fields),
    errorBox,
    row(html('button', { class: 'primary' }, 'Save limits')),
  );
}

/**
 * @param {string} verb
 * @param {string} path
 * @param {{name: string, min: number, max: number}} length
 */
const breakButton = (verb, path, length) =>
  button(verb, () => {
    const send = idempotentPost(path);
    confirmAction({
      title: verb,
      summary:
        'You can start no game until it is over. Nobody can shorten it, not even our staff. You can still withdraw.',
      fields: field(`For how many ${length.name}, from ${length.min}`, {
        ...length,
        type: 'number',
        required: true,
      }),
      verb: 'Start the break',
      async act(values) {
        await send({ [length.name]: Number(values[length.name]) });
        return 'Your break has started.';
      },
    });
  });

/** @param {Record<string, string>} account */
function breaks({ self_excluded_until: excluded, cooling_off_until: cooling }) {
  const runs = (/** @type {string | null} */ until) =>
    until !== null && Date.parse(until) > Date.now();
  return [
    runs(excluded) && notice('warn', `You are self-excluded until ${localTime(excluded)}.`),
    runs(cooling) && notice('warn', `You are cooling off until ${localTime(cooling)}.`),
    html('p', {}, 'Stop for some days, or for six months and more.'),
    row(
      breakButton('Cool off', '/v1/me/cool-off', { name: 'days', min: 1, max: 42 }),
      breakButton('Exclude myself', '/v1/me/self-exclusion', { name: 'months', min: 6, max: 1200 }),
    ),
  ];
}

async function activity() {
  const periods = await get('/v1/me/activity');
  /** @type {Column<[string, string]>[]} */
  const columns = [
    { title: 'In', cell: ([, label]) => label },
    {
      title: 'Played',
      cell: ([name]) => [
        counted(periods[name].matches, 'game'),
        aside(`${Math.round(periods[name].played_ms / MINUTE_MS)} min`),
      ],
    },
    {
      title: 'Result',
      kind: 'number',
      cell: ([name]) => [
        signedMoney(periods[name].net),
        periods[name].in_play > 0 && aside(`${money(periods[name].in_play)} in play`),
      ],
    },
  ];
  return table(columns, Object.entries(PERIODS));
}

/** @type {Column<{id: string, username: string}>[]} */
const BLOCK_COLUMNS = [
  { title: 'Player', cell: ({ id, username }) => link(`#/player/${id}`, username) },
  {
    title: 'Block',
    kind: 'actions',
    cell: ({ id }) =>
      asyncButton('Unblock', () => idempotentPost(`/v1/players/${id}/unblock`)().then(refresh)),
  },
];

const closeAccount = () =>
  confirmAction({
    title: 'Close your account',
    summary:
      'Withdraw your balance first. Signing in again reopens the account, until it is erased.',
    verb: 'Close it',
    act: () => idempotentPost('/v1/me/close')().then(() => signOut('Your account is closed.')),
  });

export const limits = () => [
  html('div', { class: 'card-head' }, heading('Limits and breaks'), accountTabs('limits')),
  html(
    'div',
    { class: 'split' },
    html(
      'div',
      { class: 'stack' },
      card({ title: `Limits, in ${currency.code}` }, asyncContent(budgets)),
      card(
        { title: 'Take a break' },
        liveContent(() => get('/v1/me/account'), breaks),
      ),
    ),
    html(
      'div',
      { class: 'stack' },
      card({ title: 'Your play', tools: aside('On all your accounts') }, asyncContent(activity)),
      card(
        { title: 'Blocked players' },
        fetchedTable('/v1/me/blocks', BLOCK_COLUMNS, 'You have blocked nobody.'),
      ),
      row(button('Close my account', closeAccount)),
    ),
  ),
];
