/** @file What a confirmed flag would return to whom, and proposing and approving that. */
import { get } from '../../common/api.js';
import { aside, asyncContent, card, empty, facts, notice, row } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted, currency, money, moneyWithCode } from '../../common/money.js';
import { table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { whyHeld, withdrawalDecisions } from '../finance/withdrawals.js';
import { actionButton } from '../shell/action.js';
import { whyProposed } from '../shell/goodwill.js';
import { idLink, playerLink } from '../shell/links.js';
import { quoted } from './conduct.js';

/** @import { Column } from '../../common/table.js' */
/** @import { Proposal } from '../finance/proposals.js' */
/** @import { Withdrawal } from '../finance/withdrawals.js' */
/** @import { Member } from '../shell/app.js' */
/** @import { Player } from './types.js' */

/**
 * @typedef {object} Restitution
 * @property {Player} player
 * @property {string} digest
 * @property {number} amount
 * @property {number} fees
 * @property {{player: Player, amount: number}[]} wallets
 * @property {number} owed
 * @property {number} rating
 * @property {{player: Player, games: number, amount: number, rating: number}[]} victims
 * @property {{match_id: string, player_id: string, ended_at: string, arena: boolean, lost: number,
 *   goodwill: number, amount: number, rating: number}[]} losses
 * @property {boolean} more
 * @property {Proposal | null} pending
 * @property {boolean} outdated
 * @property {Withdrawal[]} withdrawals
 * @property {Proposal[]} decided
 */

const KINDS = ['engine_help', 'outside_help'];

/** @param {number} change */
const points = (change) => (change > 0 ? `+${change}` : `${change}`.replace('-', '−'));

/** @param {Restitution} shown */
const gameCount = ({ losses }) => new Set(losses.map(({ match_id }) => match_id)).size;

/** @param {Restitution} shown */
function inShort(shown) {
  const { amount, fees, owed, player, victims } = shown;
  const whom = `${counted(victims.length, 'player')} for ${counted(gameCount(shown), 'game')}`;
  return amount === 0
    ? `Ratings go back to ${whom}. No money moves.`
    : `${moneyWithCode(amount)} goes back to ${whom}: ${money(fees)} from our fees, ${money(amount - fees - owed)} from what ${player.username} has, and ${money(owed)} that they will owe. What the games did to ratings and arenas is taken back.`;
}

/** @param {Restitution} shown */
function whoPays({ fees, wallets, owed, player, amount }) {
  /** @type {[import('../../common/dom.js').Content, number][]} */
  const sources = [['Our fees on these games', fees]];
  wallets.forEach((one) => sources.push([['The balance of ', playerLink(one.player)], one.amount]));
  sources.push([['Booked as owed by ', playerLink(player)], owed]);
  return table(
    [
      { title: 'Paid from', cell: ([name]) => name, total: 'Total' },
      {
        title: currency.code,
        kind: 'number',
        cell: ([, part]) => money(part),
        total: money(amount),
      },
    ],
    sources,
  );
}

/** @param {Restitution} shown */
const whoGets = ({ victims, amount }) =>
  table(
    [
      {
        title: 'Returned to',
        cell: ({ player }) => [playerLink(player), player.closed && aside('The account is closed')],
        total: 'Total',
      },
      { title: 'Games', kind: 'number', cell: ({ games }) => `${games}` },
      { title: 'Rating', kind: 'number', cell: ({ rating }) => points(rating) },
      {
        title: currency.code,
        kind: 'number',
        cell: (one) => money(one.amount),
        total: money(amount),
      },
    ],
    victims,
  );

/** @param {Restitution} shown */
function games({ losses, victims }) {
  const names = new Map(victims.map(({ player }) => [player.id, player.username]));
  return table(
    [
      {
        title: 'Game',
        kind: 'short',
        cell: ({ match_id, arena }) => [idLink(match_id), arena && aside('In an arena')],
      },
      { title: 'Ended (UTC)', kind: 'short', cell: ({ ended_at }) => dayAndTime(ended_at) },
      { title: 'Lost by', cell: ({ player_id }) => names.get(player_id) },
      { title: 'Rating', kind: 'number', cell: ({ rating }) => points(rating) },
      { title: 'Stake', kind: 'number', cell: ({ lost }) => money(lost) },
      { title: 'Goodwill', kind: 'number', cell: ({ goodwill }) => money(goodwill) },
      { title: 'Returned', kind: 'number', cell: ({ amount }) => money(amount) },
    ],
    losses,
  );
}

/**
 * @param {Restitution} shown
 * @param {Member} member
 */
function heldMoney({ withdrawals, owed }, { role }) {
  /** @type {Column<Withdrawal>[]} */
  const columns = [
    { title: 'Held withdrawal', kind: 'short', cell: ({ id, username }) => [id, aside(username)] },
    { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
    { title: 'Why held', cell: whyHeld },
  ];
  if (role === 'finance') {
    columns.push({
      title: 'Decision',
      kind: 'actions',
      cell: (one) => withdrawalDecisions(one)[1],
    });
  }
  return (
    withdrawals.length > 0 && [
      owed > 0 &&
        notice(
          'warn',
          'Their money is in a held withdrawal.',
          'Finance should reject it first, so that it is there to be returned.',
        ),
      table(columns, withdrawals),
    ]
  );
}

/**
 * @param {string} flag_id
 * @param {Restitution} shown
 */
const proposeButton = (flag_id, shown) =>
  actionButton({
    label: 'Propose restitution',
    verb: 'Propose',
    look: 'primary',
    title: `Propose restitution from ${shown.player.username}`,
    summary: `${inShort(shown)} Nothing moves until another member, of finance, approves.`,
    path: 'proposals',
    body: () => ({ kind: 'restitution', flag_id, digest: shown.digest }),
    done: ({ id }) => `Proposed ${id}. Another member, of finance, must approve it.`,
  });

/**
 * @param {Proposal} pending
 * @param {Restitution} shown
 * @param {Member} member
 */
function decisionButtons({ id, proposer }, shown, { name }) {
  const decision = (/** @type {boolean} */ approved) =>
    actionButton({
      label: approved ? 'Approve restitution' : 'Reject restitution',
      verb: approved ? 'Approve' : 'Reject',
      look: approved ? 'primary' : 'plain',
      title: `${approved ? 'Approve' : 'Reject'} proposal ${id}`,
      summary: approved ? `${inShort(shown)} It is done at once, for good.` : 'Nothing will move.',
      path: `proposals/${id}/decision`,
      body: () => ({ approved, digest: shown.digest }),
      done: () => `${approved ? 'Approved' : 'Rejected'} proposal ${id}.`,
    });
  const mayApprove = !shown.outdated && proposer.toLowerCase() !== name.toLowerCase();
  return row(mayApprove && decision(true), decision(false));
}

/** @param {Restitution} shown */
function standing({ pending, outdated, more }) {
  return [
    pending &&
      (outdated
        ? notice(
            'warn',
            `${pending.id} can no longer be approved.`,
            'Goodwill was paid for one of its games, accounts were linked, or its flag was cleared. Finance must reject it, and then it can be proposed again.',
          )
        : notice(
            'plain',
            `${pending.id}, by ${pending.proposer}, waits for another member of finance.`,
            quoted(pending.reason),
          )),
    more &&
      notice(
        'plain',
        'They have won more games than these.',
        'Propose again after this one is decided.',
      ),
  ];
}

/** @returns {Column<Proposal>[]} */
const decidedColumns = () => [
  { title: 'Earlier proposal', kind: 'short', cell: ({ id }) => id },
  { title: 'Games', kind: 'number', cell: ({ games: count }) => `${count}` },
  { title: currency.code, kind: 'number', cell: ({ amount }) => money(amount) },
  { title: 'Reason', cell: whyProposed },
  {
    title: 'State',
    cell: ({ status, decider, transaction_id }) => [
      `${status === 'approved' ? 'Approved' : 'Rejected'} by ${decider}`,
      transaction_id && aside('Posted as ', idLink(transaction_id)),
    ],
  },
];

/**
 * False unless the flag is one that losses are returned for.
 * @param {{id: string, kind: string, status: string}} flag
 * @param {Member} member
 */
export const restitution = ({ id, kind, status }, member) =>
  KINDS.includes(kind) &&
  status === 'confirmed' &&
  asyncContent(async () => {
    /** @type {Restitution} */
    const shown = await get(`/v1/staff/flags/${id}/restitution`);
    const { pending, losses, player, rating, decided } = shown;
    const tools = pending
      ? member.role === 'finance' && decisionButtons(pending, shown, member)
      : member.role !== 'auditor' && losses.length > 0 && proposeButton(id, shown);
    return card(
      { title: 'Restitution', tools },
      standing(shown),
      losses.length === 0
        ? empty(`${player.username} has no staked or rated win left to return.`)
        : [
            html('p', {}, inShort(shown)),
            heldMoney(shown, member),
            whoGets(shown),
            shown.amount > 0 && whoPays(shown),
            facts({ [`Rating of ${player.username}`]: rating !== 0 && points(rating) }),
            games(shown),
          ].flat(),
      decided.length > 0 && table(decidedColumns(), decided),
    );
  });
