/** @file A database that restarts, hangs, fills up or loses replies. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { DatabaseProxy } from './database-proxy.js';
import {
  advance,
  comeBack,
  NOTICE_SILENCE,
  ownership,
  pauseCauses,
  playOut,
  ready,
  SEAT_0_PAID,
  SEAT_1_PAID,
  SHORT_LEASE,
} from './helpers.js';
import { rowId } from '../support/database.js';
import { Match, seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf, problemOf, request } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';
import { now, sleep } from '../support/wait.js';

const OWN = { ownCluster: true };
const TURN_MS = 5000;
const EXIT_MS = 10_000;

/** A match whose node has just lost its database. */
async function assertOutage(match) {
  const { node } = match.mover;
  for (const { socket } of match.seats) {
    const paused = await socket.next('paused', { seq: undefined });
    assert.equal(paused.cause, 'database');
  }
  for (const address of [node.address, node.opsAddress]) {
    problemOf(await request(address, 'GET', '/readyz'), 503, 'unavailable');
    bodyOf(await request(address, 'GET', '/healthz'));
  }
  for (const reply of [
    await match.mover.get('/v1/wallet'),
    await match.mover.post('/v1/lobbies', { stake: 500 }),
  ]) {
    problemOf(reply, 503, 'unavailable');
    assert(Number(reply.headers['retry-after']) > 0);
  }
}

/** An outage longer than a turn. The move that was sent into it stands, on the same sockets. */
async function sitOut(sandbox, begin, end) {
  const match = await sandbox.match();
  await advance(match, 2);
  await begin();
  const began = now();
  match.send(WIN_FOR_SEAT_0[2]);
  await assertOutage(match);
  await sleep(began + TURN_MS - now());
  assert.equal(match.mover.socket.all('moved').length, 2, 'Nothing is announced meanwhile');

  await end();
  await match.mover.socket.next('moved', { ply: match.ply++ });
  assert.equal((await match.mover.socket.next('resumed')).remaining_ms, TURN_MS);
  await playOut(match);
  assert.equal((await pauseCauses(sandbox.database, match))[0], 'database');
}

/** No write to these tables succeeds until the schema `full_disk` is dropped. */
function fillDisk(database, tables) {
  const trigger = (table) => `create trigger no_space before insert or update on ${table}
                              execute function full_disk.refuse();`;
  return database.run(`
    create schema full_disk;
    create function full_disk.refuse() returns trigger language plpgsql as $$ begin
      raise exception 'could not extend file: No space left on device' using errcode = '53100';
    end $$;
    ${tables.map(trigger).join('\n')}`);
}

const freeDisk = (database) => database.run('drop schema full_disk cascade');

describe('the database', { concurrency: 4 }, () => {
  const settings = { ...NOTICE_SILENCE, 'turn-ms': TURN_MS };

  for (const then of ['stay silent', 'hang up']) {
    test(`each write happens once if its reply is lost and we ${then}`, async (t) => {
      const sandbox = await Sandbox.start(t, NOTICE_SILENCE);
      const proxy = await DatabaseProxy.insert(sandbox);
      const losing = async (text, action) =>
        (await Promise.all([proxy.loseReply(text, then), action()]))[1];
      const [host, guest] = await sandbox.players(2);

      const open = () => host.post('/v1/lobbies', { stake: 500 }, { key: 'once' });
      problemOf(await losing('"fingerprint"', open), 503, 'unavailable');
      const repeat = await open();
      assert.equal(repeat.headers['idempotency-replayed'], 'true');
      const lobby = bodyOf(repeat, 201);
      assert.equal(await sandbox.database.value('select count(*) from matches'), 1);

      await guest.join(lobby);
      await comeBack({ id: lobby.id, seats: [host, guest] }, sandbox.node);
      await Promise.all([host, guest].map(({ socket }) => socket.next('ready_check')));
      const match = await losing('"started"', () => Match.confirm(lobby.id, [host, guest]));
      assert.deepEqual(await host.money(), [9500, 500]);

      await losing('"moved"', () => advance(match));
      await losing('"ended"', () => playOut(match));
      assert.deepEqual(
        await sandbox.database.value(
          'array(select kind from transactions where pot_id is not null order by id)',
        ),
        ['stake', 'payout'],
      );
    });
  }

  test('a restart pauses play', async (t) => {
    const sandbox = await Sandbox.start(t, settings, OWN);
    const { cluster } = sandbox;
    await sitOut(
      sandbox,
      () => cluster.stop('immediate'),
      () => cluster.start(),
    );
  });

  test('a hang pauses play', async (t) => {
    const sandbox = await Sandbox.start(t, settings, OWN);
    const { cluster } = sandbox;
    await sitOut(
      sandbox,
      () => cluster.signal('SIGSTOP'),
      () => cluster.signal('SIGCONT'),
    );
  });

  test('a cut connection pauses play', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const proxy = await DatabaseProxy.insert(sandbox);
    await sitOut(
      sandbox,
      () => proxy.cut(),
      () => proxy.mend(),
    );
  });

  // A lease is renewed in place, so on a full disk it may well go on when events no longer fit.
  for (const tables of [['match_events'], ['match_events', 'nodes']]) {
    test(`a full disk under ${tables.join(' and ')} pauses play`, async (t) => {
      const sandbox = await Sandbox.start(t, settings);
      await sitOut(
        sandbox,
        () => fillDisk(sandbox.database, tables),
        () => freeDisk(sandbox.database),
      );
    });
  }

  test('a winning move waits for room in the books, however long', async (t) => {
    const sandbox = await Sandbox.start(t, settings);
    const match = await sandbox.match();
    await advance(match, WIN_FOR_SEAT_0.length - 1);
    await fillDisk(sandbox.database, ['transfers']);
    match.send(WIN_FOR_SEAT_0.at(-1));
    await sleep(TURN_MS + 500);
    assert.deepEqual(match.mover.socket.all('ended'), []);
    await freeDisk(sandbox.database);
    assert.equal((await match.ended()).result.reason, 'goal');
    assert.deepEqual(await match.money(), SEAT_0_PAID);
  });

  test('a restart that outlasts every lease moves no match', async (t) => {
    const leaseMs = 3000;
    const sandbox = await Sandbox.start(t, { ...NOTICE_SILENCE, 'lease-ms': leaseMs }, OWN);
    await sandbox.addNode();
    const matches = await Promise.all(
      sandbox.nodes.map((node) => sandbox.match(undefined, { node })),
    );
    const owners = () => Promise.all(matches.map((match) => ownership(sandbox.database, match)));
    const before = await owners();
    assert.notEqual(before[0].owner, before[1].owner);

    await sandbox.cluster.stop('fast');
    await sleep(leaseMs + 500);
    // One node finds the database a little later, as one with a slower path would.
    sandbox.node.signal('SIGSTOP');
    await sandbox.cluster.start();
    await ready(sandbox.nodes[1]);
    sandbox.node.signal('SIGCONT');
    await sleep(leaseMs + 1000);
    assert.deepEqual(await owners(), before);
    await Promise.all(matches.map(playOut));
  });

  for (const [name, begin, end] of [
    ['stopped', (cluster) => cluster.stop(), (cluster) => cluster.start()],
    ['frozen', (cluster) => cluster.signal('SIGSTOP'), (cluster) => cluster.signal('SIGCONT')],
  ]) {
    test(`SIGTERM ends a node whose database is ${name}, and loses nothing`, async (t) => {
      const sandbox = await Sandbox.start(t, { ...NOTICE_SILENCE, ...SHORT_LEASE }, OWN);
      const match = await sandbox.match();
      await advance(match, 3);
      await begin(sandbox.cluster);
      await sandbox.node.stop();
      const at = (pattern) =>
        Date.parse(sandbox.node.log.find((l) => pattern.test(l.message)).time);
      assert(at(/^stopping without a handover/) - at(/^handing over/) < EXIT_MS);

      await end(sandbox.cluster);
      await comeBack(match, await sandbox.node.start());
      await playOut(match);
    });
  }

  test('a locked wallet holds up its own start or payout, and nothing else', async (t) => {
    const sandbox = await Sandbox.start(t, NOTICE_SILENCE);
    const ending = await sandbox.match();
    const starters = await sandbox.players(2);
    const starting = await seat(starters);
    const ids = [ending.seats[1], starters[0]].map(({ id }) => rowId(id));
    const lock = await sandbox.database.hold(
      `select from wallets where id in (${ids}) for no key update`,
    );
    const ended = ending.resign(0);
    const started = Match.confirm(starting, starters);

    await sleep(2500); // longer than the silence that would be an incident
    const other = await sandbox.match();
    await playOut(other);
    assert.deepEqual(await pauseCauses(sandbox.database, other), []);
    assert.deepEqual(ending.mover.socket.all('ended'), []);
    assert.deepEqual(starters[0].socket.all('started'), []);

    await lock.release();
    await ended;
    assert.deepEqual(await ending.money(), SEAT_1_PAID);
    await playOut(await started);
  });
});
