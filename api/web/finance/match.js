/** @file One match: how it ended, its moves, and what it posted. */
import { get } from '../shell/api.js';
import { moneyWithCode } from '../shell/money.js';
import { card, empty, facts, later } from '../shell/parts.js';
import { noteQuery } from '../shell/place.js';
import { replay } from '../shell/replay.js';
import { table } from '../shell/table.js';
import { dayAndTime } from '../shell/time.js';
import { inWords, playerLink, transactionLink } from './books.js';
import { transferColumns } from './transaction.js';

/** @import { Transaction } from './transaction.js' */

/**
 * @typedef {object} Match
 * @property {string} status
 * @property {number} stake
 * @property {string} created_at
 * @property {{player_id: string, username: string}[]} seats
 * @property {string[]} moves
 * @property {object | null} position
 * @property {{outcome: string, reason: string, winners: number[]} | null} result
 * @property {{pot: number, fee: number} | null} settlement
 */

/** @type {Record<string, string>} */
const ENDINGS = {
  goal: 'by reaching the goal',
  timeout: 'on time',
  resigned: 'by resignation',
  abandoned: 'by absence',
  repetition: 'by repetition',
  no_moves: 'since nobody could move',
  move_cap: 'at the limit of moves',
  incident: 'after an incident',
};

/** @param {Match} shown */
function outcome({ result, seats, status }) {
  if (result === null) {
    return inWords(status);
  }
  const winners = result.winners.map((seat) => seats[seat].username).join(' and ');
  const what = winners ? `${winners} won` : inWords(result.outcome);
  return `${what} ${ENDINGS[result.reason] ?? `(${result.reason})`}`;
}

/**
 * @param {Match} shown
 * @param {string | undefined} move how many moves the address asks for
 */
function play(shown, move) {
  const { seats, stake, settlement, moves, position, created_at } = shown;
  const players = seats.flatMap(({ player_id, username }, seat) => [
    seat > 0 && ', ',
    playerLink(player_id, username),
  ]);
  const steps = () =>
    replay({
      moves,
      names: seats.map(({ username }) => username),
      shown: /^\d+$/.test(move ?? '') ? Number(move) : moves.length,
      onStep: (made) => noteQuery({ move: String(made) }),
    }).element;
  return [
    card(
      { title: outcome(shown) },
      facts({
        Players: players.length > 0 && players,
        'Opened (UTC)': dayAndTime(created_at),
        'Stake of each': moneyWithCode(stake),
        Pot: settlement && moneyWithCode(settlement.pot),
        Fee: settlement && moneyWithCode(settlement.fee),
      }),
    ),
    card({ title: 'Moves' }, position ? steps() : empty('This match has not started.')),
  ];
}

/** @param {string} id */
async function transfers(id) {
  /** @type {{items: Transaction[]}} */
  const { items } = await get('/v1/staff/transactions', { account: `liabilities:escrow:${id}` });
  const lines = items.reverse().flatMap((each) => each.transfers.map((x) => ({ ...each, ...x })));
  if (lines.length === 0) {
    return empty('No money was staked.');
  }
  return table(
    [
      { title: 'Transaction', kind: 'short', cell: (line) => transactionLink(line.id) },
      { title: 'Kind', cell: (/** @type {typeof lines[0]} */ { kind }) => inWords(kind) },
      ...transferColumns(),
    ],
    lines,
  );
}

/**
 * The postings load apart from the moves, so that they show for a match that does not replay.
 * @param {import('../shell/app.js').Visit} visit
 */
export const match = ({ id, query }) => [
  later(async () => play(await get(`/v1/staff/matches/${id}`), query.move)),
  card(
    { title: 'Postings' },
    later(() => transfers(id)),
  ),
];
