/** @file What stops a player, why, and the buttons that lift what staff may lift. */
import { aside, notice } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted, moneyWithCode } from '../../common/money.js';
import { dayAndTime } from '../../common/time.js';
import { actionButton } from '../shell/action.js';
import { idLink } from '../shell/links.js';
import { EVERY_ACCOUNT, mayAct, suspensionButton, unsilenceButton } from '../support/actions.js';
import { quoted } from '../support/conduct.js';

/** @import { Content } from '../../common/dom.js' */
/** @import { Member } from '../shell/app.js' */
/** @import { Decision, File } from './types.js' */

/** @param {string | null} time */
const utc = (time) => `${dayAndTime(time ?? '')} UTC`;

/**
 * @param {Decision | null} decision
 * @param {string} [lead]
 */
export const decided = (decision, lead = 'By') =>
  decision &&
  html('div', {}, aside(`${lead} ${decision.by}, ${utc(decision.at)}`), quoted(decision.reason));

/** @param {File} file */
function chargebacksAndDebt({ id, chargeback_block: block, balance: { owed_by_person: owed } }) {
  const { count = 0, items = [] } = block ?? {};
  const points = items.map(
    ({ reference, deposit_reference, amount, reversed, received_at, blocks }) => [
      `${moneyWithCode(amount - reversed)} of the deposit `,
      html('bdi', {}, deposit_reference),
      ...(blocks && blocks !== id ? [' to their account ', idLink(blocks)] : []),
      `, on ${utc(received_at)} (`,
      html('bdi', {}, reference),
      ')',
    ],
  );
  const rest = count > items.length && `${counted(count - items.length, 'earlier chargeback')}.`;
  const debt = owed > 0 ? `The person still owes ${moneyWithCode(owed)}.` : 'Nothing is owed.';
  return html(
    'ul',
    { class: 'points' },
    [...points, rest, debt].map((point) => point && html('li', {}, point)),
  );
}

/** @param {File} file */
const liftButton = (file) =>
  actionButton({
    label: 'Lift chargeback block',
    title: `Lift the chargeback block of ${file.username}`,
    summary: `These chargebacks no longer keep them from staking or depositing, on ${EVERY_ACCOUNT}. Any debt stays owed, and a new chargeback blocks them again.`,
    fields: () => chargebacksAndDebt(file),
    path: `players/${file.id}/lift-chargeback-block`,
    body: () => ({ amount: file.chargeback_block?.amount }),
    done: () => `The chargeback block of ${file.username} is lifted.`,
  });

/**
 * @typedef {object} Block
 * @property {string} what
 * @property {string} effect
 * @property {Content} [why]
 * @property {Content} [lift]
 */

const NO_GAMES = 'No new games, and no deposits.';
const NO_STAKES = 'No stakes or deposits.';

/** @type {Record<string, (file: File, member: Member) => Block>} */
const BLOCKS = {
  closed: ({ closed_at }) => ({
    what: `Closed on ${utc(closed_at)}`,
    effect: 'The player did this. Signing in reopens it, until it is erased.',
  }),
  suspended: (file, member) => ({
    what: 'Suspended',
    effect: 'No new games, deposits or chat. Withdrawals are held.',
    why: decided(file.decisions.suspension) ?? aside('Carried over from an earlier account.'),
    lift: mayAct(member) && suspensionButton({ ...file, charged_back: !!file.chargeback_block }),
  }),
  charged_back: (file, { role }) => ({
    what: `Blocked by ${counted(file.chargeback_block?.count ?? 0, 'chargeback')}`,
    effect: 'No stakes or deposits, and withdrawals are held.',
    why: chargebacksAndDebt(file),
    lift: ['support', 'finance'].includes(role) && liftButton(file),
  }),
  silenced: (file, member) => ({
    what: `Silenced until ${utc(file.silenced_until)}`,
    effect: 'No chat.',
    why: decided(file.decisions.silence),
    lift: mayAct(member) && unsilenceButton(file),
  }),
  self_excluded: ({ self_excluded_until, decisions }) => ({
    what: `Self-excluded until ${utc(self_excluded_until)}`,
    effect: `${NO_GAMES} Nobody can shorten it.`,
    why: decided(decisions.self_exclusion, 'Last recorded for them by'),
  }),
  cooling_off: ({ cooling_off_until }) => ({
    what: `Cooling off until ${utc(cooling_off_until)}`,
    effect: `${NO_GAMES} Nobody can shorten it.`,
  }),
  unverified: () => ({ what: 'Identity not verified', effect: NO_STAKES }),
  underage: ({ age, region }) => ({
    what: `Under age for ${region}, at ${age}`,
    effect: NO_STAKES,
  }),
  region_blocked: ({ region }) => ({
    what: `Staking is not offered in ${region}`,
    effect: NO_STAKES,
  }),
  terms_not_accepted: () => ({
    what: 'Current terms not accepted',
    effect: 'No new games until they accept them.',
  }),
  over_budget: () => ({
    what: 'At their own limit',
    effect: 'Their budgets leave no room for the smallest stake.',
  }),
};

/**
 * @param {File} file
 * @param {Member} member
 */
export function blockNotices(file, member) {
  if (file.blocks.length === 0) {
    return [notice('good', 'Nothing blocks this player.')];
  }
  return file.blocks.map((code) => {
    const { what, effect, why, lift } = BLOCKS[code](file, member);
    return notice('warn', `${what}.`, effect, why, lift && html('div', { class: 'lift' }, lift));
  });
}
