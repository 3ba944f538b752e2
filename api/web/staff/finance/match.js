/** @file One match: how it ended, its moves, and what it posted. */
import { get } from '../../common/api.js';
import { aside, asyncContent, card, empty, facts, row } from '../../common/components.js';
import { FORFEITS, gameName, seatNames } from '../../common/labels.js';
import { moneyWithCode } from '../../common/money.js';
import { replaceQuery } from '../../common/route.js';
import { table } from '../../common/table.js';
import { dayAndTime } from '../../common/time.js';
import { goodwillButton, goodwillColumns } from '../shell/goodwill.js';
import { replay, stepsOf } from '../shell/replay.js';
import { inWords, mayAct, playerLink, transactionLink } from './books.js';
import { transferColumns } from './postings.js';

/** @import { Transaction } from './postings.js' */

/**
 * @typedef {object} Match
 * @property {string} status
 * @property {number} stake
 * @property {string} created_at
 * @property {string} mode
 * @property {string} format
 * @property {{player_id: string, username: string, computer?: number, bank_ms?: number}[]} seats
 * @property {{seat: number, ply: number, reason: string}[]} [eliminated]
 * @property {number} [forfeited_by]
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
  operator: 'by an operator',
};

/** @param {Match} shown */
function outcome({ result, seats, status }) {
  if (result === null) {
    return inWords(status);
  }
  const winners = result.winners.map((seat) => seatNames(seats)[seat]).join(' and ');
  const what = winners ? `${winners} won` : inWords(result.outcome);
  return `${what} ${ENDINGS[result.reason] ?? `(${result.reason})`}`;
}

/**
 * Who went out, and whose forfeit then ended the match.
 * @param {Match} shown
 */
function forfeits({ seats, eliminated = [], forfeited_by, result }) {
  const last = result && forfeited_by !== undefined ? [{ ...result, seat: forfeited_by }] : [];
  return [...eliminated, ...last]
    .map(({ seat, reason }) => `${seatNames(seats)[seat]} ${FORFEITS[reason]}`)
    .join(', then ');
}

/** @param {Match} shown */
const banks = ({ seats }) =>
  seats
    .flatMap(({ bank_ms }, seat) =>
      bank_ms === undefined ? [] : `${seatNames(seats)[seat]} ${Math.floor(bank_ms / 1000)}\u00a0s`,
    )
    .join(', ');

/**
 * @param {Match} shown
 * @param {string | undefined} move how many steps the address asks for
 */
function play(shown, move) {
  const { mode, format, seats, stake, result, settlement, position, created_at } = shown;
  const players = seats.flatMap(({ player_id, username, computer }, seat) => [
    seat > 0 && ', ',
    computer ? username : playerLink(player_id, username),
  ]);
  const game = { mode, format, names: seatNames(seats), steps: stepsOf(shown) };
  const steps = () =>
    replay({
      game,
      shown: /^\d+$/.test(move ?? '') ? Number(move) : game.steps.length,
      onStep: (made) => replaceQuery({ move: String(made) }),
    }).element;
  const fogNote = mode === 'fog' && result === null && aside('Walls are hidden until the end');
  return [
    card(
      { title: outcome(shown) },
      facts({
        Players: players.length > 0 && players,
        Game: gameName(shown),
        Forfeits: forfeits(shown),
        'Time left': banks(shown),
        'Opened (UTC)': dayAndTime(created_at),
        'Stake of each': moneyWithCode(stake),
        Pot: settlement && moneyWithCode(settlement.pot),
        Fee: settlement && moneyWithCode(settlement.fee),
      }),
    ),
    card(
      { title: 'Moves', tools: fogNote },
      position ? steps() : empty('This match has not started.'),
    ),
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
 * @param {string} id
 * @param {import('../shell/app.js').Member} member
 */
async function goodwill(id, member) {
  /** @type {import('../shell/goodwill.js').MatchGoodwill} */
  const { players, goodwill_left, items } = await get(`/v1/staff/matches/${id}/goodwill`);
  const nameOf = (/** @type {string} */ wanted) =>
    players.find((one) => one.id === wanted)?.username;
  const columns = goodwillColumns({
    title: 'Player',
    cell: ({ player_id = '' }) => playerLink(player_id, nameOf(player_id)),
  });
  const offers = players.map(
    (player, seat) =>
      goodwill_left[seat] > 0 &&
      row(
        `${player.username} can get up to ${moneyWithCode(goodwill_left[seat])}.`,
        mayAct(member) && goodwillButton(id, player, goodwill_left[seat]),
      ),
  );
  return [items.length > 0 ? table(columns, items) : empty('None has been proposed.'), ...offers];
}

/**
 * The postings load apart from the moves, so that they show for a match that does not replay.
 * @param {import('../shell/app.js').Visit} visit
 */
export const match = ({ id, query, member }) => [
  asyncContent(async () => play(await get(`/v1/staff/matches/${id}`), query.move)),
  card(
    { title: 'Postings' },
    asyncContent(() => transfers(id)),
  ),
  card(
    { title: 'Goodwill' },
    asyncContent(() => goodwill(id, member)),
  ),
];
