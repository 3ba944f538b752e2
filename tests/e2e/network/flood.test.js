/** @file A match goes on while someone floods the node. tests/bench/flood.js has the figures. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { Flood, opponentSenders, STRANGER_SENDERS } from './flood.js';
import { assertSeat0Won, assertUndisturbed, playOut } from './play.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { sleep, until } from '../support/wait.js';

const RETRY_AFTER_MS = 1000;

it('a match plays to its payout beside 2,000 stalled connections and a flood', async (t) => {
  const sandbox = await Sandbox.start(t, { 'rate-limits': 'on', 'request-ms': 600_000 });
  const flood = new Flood(sandbox.node, { stalled: 2000, senders: STRANGER_SENDERS });
  try {
    await flood.underWay(2000);
    const match = await sandbox.match();
    await playOut(match);
    assert.deepEqual(await match.money(), [
      [10_420, 0],
      [9500, 0],
    ]);
    await flood.underWay(2000);
  } finally {
    await flood.stop();
  }
});

for (const limits of ['on', 'off']) {
  it(`an opponent's flood costs the other player nothing, with rate limits ${limits}`, async (t) => {
    const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'rate-limits': limits });
    const match = await sandbox.match();
    const [player, opponent] = match.seats;
    await opponent.socket.close();
    await player.socket.next('presence', { connected: false });

    const flood = new Flood(sandbox.node, { senders: opponentSenders(opponent, match.id, 1) });
    try {
      await flood.underWay();
      await player.socket.next('presence', { connected: true });
      await match.play('e2');
      await flood.underWay();
    } finally {
      await flood.stop();
    }

    // The flood's last sockets may still take the seat, or use up the rate.
    const insist = (message, answer) =>
      until(`the opponent's ${message.type}`, async () => {
        await sleep(RETRY_AFTER_MS);
        const socket = await sandbox.node.open();
        socket.send({ type: 'auth', token: opponent.token });
        socket.send({ type: 'attach', id: match.id });
        socket.send({ ...message, id: match.id });
        const { type, code } = await socket.next([answer, 'error']);
        return type === answer || code === 'not_playing';
      });
    await insist({ type: 'move', ply: 1, move: 'e8' }, 'moved');
    const { turn, remaining_ms } = await player.socket.next('moved', { ply: 1 });
    assert.deepEqual([turn, remaining_ms], [0, NO_TIMEOUTS['turn-ms']]);
    await insist({ type: 'resign' }, 'ended');
    assertSeat0Won(await match.ended(), 'resigned');
    assertUndisturbed(player.socket);
  });
}
