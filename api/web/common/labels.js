/** @file Seats, terms and steps, as every page names them. */
import { isSquare, parseMove } from './position.js';

/** @type {Record<string, string>} */
export const MODES = {
  classic: 'Classic',
  center: 'Center Race',
  flag: 'Capture the Flag',
  fog: 'Fog of War',
  hammer: 'Hammer',
  shifting: 'Shifting Walls',
};

/** @type {Record<string, string>} */
export const CLOCKS = {
  turn: 'by the turn',
  '3m': '3 minutes each',
  '5m': '5 minutes each',
  '10m': '10 minutes each',
};

/** @type {Record<string, string>} */
const FORMATS = { duel: 'duel', teams: 'A and C against B and D', four: 'four players' };

/** @type {Record<string, string>} */
export const FORFEITS = {
  timeout: 'ran out of time',
  resigned: 'resigned',
  abandoned: 'stayed away too long',
};

/** @param {number} seat */
export const seatLetter = (seat) => 'ABCD'[seat];

/**
 * A name that holds several seats gets each one's letter.
 * @param {{username: string}[]} seats
 */
export const seatNames = (seats) =>
  seats.map(({ username }, seat) =>
    seats.some((other, at) => at !== seat && other.username === username)
      ? `${username} (${seatLetter(seat)})`
      : username,
  );

/** @param {{mode: string, format: string}} terms */
export const gameName = ({ mode, format }) =>
  `${MODES[mode] ?? mode}, ${FORMATS[format] ?? format}`;

/**
 * What each seat has for the whole game, or 0 on a clock by the turn.
 * @param {string} clock
 */
export const bankMs = (clock) => (Number.parseInt(clock) || 0) * 60_000;

/** @param {string} move */
function whatWasDone(move) {
  const { from, to } = parseMove(move);
  if (to === undefined) {
    return from ? `smashed the wall ${from}` : 'had no move';
  }
  if (from) {
    return `shifted the wall ${from} to ${to}`;
  }
  return isSquare(to)
    ? `moved to ${to}`
    : `placed ${to === '?' ? 'a hidden wall' : `the wall ${to}`}`;
}

/**
 * @param {{kind: string, move?: string, ply?: number, reason?: string}} step
 * @param {string} who made it
 */
export function stepInWords({ kind, move = '-', ply = 0, reason = '' }, who) {
  if (kind === 'undone') {
    return `Taken back, from move ${ply + 1}`;
  }
  return `${who} ${kind === 'moved' ? whatWasDone(move) : `${FORFEITS[reason]} and ${who === 'You' ? 'are' : 'is'} out`}`;
}
