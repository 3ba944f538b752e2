/** @file Known puzzles for the shelves, and a player's moves in them. */
import assert from 'node:assert/strict';
import fs from 'node:fs';

/** What `barricade puzzles --grade N --count 6` printed for each grade. */
export const KNOWN_PUZZLES = fs
  .readFileSync(new URL('known-puzzles.jsonl', import.meta.url), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

/** One of each harder grade is kept for the days. */
export const DAILIES = [3, 4, 5].map((grade) => KNOWN_PUZZLES.find((one) => one.grade === grade));

/** Fills the shelves and makes that their size, so that no node makes puzzles. */
export function insertPuzzles(database) {
  const rows = KNOWN_PUZZLES.map(
    (one) => `(${DAILIES.includes(one) ? 0 : one.grade}, '${JSON.stringify(one)}', 1000)`,
  );
  return database.run(`insert into puzzles (shelf, puzzle, deals_left) values ${rows};
                       update puzzle_shelves set size = 0`);
}

export const lineOf = (shown) => shown.moves.slice(0, shown.start_ply).join(' ');

/** The moves that keep the win in a puzzle as the server shows it, each with its reply. */
export function answersTo(shown, known = KNOWN_PUZZLES) {
  const { answers } = known.find(({ line }) => line === lineOf(shown));
  let at = 0;
  for (let ply = shown.start_ply; ply < shown.moves.length; ply += 2) {
    at = answers.find(([from, move]) => from === at && move === shown.moves[ply])[3];
  }
  return answers.filter(([from]) => from === at).map(([, move, reply]) => ({ move, reply }));
}

export const moveIn = (shown, move) => ({ id: shown.id, ply: shown.moves.length, move });

export const rightMove = (shown, known) => moveIn(shown, answersTo(shown, known)[0].move);

export function wrongMove(shown) {
  const right = answersTo(shown).map(({ move }) => move);
  const move = shown.position.legal_moves.find((one) => !right.includes(one));
  assert(move);
  return moveIn(shown, move);
}
