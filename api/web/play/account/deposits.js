/** @file The player's deposits, and what became of each. */
import { aside, card, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { money, moneyWithCode } from '../../common/money.js';
import { localTime } from '../labels.js';
import { liveTable } from './live.js';
import { depositButton, supportLink } from './remedies.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Column } from '../../common/table.js' */

/** @typedef {{id: string, amount: number, status: string, cause: string | null, kept: number, at: string}} Deposit */

/** @type {Record<string, string>} */
const STATUSES = {
  started: 'Not paid yet',
  credited: 'Credited',
  suspense: 'Not credited',
  refunding: 'Being refunded',
  refunded: 'Refunded',
  charged_back: 'Charged back',
};

/** @type {Record<string, string>} */
const CAUSES = {
  unverified: 'Your identity was not verified.',
  underage: 'You are too young to play for money.',
  region_blocked: 'Playing for money is not offered where you live.',
  suspended: 'Your account was suspended.',
  account_closed: 'Your account was closed.',
  self_excluded: 'You had excluded yourself.',
  cooling_off: 'You were cooling off.',
  over_budget: 'It would have passed your own deposit limit.',
  balance_limit: 'It is more than your wallet can hold.',
};

/** @type {Record<string, string>} */
const WAYS_BACK = {
  suspense: 'Our staff will refund it to the card or account that you paid from.',
  refunding: 'It is on its way back to the card or account that you paid from.',
  refunded: 'It went back to the card or account that you paid from.',
};

/** @param {Deposit} deposit */
const explanation = ({ status, cause, kept, amount }) =>
  kept > 0 && kept < amount
    ? `${money(amount - kept)} of it was taken back.`
    : [cause && CAUSES[cause], WAYS_BACK[status]].filter(Boolean).join(' ');

/** @type {Column<Deposit>[]} */
const COLUMNS = [
  {
    title: 'Status',
    cell(deposit) {
      const words = explanation(deposit);
      return [
        STATUSES[deposit.status],
        aside(localTime(deposit.at)),
        words && html('p', {}, words, ' ', deposit.status === 'suspense' && supportLink()),
      ];
    },
  },
  { title: 'Amount', kind: 'number', cell: ({ amount }) => money(amount) },
];

export const depositsCard = () =>
  card(
    { title: 'Deposits', tools: depositButton() },
    liveTable('/v1/deposits', COLUMNS, 'You have made none.'),
  );

/**
 * For a player who is back from paying.
 * @param {Deposit} deposit
 * @param {Content} onward
 */
export function depositNotice(deposit, onward) {
  const subject = `Your deposit of ${moneyWithCode(deposit.amount)}`;
  switch (deposit.status) {
    case 'started':
      return notice(
        'plain',
        `${subject} has not arrived yet.`,
        'If you paid, it will show here by itself. If you did not, nothing is charged. ',
        supportLink(),
      );
    case 'credited':
      return notice('good', `${subject} has arrived.`, onward);
    default:
      return notice(
        'warn',
        `${subject}: ${STATUSES[deposit.status].toLowerCase()}.`,
        explanation(deposit),
        ' ',
        supportLink(),
      );
  }
}
