/** @file The promises that name a time, on default settings. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { advance, comeBack, DEFAULTS, playOut, ready, REFUNDED } from '../faults/helpers.js';
import { Sandbox } from '../support/sandbox.js';
import { now, sleep, until } from '../support/wait.js';

const PROMISED_MS = 10_000;
const TURN_MS = 90_000;
const RETURN_MS = 120_000;

async function assertInTime(t, action) {
  const began = now();
  await action();
  const tookMs = Math.round(now() - began);
  t.diagnostic(`${tookMs} ms`);
  assert(tookMs < PROMISED_MS);
}

describe('on default settings', { concurrency: 3 }, () => {
  test('a freeze longer than a turn times nobody out', async (t) => {
    const sandbox = await Sandbox.start(t, DEFAULTS);
    const match = await sandbox.match();
    sandbox.node.signal('SIGSTOP');
    await sleep(TURN_MS + 5000);
    sandbox.node.signal('SIGCONT');
    assert.equal((await match.mover.socket.next('resumed')).remaining_ms, TURN_MS);
    await playOut(match);
  });

  test('a match that nobody comes back to is void after two minutes', async (t) => {
    const sandbox = await Sandbox.start(t, DEFAULTS);
    const match = await sandbox.match();
    await sandbox.node.kill();
    await sandbox.node.start();
    await sleep(RETURN_MS - PROMISED_MS);
    assert.equal((await match.read()).status, 'paused');
    assert.equal(
      (await until('a result', async () => (await match.read()).result)).outcome,
      'void',
    );
    assert.deepEqual(await match.money(), REFUNDED);
  });

  for (const heir of ['a neighbour', 'the next start']) {
    test(`play resumes on ${heir} within 10 s of kill -9`, async (t) => {
      const sandbox = await Sandbox.start(t, DEFAULTS);
      const neighbour = heir === 'a neighbour' ? await sandbox.addNode() : null;
      const match = await sandbox.match();
      await advance(match, 3);
      await assertInTime(t, async () => {
        await sandbox.node.kill();
        await comeBack(match, neighbour ?? (await sandbox.node.start()));
        await match.mover.socket.next('resumed');
      });
      await playOut(match);
    });
  }

  for (const frozen of [false, true]) {
    test(`SIGTERM ends a node within 10 s, its database ${frozen ? 'frozen' : 'well'}`, async (t) => {
      const sandbox = await Sandbox.start(t, DEFAULTS, { ownCluster: true });
      const neighbour = await sandbox.addNode();
      const match = await sandbox.match();
      await advance(match, 3);
      // Clients that never answer the closing handshake must not keep the node alive.
      match.seats.forEach(({ socket }) => socket.ws.pause());
      sandbox.cluster.signal(frozen ? 'SIGSTOP' : 'SIGCONT');
      await assertInTime(t, () => sandbox.node.stop());
      sandbox.cluster.signal('SIGCONT');
      await ready(neighbour);
      await comeBack(match, neighbour);
      await playOut(match);
    });
  }
});
