/** @file Failover between two real PostgreSQL servers with synchronous replication. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { Replicas } from './replicas.js';
import { advance, NOTICE_SILENCE, playOut, ready, storedEvents } from './helpers.js';
import { addStaff } from '../accounts/staff.js';
import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { sleep, until } from '../support/wait.js';

/** With no lease to run out and no silence noticed, only the wait for the standby protects. */
const TRUSTING = { 'lease-ms': 600_000 };
/** The node hangs up on a statement after this long, on default settings. */
const ANSWER_MS = 5000;

const kinds = async (database, match) => (await storedEvents(database, match)).map((e) => e.kind);

/** The reply to a call that either answers, or waits for the standby until we interrupt it. */
async function replyWithoutStandby(replicas, call) {
  let answered = false;
  const reply = call().finally(() => (answered = true));
  await until('a reply', async () => {
    if ((await replicas.waiting('reads')).length > 0) {
      await replicas.interrupt('reads', 'cancel');
    }
    return answered;
  });
  return reply;
}

/** Reads the targets now, and returns a function that asserts that REST shows no change. */
async function watch(replicas, player, targets) {
  const before = await Promise.all(targets.map((target) => player.read(target)));
  return async () => {
    const shown = [];
    for (const [index, target] of targets.entries()) {
      const { status, text } = await replyWithoutStandby(replicas, () => player.get(target));
      if (status !== 503 && text !== JSON.stringify(before[index])) {
        shown.push(`${target}: ${text}`);
      }
    }
    assert.deepEqual(shown, []);
  };
}

/** Sends the next move, and leaves it committed on the primary alone and sent again. */
async function strand(replicas, match, pool, how) {
  const { database } = replicas.sandbox;
  const before = await kinds(database, match);
  await replicas.standby.stop();
  match.send(WIN_FOR_SEAT_0[match.ply]);
  await replicas.interrupt(pool, how);
  await until('the commit to show', async () => (await kinds(database, match))[before.length]);
  await until('a second try', async () => (await replicas.waiting(pool)).length > 0);
}

async function assertUnannounced(match) {
  for (const { socket } of match.seats) {
    await socket.roundTrip();
    assert.equal(socket.events().length, 1 + match.ply);
  }
}

describe('a synchronous standby', { concurrency: 3 }, () => {
  test('that stays away does not make backends pile up', async (t) => {
    const replicas = await Replicas.start(t, NOTICE_SILENCE);
    const { sandbox } = replicas;
    const match = await sandbox.match();
    const asker = await match.mover.connect();
    // Once interrupted, the commit holds no lock that would keep its repeats from waiting too.
    await strand(replicas, match, 'moves', 'cancel');
    asker.send({ type: 'attach', id: 'm_999' });

    await sleep(2.5 * ANSWER_MS);
    for (const pool of ['moves', 'lease', 'records']) {
      assert((await replicas.waiting(pool)).length <= 1, `Backends of ${pool} pile up`);
    }
    await ready(sandbox.node, 503);

    await replicas.standby.start();
    await match.mover.socket.next('moved', { ply: match.ply++ });
    await asker.next('error', { code: 'not_found' });
    await playOut(match);
  });

  test('is promoted in mid-match, and every announced move is there', async (t) => {
    const replicas = await Replicas.start(t, NOTICE_SILENCE);
    const matches = [await replicas.sandbox.match(), await replicas.sandbox.match()];
    await Promise.all(matches.map((match) => advance(match, 5)));
    await replicas.failOver(async () => {
      for (const match of matches) {
        await match.mover.socket.next('paused');
        assert.equal((await storedEvents(replicas.onStandby, match))[5].move, WIN_FOR_SEAT_0[4]);
      }
    });
    await Promise.all(matches.map(playOut));
  });

  for (const how of ['cancel', 'terminate']) {
    test(`is promoted without a move whose commit got a ${how}`, async (t) => {
      const replicas = await Replicas.start(t, TRUSTING);
      const match = await replicas.sandbox.match();
      await advance(match, 4);
      const assertUnshown = await watch(replicas, match.mover, [`/v1/matches/${match.id}`]);
      await strand(replicas, match, 'moves', how);
      await assertUnshown();

      await replicas.failOver(async () => {
        assert.equal((await kinds(replicas.onStandby, match)).length, 1 + match.ply);
        await assertUnannounced(match);
      });
      await match.mover.socket.next('moved', { ply: match.ply++ });
      await playOut(match);
    });

    test(`is promoted without a payout whose commit got a ${how}`, async (t) => {
      const replicas = await Replicas.start(t, TRUSTING);
      const match = await replicas.sandbox.match();
      await advance(match, WIN_FOR_SEAT_0.length - 1);
      const assertUnshown = await watch(replicas, match.mover, [
        `/v1/matches/${match.id}`,
        '/v1/me',
        '/v1/me/matches',
        '/v1/wallet',
        '/v1/wallet/statement',
        `/v1/matches/${match.id}/ledger`,
        '/v1/eligibility?stake=10000',
      ]);
      await strand(replicas, match, 'money', how);
      await assertUnshown();

      await replicas.failOver(async () => {
        assert(!(await kinds(replicas.onStandby, match)).includes('ended'));
        await assertUnannounced(match);
      });
      match.ply++;
      await playOut(match);
    });
  }

  test('that is away does not keep operators from their page', async (t) => {
    const { sandbox, standby } = await Replicas.start(t, TRUSTING);
    const ops = await addStaff(sandbox, 'ops');
    await standby.stop();
    await ops.read('/v1/staff/overview');
    await ops.read('/v1/staff/overview');
    assert.equal(await sandbox.database.value('select count(*) from staff_log where is_read'), 1);
  });

  test('must have an interrupted move or lobby before anyone hears of it', async (t) => {
    const replicas = await Replicas.start(t, TRUSTING);
    const match = await replicas.sandbox.match();
    const host = await replicas.sandbox.player();
    const assertUnshown = await watch(replicas, host, ['/v1/lobbies', '/v1/me']);
    const open = () => host.post('/v1/lobbies', { stake: 500 }, { key: 'once' });

    // The lock holds the lobby's write back until the standby has gone.
    const lock = await replicas.sandbox.database.hold(
      'set local synchronous_commit = local; lock engagements in share mode',
    );
    const opening = open();
    await replicas.sandbox.database.blocked('change_seating');
    await strand(replicas, match, 'moves', 'cancel');
    await lock.release();
    await replicas.interrupt('writes', 'cancel');
    problemOf(await opening, 503, 'unavailable');
    problemOf(await replyWithoutStandby(replicas, open), 503, 'unavailable');
    await assertUnshown();
    await assertUnannounced(match);

    await replicas.standby.start();
    await match.mover.socket.next('moved', { ply: match.ply++ });
    assert.equal(bodyOf(await open(), 201).id, await host.seatedAt());
    await playOut(match);
  });
});
