/** @file A minute of flood on default limits, so that stalled connections time out and return. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { Flood, FLOODER, STRANGER_SENDERS } from '../network/flood.js';
import { playOut } from '../network/play.js';
import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { Sandbox } from '../support/sandbox.js';
import { sleep } from '../support/wait.js';

const THINKING_MS = 4000;

it("players reconnect from the flooder's own address before each move, and are paid", async (t) => {
  const sandbox = await Sandbox.start(t, { 'rate-limits': 'on', 'max-connections': 2100 });
  const match = await sandbox.match();
  const flood = new Flood(sandbox.node, { stalled: 2000, senders: STRANGER_SENDERS });
  try {
    await flood.underWay(2000);
    for (const move of WIN_FOR_SEAT_0.slice(0, -1)) {
      await sleep(THINKING_MS);
      await flood.underWay();
      await match.mover.socket.drop();
      assert.equal((await match.mover.attach(match.id, { from: FLOODER })).type, 'state');
      assert.equal((await match.play(move)).remaining_ms, 90_000);
    }
    await playOut(match);
  } finally {
    await flood.stop();
  }
});
