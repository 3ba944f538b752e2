/** @file Beginnings of games that the computer played against its lower levels, to play again. */
import { Match } from '../support/match.js';

/** By the winner's seat. The winner is the top level. */
export const RELAYED = [
  [
    'c3h e8 e2 e7 e6h d7 c6h g7h f2 f5h f3 h8h a3h e7 f4 d3v f7v d7 d5v e7 h3h f4v f3h',
    'e1h f7h f2v d9 d1 d8 d2 d7 d3 d6 d4 d5 c1h d8h a1h e5 f4v f5 f6v e5 d5 e6 e6h d6 d7',
  ],
  [
    'e2 e8 e3 a7h e4 e4v e1h e7 e5 d5h d5 c7h d4 e6 d3 f6 g1h f5 f4h f6 c5v d6v h1v g3v g5v h7h f6h f7h e3 e6 f3 e7 f2 f7',
    'd4h h1v f1 e8 f2 e7 f3 e3h g3 g3h f3 d7 e3 d2v f3 d6 c5v d7 c7v e7 e6h f7 f7v f8 g3 f9 f3 e9 d8v f9 f4h c8h h2h g9 g8h h9',
  ],
];

/** The winner is level 3. */
export const HONEST = [
  ['a7v e8 e2 e7 e3 e6 e4 e5 e6 e8h d6 e4 d7 e3 d8'],
  ['e2 e8 e5h d8 e3 d7 e4 c8h d4 d6 d1h c6 d5 c5 d6 c4 e6 c3 e7 c2'],
];

/** Plays the game of that number for whichever seat the winner draws, and has the loser resign. */
export async function win(winner, loser, games, number = 0, terms = { stake: 500 }) {
  const match = await Match.start([loser, winner], terms);
  const seat = match.seats.indexOf(winner);
  match.moves = games[seat][number].split(' ');
  await match.play(...match.moves);
  await match.resign(1 - seat);
  match.players.forEach(({ socket }) => socket.ws.close());
  return match;
}
