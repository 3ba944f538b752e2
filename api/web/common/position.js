/** @file Positions, and the notation of moves. Whether a move is legal is the server's to say. */

/**
 * The wall that a move lifts, and the square or wall that it fills. An unseen wall is `?`.
 * @param {string} move
 * @returns {{from?: string, to?: string}}
 */
export function parseMove(move) {
  if (move === '-') {
    return {};
  }
  const [first, second] = move.split('>');
  if (second !== undefined) {
    return { from: first, to: second };
  }
  return move.startsWith('x') ? { from: move.slice(1) } : { to: move };
}

/** @param {string} name */
export const isSquare = (name) => /^[a-i][1-9]$/.test(name);

/** @import { Schemas } from '../client/src/index.js' */
/** @typedef {Schemas['Position']} Position */
/** @typedef {Pick<Schemas['Hints'], 'position' | 'paths' | 'effects'>} Hints */

/**
 * Applies a move from its notation alone, for when the server has not given the position.
 * @param {Position} position
 * @param {number} seat
 * @param {string} move
 * @param {string[]} [seen] walls that came out of the fog with it
 * @returns {Position}
 */
export function previewMove(position, seat, move, seen = []) {
  const { from, to } = parseMove(move);
  const next = { ...structuredClone(position), legal_moves: [] };
  const walls = new Set([...position.walls.filter((wall) => wall !== from), ...seen]);
  if (to && isSquare(to)) {
    next.pawns[seat] = to;
  } else if (to && to !== '?') {
    walls.add(to);
    next.own_walls &&= next.own_walls.map((own, owner) =>
      owner === seat ? [...own.filter((wall) => wall !== from), to] : own,
    );
  }
  const counts = from ? (to ? next.shifts_left : next.smashes_left) : next.walls_left;
  if (counts && (from || (to && !isSquare(to)))) {
    counts[seat]--;
  }
  return { ...next, walls: [...walls] };
}
