/** @file The game that costs most to replay: ten walls to shift, and then pawn moves up to the cap. */

const MOVE_CAP = 1000;
const UNDO_CAP = 100;
/** Seat 0 lays its walls. Seat 1 ends on f8. */
const OPENING = 'a1h d9 c1h c9 g1h b9 a3h a9 c3h a8 e3h b8 g3h c8 a5h d8 c5h e8 e5h f8'.split(' ');
/** The rows that each pawn keeps to. No wall lies within them, and neither holds a goal. */
const ROWS = [
  [2, 3],
  [6, 9],
];

function stepsFrom(square, [lowest, highest]) {
  const [file, row] = [square.charCodeAt(0), Number(square[1])];
  return [
    [file, row + 1],
    [file + 1, row],
    [file, row - 1],
    [file - 1, row],
  ]
    .filter(([, to]) => to >= lowest && to <= highest)
    .map(([code, to]) => String.fromCharCode(code) + to)
    .filter((to) => /^[a-i]/.test(to));
}

/** Adds pawn moves, and backs out of any line in which a position would occur three times. */
function wander(moves, visits) {
  if (moves.length === MOVE_CAP - 2) {
    return moves;
  }
  const visitsOf = (move) => visits.get(moves.at(-1) + move) ?? 0;
  const steps = stepsFrom(moves.at(-2), ROWS[moves.length % 2]).filter((to) => visitsOf(to) < 2);
  for (const move of steps.sort((a, b) => visitsOf(a) - visitsOf(b))) {
    visits.set(moves.at(-1) + move, visitsOf(move) + 1);
    const whole = wander([...moves, move], visits);
    if (whole) {
      return whole;
    }
    visits.set(moves.at(-1) + move, visitsOf(move) - 1);
  }
  return null;
}

export const LONG_MODE = 'shifting';
export const LONG_GAME = wander([...OPENING, 'e2'], new Map([['f8e2', 1]]));

/** @param {import('../support/match.js').Match} match on one device, after LONG_GAME */
export async function useEveryUndo(match) {
  for (let i = 0; i < UNDO_CAP; i++) {
    await match.undo();
    await match.play(...LONG_GAME.slice(match.ply));
  }
}
