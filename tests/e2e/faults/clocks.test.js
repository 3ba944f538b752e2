/** @file What faults do to clocks and stakes: nobody loses by them, and nobody gains by them. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import {
  advance,
  comeBack,
  freeze,
  NOTICE_STALLS,
  pauseCauses,
  playOut,
  REFUNDED,
  SEAT_1_PAID,
  SHORT_LEASE,
} from './helpers.js';
import { Match } from '../support/match.js';
import { Sandbox } from '../support/sandbox.js';
import { sleep, until } from '../support/wait.js';

const VOID = { outcome: 'void', reason: 'incident', winners: [] };
const FLOOR_MS = 10_000;
/** Time that a test lets run off a clock. */
const SPENT_MS = 1500;

const result = (match) => until('a result', async () => (await match.read()).result);

/** The mover's time once play has resumed. */
async function resumed(match) {
  return (await match.mover.socket.next('resumed')).remaining_ms;
}

/** Ten matches whose twenty players come from `addresses` addresses, and all drop at once. */
async function dropCrowd(sandbox, addresses) {
  const player = (n) => sandbox.player({ from: `127.0.0.${2 + (n % addresses)}` });
  const start = async (_, n) => Match.start([await player(2 * n), await player(2 * n + 1)]);
  const matches = await Promise.all(Array.from({ length: 10 }, start));
  await Promise.all(matches.flatMap(({ seats }) => seats.map(({ socket }) => socket.drop())));
  return matches;
}

describe('clocks', { concurrency: 5 }, () => {
  test('handovers do not give an absent player their time again', async (t) => {
    const sandbox = await Sandbox.start(t, { 'reconnect-ms': 16_000 });
    const match = await sandbox.match();
    const [loser, winner] = match.seats;
    await advance(match);
    await loser.socket.drop();
    let left = (await winner.socket.next('presence', { seat: 0, connected: false })).remaining_ms;

    for (let i = 0; i < 3; i++) {
      await sleep(SPENT_MS);
      const found = await comeBack(match, await sandbox.node.restart(), [winner]);
      const now = found.seats[0].remaining_ms;
      assert(now < left || now <= FLOOR_MS, `${now} ms after ${left}`);
      left = now;
    }
    const { result } = await match.ended();
    assert.deepEqual(result, { outcome: 'win', reason: 'abandoned', winners: [1] });
    assert.deepEqual(await match.money(), SEAT_1_PAID);
  });

  test('a turn starts afresh once, whatever comes after', async (t) => {
    const sandbox = await Sandbox.start(t, { ...SHORT_LEASE, ...NOTICE_STALLS });
    const { node } = sandbox;
    const match = await sandbox.match();
    const stall = () => freeze(node, 1500);
    const crash = () => node.kill().then(async () => comeBack(match, await node.start()));
    const deploy = async () => comeBack(match, await node.restart());

    await sleep(SPENT_MS);
    await stall();
    let left = await resumed(match);
    assert.equal(left, 90_000);
    for (const fault of [stall, deploy, deploy]) {
      await sleep(SPENT_MS);
      await fault();
      const now = await resumed(match);
      assert(now < left - SPENT_MS / 2 && now >= FLOOR_MS, `${now} ms after ${left}`);
      left = now;
    }
    await sleep(SPENT_MS);
    await crash();
    assert((await resumed(match)) < left);

    await advance(match);
    await sleep(SPENT_MS);
    await crash();
    assert.equal(await resumed(match), 90_000, 'The next turn has its own fresh start');
  });

  test('a freeze longer than a turn, an absence and the lease costs nobody', async (t) => {
    const times = { 'turn-ms': 4000, 'reconnect-ms': 4000 };
    const sandbox = await Sandbox.start(t, { ...times, ...SHORT_LEASE, ...NOTICE_STALLS });
    const match = await sandbox.match();
    await freeze(sandbox.node, 5000);
    assert.equal((await match.mover.socket.next('paused')).cause, 'stall');
    assert.equal(await resumed(match), 4000);
    await playOut(match);
  });

  test('dropping and coming back does not stop the clock', async (t) => {
    const sandbox = await Sandbox.start(t, { 'turn-ms': 4000 });
    const match = await sandbox.match();
    const [loser] = match.seats;
    let left = 4000;
    await until('the timeout', async () => {
      await loser.socket.drop();
      await sleep(200);
      const found = await comeBack(match, sandbox.node, [loser]);
      assert(found.remaining_ms < left || left === 0, `${found.remaining_ms} ms after ${left}`);
      left = found.remaining_ms;
      return found.result;
    });
    assert.deepEqual(await result(match), { outcome: 'win', reason: 'timeout', winners: [1] });
    assert.deepEqual(await pauseCauses(sandbox.database, match), []);
    assert.deepEqual(await match.money(), SEAT_1_PAID);
  });

  test('after a crash, who stays away forfeits, and nobody back is a void', async (t) => {
    const sandbox = await Sandbox.start(t, { ...SHORT_LEASE, 'return-ms': 4000 });
    const [forfeited, deserted] = [await sandbox.match(), await sandbox.match()];
    await sandbox.node.kill();
    await comeBack(forfeited, await sandbox.node.start(), [forfeited.seats[1]]);

    assert.deepEqual(await result(forfeited), {
      outcome: 'win',
      reason: 'abandoned',
      winners: [1],
    });
    assert.deepEqual(await forfeited.money(), SEAT_1_PAID);
    assert.deepEqual(await result(deserted), VOID);
    assert.deepEqual(await deserted.money(), REFUNDED);
  });

  for (const [name, outage] of Object.entries({
    freeze: (node) => freeze(node, 2000),
    crash: (node) => node.kill().then(() => node.start()),
  })) {
    test(`a long ${name} voids a live match, and leaves a result standing`, async (t) => {
      const settings = { ...SHORT_LEASE, ...NOTICE_STALLS, 'outage-void-ms': 1500 };
      const sandbox = await Sandbox.start(t, settings);
      const [over, live] = [await sandbox.match(), await sandbox.match()];
      await over.resign(0);
      await outage(sandbox.node);
      await comeBack(live, sandbox.node);

      assert.deepEqual(await result(live), VOID);
      assert.deepEqual(await live.money(), REFUNDED);
      assert.deepEqual(await over.money(), SEAT_1_PAID);
    });
  }

  test('twenty addresses that drop together pause their matches', async (t) => {
    const sandbox = await Sandbox.start(t, { 'reconnect-ms': 3000 });
    const matches = await dropCrowd(sandbox, 20);
    await sleep(4000);
    for (const match of matches) {
      assert.deepEqual(await pauseCauses(sandbox.database, match), ['network']);
    }
    await Promise.all(matches.map((match) => comeBack(match, sandbox.node)));
    await Promise.all(matches.map(playOut));
  });

  test('nineteen are no mass drop, so each match pauses by itself', async (t) => {
    const sandbox = await Sandbox.start(t, { 'reconnect-ms': 3000, 'return-ms': 3000 });
    for (const match of await dropCrowd(sandbox, 19)) {
      assert.equal((await result(match)).outcome, 'void');
      assert.deepEqual(await pauseCauses(sandbox.database, match), ['disconnect']);
    }
  });
});
