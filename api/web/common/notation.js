/** @file Reading the notation of a move. Whether it is legal is the server's to say. */

/**
 * The wall that a move lifts, and the square or wall that it fills. An unseen wall is `?`.
 * @param {string} move
 * @returns {{from?: string, to?: string}}
 */
export function partsOf(move) {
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
