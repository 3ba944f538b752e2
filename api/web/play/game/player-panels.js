/** @file A seat's name, rating, walls left and clock. */
import { aside, badge } from '../../common/components.js';
import { html } from '../../common/dom.js';
import { counted, signed } from '../../common/money.js';
import { clockText, countdown } from '../clock.js';
import { playerLink } from '../components.js';
import { lowMs } from './status.js';

/** @import { Hints, Position } from '../../common/position.js' */
/** @import { Game } from './game.js' */

/** @typedef {{rating: number | null, change: number | null}} Rating */

/**
 * @param {Position} position
 * @param {number} seat
 * @param {string[] | null | undefined} path
 */
export function inventory({ walls_left, smashes_left, shifts_left, flags }, seat, path) {
  const words = [
    counted(walls_left[seat], 'wall'),
    smashes_left && counted(smashes_left[seat], 'smash', 'smashes'),
    shifts_left && counted(shifts_left[seat], 'shift'),
    flags?.[seat] && 'has the flag',
    path && counted(path.length, 'step'),
  ];
  const pips = Array.from({ length: walls_left[seat] }, () => html('i'));
  return html(
    'div',
    { class: 'inventory' },
    html('span', { class: 'pips', 'aria-hidden': 'true' }, pips),
    aside(
      words.filter(Boolean).join(' · '),
      path && html('span', { class: 'wide-only' }, ' to go'),
    ),
  );
}

/**
 * @param {Game} game
 * @param {number} seat
 */
function clock(game, seat) {
  const { turn, turn_ms, remaining_ms, seats, stake } = game.match;
  const { bank_ms } = seats[seat];
  const idleMs = turn === seat ? (remaining_ms ?? 0) : (bank_ms ?? turn_ms);
  const runs = turn === seat && !game.pause;
  // A staked turn has a limit of its own, which may come before the bank's.
  const capped = runs && stake > 0 && bank_ms !== undefined && bank_ms > turn_ms;
  return html(
    'div',
    { class: 'clock' },
    runs ? countdown(game.deadline, lowMs(game)) : clockText(idleMs),
    capped && aside(`of ${clockText(bank_ms)}`),
  );
}

/**
 * @param {Game} game
 * @param {number} seat
 * @param {{position: Position, paths?: Hints['paths'], ratings: Rating[]}} shown
 */
export function playerPanel(game, seat, { position, paths, ratings }) {
  const { seats, turn, format } = game.match;
  const { rating, change } = ratings[seat] ?? {};
  const [own] = game.ownSeats.length === 1 ? game.ownSeats : [];
  const isOut = position.pawns[seat] === null;
  const tags = [
    seat === own && 'you',
    format === 'teams' && seat === (own + 2) % seats.length && 'partner',
    isOut && 'out',
    game.absences.has(seat) && 'away',
  ];
  return html(
    'div',
    {
      class: `player-panel seat-${seat}${turn === seat ? ' moving' : ''}`,
      role: 'group',
      'aria-label': seats[seat].username,
    },
    badge(seat),
    html(
      'div',
      { class: 'row who' },
      playerLink(seats[seat]),
      typeof rating === 'number' && aside(`${rating}`),
      typeof change === 'number' &&
        html('b', { class: change < 0 ? 'down' : 'up' }, signed(change)),
      tags.map((tag) => tag && html('span', { class: 'tag' }, tag)),
    ),
    inventory(position, seat, paths?.[seat]),
    game.isLive && !game.superseded && !isOut && clock(game, seat),
  );
}
