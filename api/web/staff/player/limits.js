/** @file The limits that a player has set, and recording a self-exclusion that they ask for. */
import { aside, card, empty, notice } from '../../common/components.js';
import { field } from '../../common/form.js';
import { currency, money } from '../../common/money.js';
import { table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { actionButton } from '../shell/action.js';
import { EVERY_ACCOUNT } from '../support/actions.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Budget, File } from './types.js' */

/** @type {Record<string, string>} */
const BUDGETS = {
  stake: 'Each stake',
  loss_day: 'Loss in a day',
  loss_week: 'Loss in a week',
  loss_month: 'Loss in 30 days',
  deposit_day: 'Deposits in a day',
  deposit_week: 'Deposits in a week',
  deposit_month: 'Deposits in 30 days',
};

/** @param {number | null} limit */
const limitText = (limit) => (limit === null ? 'None' : money(limit));

/** @returns {Column<Budget & {name: string}>[]} */
const budgetColumns = () => [
  {
    title: 'Budget',
    cell: ({ name, pending }) => [
      name,
      pending && aside(`${limitText(pending.limit)} from ${dayAndTime(pending.from)} UTC`),
    ],
  },
  { title: `Limit, ${currency.code}`, kind: 'number', cell: ({ limit }) => limitText(limit) },
  { title: 'Used', kind: 'number', cell: ({ used }) => used !== null && money(used) },
];

/** @param {File} file */
const exclusionButton = ({ id, username, self_excluded_until: until }) =>
  actionButton({
    label: 'Record a self-exclusion',
    verb: 'Exclude them',
    title: `Record a self-exclusion for ${username}`,
    summary: `Only if they have asked for it. From now they cannot start a game or deposit, on ${EVERY_ACCOUNT}. They can still withdraw.`,
    fields: () => [
      notice(
        'warn',
        'This cannot be undone or shortened, by you or by anyone.',
        until &&
          `They are excluded until ${dayAndTime(until)} UTC. An earlier end changes nothing.`,
      ),
      field('Months, at least 6', {
        name: 'months',
        type: 'number',
        min: 6,
        max: 1200,
        required: true,
      }),
    ],
    path: `players/${id}/self-exclusion`,
    body: ({ months }) => ({ months: Number(months) }),
    done: (account) =>
      `${username} is excluded until ${dayAndTime(account.self_excluded_until)} UTC.`,
  });

/**
 * @param {File} file
 * @param {boolean} acts
 */
export function limitsCard(file, acts) {
  const set = Object.entries(BUDGETS)
    .map(([kind, name]) => ({ name, ...file.budgets[kind] }))
    .filter(({ limit }) => limit !== null);
  return card(
    { title: 'Their own limits', tools: acts && exclusionButton(file) },
    set.length > 0 ? table(budgetColumns(), set) : empty('They have set no budget.'),
  );
}
