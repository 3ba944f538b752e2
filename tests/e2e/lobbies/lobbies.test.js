/** @file Opening, listing, joining and leaving lobbies. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Match, seat } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { assertNotEarly, now, sleep, until } from '../support/wait.js';

const ids = (items) => items.map(({ id }) => id);
const seated = ({ seats }) => seats.map((seat) => seat.player_id);
const tryTo = (verb, player, id, body) => player.post(`/v1/lobbies/${id}/${verb}`, body);

describe('a lobby', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('opens with its terms, a quote and its host seated', async () => {
    const host = await sandbox.player();
    const lobby = await host.host({ stake: 99, mode: 'classic', clock: null, novelty: 1 });
    const { status, stake, mode, format, clock, quote, socket_url } = lobby;
    assert.deepEqual([status, stake, mode, format, clock], ['open', 99, 'classic', 'duel', 'turn']);
    assert.deepEqual(quote, { pot: 198, fee: 15, payout: 183 });
    assert.equal(socket_url, sandbox.node.socketUrl);
    assert.deepEqual(seated(lobby), [host.id]);
    assert.equal(await host.seatedAt(), lobby.id);
    assert.deepEqual(await host.read(`/v1/matches/${lobby.id}`), lobby);
  });

  it('tells those attached who comes and goes, and closes after the last', async () => {
    const [host, guest] = await sandbox.players(2);
    const lobby = await host.host();
    await host.attach(lobby.id);

    assert.equal((await guest.join(lobby)).status, 'readying');
    assert.deepEqual(seated((await host.socket.next('lobby')).match), [host.id, guest.id]);
    assert.equal((await host.leave(lobby)).status, 'open');
    assert.deepEqual(seated((await host.socket.next('lobby')).match), [guest.id]);
    assert.equal(await host.seatedAt(), null);
    await host.socket.refused({ type: 'ready', id: lobby.id }, 'not_seated');

    assert.equal((await guest.leave(lobby)).status, 'closed');
    problemOf(await tryTo('join', host, lobby.id), 409, 'lobby_closed');
    problemOf(await tryTo('leave', guest, lobby.id), 409, 'lobby_closed');
    assert.equal((await guest.attach(lobby.id)).code, 'lobby_closed');
  });

  it('refuses a join when it is full, and a join or a leave once it has started', async () => {
    const [late, ...players] = await sandbox.players(3);
    const id = await seat(players);
    problemOf(await tryTo('join', late, id), 409, 'lobby_full');
    await Match.confirm(id, players);
    problemOf(await tryTo('join', late, id), 409, 'already_started');
    problemOf(await tryTo('leave', players[0], id), 409, 'already_started');
  });

  it('that is private is unlisted and hidden, and needs its code', async () => {
    const [host, guest] = await sandbox.players(2);
    const { id, code } = await host.host({ stake: 500, private: true });
    assert(!ids((await guest.read('/v1/lobbies')).items).includes(id));
    problemOf(await guest.get(`/v1/matches/${id}`), 404, 'not_found');
    problemOf(await guest.get(`/v1/matches/${id}/ledger`), 404, 'not_found');
    assert.equal((await guest.read(`/v1/matches/${id}?code=${code}`)).code, undefined);
    for (const wrong of [undefined, '', code.slice(1), `${code}A`, '0'.repeat(code.length)]) {
      problemOf(await tryTo('join', guest, id, { code: wrong }), 403, 'wrong_code');
    }
    assert.equal((await guest.join({ id, code: code.toLowerCase() })).code, code);
  });

  it('draws its seat order at random', async () => {
    const players = await sandbox.players(2);
    const firstMovers = new Set();
    await until('each player to move first', async () => {
      const match = await Match.start(players, { stake: 0 });
      await match.resign(0);
      await Promise.all(players.map(({ socket }) => socket.close()));
      return firstMovers.add(match.mover).size === 2;
    });
  });

  it('goes on without a leaver who was a step ahead of the start', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    const lock = await sandbox.database.hold('lock engagements in exclusive mode');
    const leaving = tryTo('leave', players[1], id);
    await sandbox.database.blocked('change_seating');
    players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
    await sandbox.database.blocked('commit_batch');
    await lock.release();

    assert.equal(bodyOf(await leaving).status, 'open');
    await players[1].socket.next('lobby');
    for (const player of players) {
      assert.deepEqual(await player.money(), [10_000, 0]);
      assert.deepEqual(player.socket.events(), []);
    }
    assert.equal((await players[0].read(`/v1/matches/${id}`)).status, 'open');
  });

  it('starts with a leaver who was a step behind, and says so', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    const lock = await sandbox.database.hold('lock appearances in exclusive mode');
    const starting = Match.confirm(id, players);
    await sandbox.database.blocked('commit_batch');
    const leaving = tryTo('leave', players[1], id);
    await sandbox.database.blocked('change_seating');
    await lock.release();

    problemOf(await leaving, 409, 'already_started');
    assert.deepEqual(await (await starting).money(), [
      [9500, 500],
      [9500, 500],
    ]);
  });

  it('has one winner however closely a leave and the start race', async () => {
    for (let leadMs = 0; leadMs < 12; leadMs++) {
      const players = await sandbox.players(2);
      const id = await seat(players);
      players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
      await sleep(leadMs);
      const left = (await tryTo('leave', players[1], id)).status === 200;
      const { status } = await players[0].read(`/v1/matches/${id}`);
      const expected = left ? ['open', [10_000, 0]] : ['playing', [9500, 500]];
      assert.deepEqual([status, await players[1].money()], expected);
    }
  });
});

describe('lobbies', { concurrency: 4 }, () => {
  it('are listed while open, newest first and in pages', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const [guest, ...hosts] = await sandbox.players(6);
    const lobbies = [];
    for (const host of hosts) {
      lobbies.unshift(await host.host());
    }
    await guest.join(lobbies.splice(2, 1)[0]);
    assert.deepEqual(await guest.pages('/v1/lobbies', 2), [lobbies.slice(0, 2), lobbies.slice(2)]);
  });

  it('reach a subscriber as they come and go, from any node', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const [first, second, secret, guest] = await sandbox.players(4);
    const watcher = await sandbox.player({ node: await sandbox.addNode() });
    const [socket, other] = [await watcher.connect(), await watcher.connect()];
    const early = await first.host();
    for (const subscriber of [socket, other]) {
      subscriber.send({ type: 'subscribe', topic: 'lobbies' });
      assert.deepEqual((await subscriber.next('lobbies')).items, [early]);
    }

    await secret.host({ stake: 500, private: true });
    const late = await second.host();
    assert.deepEqual((await socket.next('lobby_listed')).match, late);
    await guest.join(late);
    assert.equal((await socket.next('lobby_unlisted')).id, late.id);
    await guest.leave(late);
    assert.equal((await socket.next('lobby_listed')).id, late.id);

    socket.send({ type: 'unsubscribe', topic: 'lobbies' });
    await socket.next('unsubscribed');
    await first.leave(early);
    await other.next('lobby_unlisted', { id: early.id });
    await socket.roundTrip();
    assert.deepEqual(ids(socket.all('lobby_unlisted')), [late.id]);
  });

  it('give up a seat that is not attached, and keep one that is', async (t) => {
    const sandbox = await Sandbox.start(t, { 'reconnect-ms': 3000 });
    const [present, gone, never] = await sandbox.players(3);
    for (const player of [present, gone]) {
      const socket = await player.connect();
      await player.attach((await player.host()).id, { socket });
    }
    const before = now();
    await gone.socket.close();
    const lobby = await never.host();

    for (const player of [gone, never]) {
      await until('the seat to be given up', async () => (await player.seatedAt()) === null);
      assertNotEarly(before, now(), 3000);
      assert.deepEqual(await player.money(), [10_000, 0]);
    }
    assert.equal((await never.read(`/v1/matches/${lobby.id}`)).status, 'closed');
    assert.notEqual(await present.seatedAt(), null);
  });

  it('send a player on to the node that owns them', async (t) => {
    const sandbox = await Sandbox.start(t, { 'staked-formats': '' });
    const host = await sandbox.player();
    const guest = await sandbox.player({ node: await sandbox.addNode() });
    problemOf(await host.post('/v1/lobbies', { stake: 500 }), 403, 'format_not_staked');
    const lobby = await host.host({ stake: 0 });
    const { socket_url } = await guest.join(lobby);
    assert.equal(socket_url, sandbox.node.socketUrl);
    assert.deepEqual(await guest.attach(lobby.id), { type: 'redirect', id: lobby.id, socket_url });
  });
});
