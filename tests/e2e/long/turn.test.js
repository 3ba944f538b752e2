/** @file The default times, waited out in earnest. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Match, seat } from '../support/match.js';
import { Sandbox } from '../support/sandbox.js';
import { assertNotEarly, now, PATIENCE_MS } from '../support/wait.js';

const DEFAULTS = {
  'stall-ms': null,
  'database-silence-ms': null,
  'rtt-max-ms': null,
  'rate-limits': null,
};

describe('on default settings', { concurrency: true }, () => {
  const sandbox = Sandbox.forSuite(DEFAULTS);

  it('a player is timed out after 90 s, and pinged every 5 s until then', async () => {
    const match = await sandbox.match();
    const { socket } = match.seats[1];
    const before = now();
    assert.equal((await match.play('e2')).remaining_ms, 90_000);
    // An incident on a busy machine gives the turn afresh, once.
    const { result, settlement } = await match.ended(2 * 90_000 + PATIENCE_MS);
    assertNotEarly(before, now(), 90_000);
    assert(socket.all('paused').length > 0 || now() - before < 95_000, 'The timeout came late');

    assert.deepEqual(result, { outcome: 'win', reason: 'timeout', winners: [0] });
    assert.deepEqual(settlement, { pot: 1000, fee: 80, payouts: [{ seat: 0, amount: 920 }] });
    assert.deepEqual(await match.money(), [
      [10_420, 0],
      [9500, 0],
    ]);
    assert(socket.all('ping').filter((ping) => socket.arrivalOf(ping) > before).length >= 16);
  });

  it('a player who stays away for 60 s loses', async () => {
    const match = await Match.start(await sandbox.players(2));
    const before = now();
    await match.seats[1].socket.close();
    assert.equal((await match.ended(90_000 + PATIENCE_MS)).result.reason, 'abandoned');
    assertNotEarly(before, now(), 60_000);
  });

  it('a ready check lasts 20 s', async () => {
    const players = await sandbox.players(2);
    const before = now();
    await seat(players);
    await players[0].socket.next('unseated', { code: 'not_ready' }, 20_000 + PATIENCE_MS);
    assertNotEarly(before, now(), 20_000);
  });

  it('a socket is closed after 10 s without auth, or 90 s of silence without a seat', async () => {
    const player = await sandbox.player();
    const before = now();
    const [nameless, silent] = [
      await sandbox.node.open(),
      await player.connect({ pongDelayMs: null }),
    ];
    for (const [socket, limitMs] of [
      [nameless, 10_000],
      [silent, 90_000],
    ]) {
      assert.equal((await socket.closed(limitMs + PATIENCE_MS)).code, 4408);
      assertNotEarly(before, now(), limitMs);
    }
  });
});
