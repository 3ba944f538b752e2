/** @file A move drawn from its notation alone, for the moment until the server gives the position. */
import { isSquare, partsOf } from '../../common/notation.js';

/** @import { Position } from '../types.js' */

/**
 * @param {Position} position
 * @param {number} seat
 * @param {string} move
 * @param {string[]} [seen] walls that came out of the fog with it
 * @returns {Position}
 */
export function sketch(position, seat, move, seen = []) {
  const { from, to } = partsOf(move);
  const next = { ...structuredClone(position), legal_moves: [] };
  const walls = new Set([...position.walls.filter((wall) => wall !== from), ...seen]);
  if (to && isSquare(to)) {
    next.pawns[seat] = to;
  } else if (to && to !== '?') {
    walls.add(to);
  }
  const stock = from ? (to ? next.shifts_left : next.smashes_left) : next.walls_left;
  if (stock && (from || (to && !isSquare(to)))) {
    stock[seat]--;
  }
  return { ...next, walls: [...walls] };
}
