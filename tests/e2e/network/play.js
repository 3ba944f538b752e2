/** @file What a match must look like when no other client has touched it. */
import assert from 'node:assert/strict';

import { WIN_FOR_SEAT_0 } from '../support/match.js';

/** The socket is open, and has seen no pause, no refusal and no gap. */
export function assertUndisturbed(socket) {
  assert.equal(socket.closing, null);
  assert.deepEqual([...socket.all('paused'), ...socket.all('error')], []);
  const seqs = socket.events().map(({ seq }) => seq);
  assert.deepEqual(
    seqs,
    seqs.map((_, i) => seqs[0] + i),
  );
}

export function assertSeat0Won({ result, settlement }, reason) {
  assert.deepEqual(result, { outcome: 'win', reason, winners: [0] });
  assert.deepEqual(settlement, { pot: 1000, fee: 80, payouts: [{ seat: 0, amount: 920 }] });
}

/** Plays what is left of WIN_FOR_SEAT_0 for stakes of 500, and checks the payout. */
export async function playOut(match) {
  await match.play(...WIN_FOR_SEAT_0.slice(match.ply));
  assertSeat0Won(await match.ended(), 'goal');
  match.seats.forEach(({ socket }) => assertUndisturbed(socket));
}
