/** @file Goodwill: proposing it for a seat that lost, and listing it. */
import { get } from '../../common/api.js';
import { aside } from '../../common/components.js';
import { currency, money, moneyWithCode, parseMoney } from '../../common/money.js';
import { ago } from '../../common/time.js';
import { actionButton } from './action.js';
import { amountField, asId, findPlayer, idField, playerField } from './fields.js';
import { idLink } from './links.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Proposal } from '../finance/proposals.js' */
/** @import { Player } from '../support/types.js' */

/** @typedef {{players: Player[], goodwill_left: number[], items: Proposal[]}} MatchGoodwill */

const PROPOSING = {
  label: 'Propose goodwill',
  verb: 'Propose',
  path: 'proposals',
  done: (/** @type {Proposal} */ { id }) =>
    `Proposed ${id}. Another member, of finance, must approve it.`,
};

/**
 * @param {string} match_id
 * @param {Player} player
 * @param {number} left what they lost in it, less other goodwill
 * @param {string} typed
 */
function proposal(match_id, { id, username }, left, typed) {
  const amount = parseMoney(typed);
  if (amount > left) {
    const most = left > 0 ? `at most ${moneyWithCode(left)}` : 'nothing';
    throw new Error(
      `${username} can get ${most} for ${match_id}. Goodwill is at most the stake that they lost, less what is already proposed or paid.`,
    );
  }
  return { kind: 'goodwill', match_id, player_id: id, amount };
}

/**
 * False unless something is left to pay back.
 * @param {string} matchId
 * @param {Player} player
 * @param {number} left
 */
export const goodwillButton = (matchId, player, left) =>
  left > 0 &&
  actionButton({
    ...PROPOSING,
    title: `Propose goodwill for ${player.username}`,
    summary: `The house pays back up to ${moneyWithCode(left)} of what they lost in ${matchId}. The result stands, and nothing is paid until finance approves.`,
    fields: () => amountField(left),
    body: ({ amount }) => proposal(matchId, player, left, amount),
  });

export const anyGoodwillButton = () =>
  actionButton({
    ...PROPOSING,
    title: 'Propose goodwill',
    summary:
      'The house pays a player back up to what they lost in one match. Nothing is posted until another member approves.',
    fields: () => [
      playerField('Player', 'player_id', { required: true }),
      idField('Match', 'match_id', 'm_12', { required: true }),
      amountField(),
    ],
    async body(values) {
      const player = await findPlayer(values.player_id);
      const id = asId(values.match_id);
      if (!/^m_\d+$/.test(id)) {
        throw new Error('Check “Match”. Give its id, like m_12.');
      }
      /** @type {MatchGoodwill} */
      const { players, goodwill_left } = await get(`/v1/staff/matches/${id}/goodwill`);
      const seat = players.findIndex((each) => each.id === player.id);
      if (seat < 0) {
        throw new Error(`${player.username} did not play in ${id}.`);
      }
      return proposal(id, player, goodwill_left[seat], values.amount);
    },
  });

/** @param {Proposal} goodwill */
function state({ status, decider, transaction_id }) {
  if (transaction_id) {
    return ['Paid as ', idLink(transaction_id), aside(`Approved by ${decider}`)];
  }
  return status === 'pending' ? 'Waits for approval' : `Rejected by ${decider}`;
}

/**
 * @param {Column<Proposal>} other the match on a player's page, and the player on a match's
 * @returns {Column<Proposal>[]}
 */
export const goodwillColumns = (other) => [
  { title: 'Proposal', kind: 'short', cell: ({ id }) => id },
  other,
  { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
  { title: 'Reason', cell: whyProposed },
  { title: 'State', cell: state },
];

/** @param {Proposal} proposed */
export const whyProposed = ({ reason, proposer, proposed_at }) => [
  reason,
  aside(`${proposer}, ${ago(proposed_at)}`),
];
