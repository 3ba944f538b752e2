/** @file Nodes that die, freeze and are replaced. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import {
  adopted,
  advance,
  attachAt,
  comeBack,
  pauseCauses,
  playOut,
  SHORT_LEASE,
  storedEvents,
} from './helpers.js';
import { Match, seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';

/** A match under way, a lobby in its ready check and a lobby with a free seat. */
async function fillNode(sandbox) {
  const match = await sandbox.match();
  await advance(match, 3);
  const [first, second, host] = await sandbox.players(3);
  const readying = { id: await seat([first, second]), seats: [first, second] };
  const open = { id: (await host.host()).id, seats: [host] };
  return { match, readying, open };
}

async function finishAll(sandbox, { match, readying, open }, node) {
  const found = await comeBack(match, node);
  assert.deepEqual(found.moves, WIN_FOR_SEAT_0.slice(0, 3));
  assert.equal(found.socket_url, node.socketUrl);

  open.seats.push(await sandbox.player({ node }));
  await open.seats[1].join(open);
  for (const lobby of [readying, open]) {
    await comeBack(lobby, node);
    await Promise.all(lobby.seats.map(({ socket }) => socket.next('ready_check')));
    await playOut(await Match.confirm(lobby.id, lobby.seats));
  }
  await playOut(match);
}

describe('nodes', { concurrency: 4 }, () => {
  test('after kill -9, the next start takes up matches and lobbies', async (t) => {
    const sandbox = await Sandbox.start(t, SHORT_LEASE);
    const tables = await fillNode(sandbox);
    await sandbox.node.kill();
    await finishAll(sandbox, tables, await sandbox.node.start());
    assert.deepEqual(await pauseCauses(sandbox.database, tables.match), ['crash']);
  });

  test('after kill -9, a neighbour takes them up without being asked', async (t) => {
    const sandbox = await Sandbox.start(t, SHORT_LEASE);
    const neighbour = await sandbox.addNode();
    const tables = await fillNode(sandbox);
    await sandbox.node.kill();
    for (const table of Object.values(tables)) {
      await adopted(sandbox.database, table);
    }
    await finishAll(sandbox, tables, neighbour);
  });

  test('an attach is sent to a live owner, and waits for adoption from a dead one', async (t) => {
    const sandbox = await Sandbox.start(t, SHORT_LEASE);
    const neighbour = await sandbox.addNode();
    const match = await sandbox.match();
    const [player] = match.seats;
    player.node = neighbour;
    assert.deepEqual(await player.attach(match.id), {
      type: 'redirect',
      id: match.id,
      socket_url: sandbox.node.socketUrl,
    });

    await sandbox.node.kill();
    const answer = await player.attach(match.id);
    assert.equal(answer.type, 'state');
    assert.equal(answer.match.socket_url, neighbour.socketUrl);
  });

  test('any node serves any REST call', async (t) => {
    const sandbox = await Sandbox.start(t);
    const [owner, other] = [sandbox.node, await sandbox.addNode()];
    const [host, guest, passer] = await sandbox.players(3);
    const open = () => host.post('/v1/lobbies', { stake: 500 }, { key: 'once' });
    const lobby = bodyOf(await open(), 201);
    await host.attach(lobby.id);

    [host, guest, passer].forEach((player) => (player.node = other));
    assert.deepEqual(bodyOf(await open(), 201), lobby);
    assert.deepEqual((await guest.read('/v1/lobbies')).items, [lobby]);
    await passer.join(lobby);
    await host.socket.next('ready_check');
    await passer.leave(lobby);
    assert.equal((await guest.join(lobby)).socket_url, owner.socketUrl);
    await attachAt(guest, lobby.id, other.socketUrl);
    await Promise.all([host, guest].map(({ socket }) => socket.next('ready_check')));

    const match = await Match.confirm(lobby.id, [host, guest]);
    await advance(match, 2);
    assert.deepEqual((await match.read()).moves, WIN_FOR_SEAT_0.slice(0, 2));
    assert.equal(await guest.seatedAt(), lobby.id);
    assert.deepEqual(await guest.money(), [9500, 500]);
    await playOut(match);
  });

  test('a node that wakes without its lease writes nothing, and redirects', async (t) => {
    // Stalls go unnoticed here, so that only the lease and the epoch stand in the sleeper's way.
    const sandbox = await Sandbox.start(t, SHORT_LEASE);
    const [sleeper, neighbour] = [sandbox.node, await sandbox.addNode()];
    const [moving, resigning] = [await sandbox.match(), await sandbox.match()];
    const stale = [...moving.seats, ...resigning.seats].map(({ socket }) => socket);

    sleeper.signal('SIGSTOP');
    moving.send('d1');
    resigning.mover.socket.send({ type: 'resign', id: resigning.id });
    await comeBack(moving, neighbour);
    await advance(moving, 2);
    await adopted(sandbox.database, resigning);
    sleeper.signal('SIGCONT');

    for (const socket of stale) {
      assert.equal((await socket.next('redirect')).socket_url, neighbour.socketUrl);
      assert.deepEqual(
        socket.events().map(({ type }) => type),
        ['started'],
      );
    }
    await comeBack(resigning, sleeper);
    for (const match of [moving, resigning]) {
      await playOut(match);
      const [, ...later] = await storedEvents(sandbox.database, match);
      assert(later.every(({ epoch }) => epoch === 2));
    }
    await playOut(await sandbox.match());
  });

  test('SIGTERM hands everything to a neighbour, and redirects the players', async (t) => {
    // With this lease, nothing but a handover can move a match during the test.
    const sandbox = await Sandbox.start(t, { 'lease-ms': 600_000 });
    const neighbour = await sandbox.addNode();
    const tables = await fillNode(sandbox);
    await sandbox.node.stop();
    for (const { socket } of [...tables.match.seats, ...tables.readying.seats]) {
      assert.equal((await socket.next('redirect')).socket_url, neighbour.socketUrl);
    }
    await finishAll(sandbox, tables, neighbour);
    assert.deepEqual(await pauseCauses(sandbox.database, tables.match), ['handover']);
  });

  test('SIGTERM hands everything to the next start', async (t) => {
    const sandbox = await Sandbox.start(t, { 'lease-ms': 600_000 });
    const tables = await fillNode(sandbox);
    await sandbox.node.stop();
    assert.equal((await tables.match.mover.socket.closed()).code, 1012);
    await finishAll(sandbox, tables, await sandbox.node.start());
    assert.deepEqual(await pauseCauses(sandbox.database, tables.match), ['handover']);
  });
});
