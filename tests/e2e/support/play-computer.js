/** @file A person who plays the computer by running for the goal, and knows no rules but the hints. */

const isPawnMove = (move) => /^[a-i][1-9]$/.test(move);

/**
 * Moves along a shortest way, unless a pawn is in it. It must be the player's turn.
 * @param {import('./player.js').Player} player
 * @param {string} id
 */
export async function step(player, id) {
  player.socket.send({ type: 'hints', id });
  const { ply, turn, paths, position } = await player.socket.next('hints', { id });
  const legal = position.legal_moves;
  const ahead = paths[turn].slice(0, 2).find((square) => legal.includes(square));
  player.socket.send({ type: 'move', id, ply, move: ahead ?? legal.find(isPawnMove) ?? legal[0] });
}

/**
 * Waits for the next `moved` that gives `seat` the turn, or for the `ended`.
 * @param {import('./player.js').Player} player
 * @param {string} id
 * @param {number} seat
 */
export async function awaitTurn(player, id, seat) {
  for (;;) {
    const event = await player.socket.next(['moved', 'ended'], { id });
    if (event.type === 'ended' || event.turn === seat) {
      return event;
    }
  }
}

/**
 * Plays on from the player's turn, and returns the `ended`.
 * @param {import('./player.js').Player} player
 * @param {string} id
 * @param {number} seat
 */
export async function runToTheEnd(player, id, seat) {
  for (;;) {
    await step(player, id);
    const event = await awaitTurn(player, id, seat);
    if (event.type === 'ended') {
      return event;
    }
  }
}
