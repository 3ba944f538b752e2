/** @file Finding a match through the queue. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { lose } from '../accounts/helpers.js';
import { RealMoneySandbox } from '../payments/real-money-sandbox.js';
import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { bodyOf, problemOf, reasonCodes } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { Socket } from '../support/socket.js';
import { assertNotEarly, now, until } from '../support/wait.js';

const enter = async (player, terms) => bodyOf(await player.post('/v1/queue', terms), 202);
const cancel = (player) => player.request('DELETE', '/v1/queue');
const ticketOf = async (player) => (await player.read('/v1/queue')).ticket;
const lobbyOf = (player) => until('a pairing', () => player.seatedAt());

/** Each takes a ticket in turn, with a socket open. */
async function line(players, terms) {
  for (const player of players) {
    player.socket = await player.connect();
    await enter(player, terms);
  }
}

/** Follows `paired` to the ready check, and returns the lobby's id. */
async function meet(players) {
  const pairings = await Promise.all(players.map(({ socket }) => socket.next('paired')));
  const [{ id, socket_url: url }] = pairings;
  pairings.forEach((pairing) => assert.equal(pairing.id, id));
  for (const player of players) {
    const local = player.node.socketUrl === url;
    const socket = local ? player.socket : await Socket.open(url);
    if (!local) {
      socket.send({ type: 'auth', token: player.token });
      player.node.sockets.push(socket);
    }
    await player.attach(id, { socket });
    await socket.next('ready_check', { id });
  }
  return id;
}

describe('the queue', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  before(() => sandbox.addNode());
  /** A stake of its own keeps each test's players apart. */
  let stake = 100;
  const fresh = () => ({ stake: ++stake });
  const rate = (player, rating, staked = rating) =>
    sandbox.database.run(
      `update ratings set rating = ${rating}, staked_rating = ${staked} where player_id = ${rowId(player.id)}`,
    );

  it('leads two players on two nodes through the ready check to a rated match', async () => {
    const players = await Promise.all(sandbox.nodes.map((node) => sandbox.player({ node })));
    await line(players, { stake: 500, mode: 'hammer', clock: '5m' });
    const id = await meet(players);
    assert.equal(await players[0].seatedAt(), id);
    assert.equal((await ticketOf(players[1])).match_id, id);
    assert.deepEqual(await players[0].money(), [10_000, 0]);

    const match = await Match.confirm(id, players);
    const { stake, mode, clock, origin, rated } = await match.read();
    assert.deepEqual([stake, mode, clock, origin, rated], [500, 'hammer', '5m', 'queue', true]);
    assert.equal(await ticketOf(players[0]), null);
    problemOf(await cancel(players[0]), 409, 'already_started');
    await match.resign(0);
    assert.deepEqual((await match.money()).flat(), [9500, 0, 10_420, 0]);
    assert.deepEqual(bodyOf(await cancel(players[0])), { cancelled: false });
  });

  it('fills four seats, unrated', async () => {
    const players = await sandbox.players(4);
    await line(players, { stake: 0, format: 'teams' });
    const match = await Match.confirm(await meet(players), players);
    assert.equal((await match.read()).rated, false);
  });

  it('holds an account to one ticket or seat', async () => {
    const [player, host] = await sandbox.players(2);
    const terms = fresh();
    const ticket = bodyOf(await player.post('/v1/queue', terms, { key: 'k' }), 202);
    assert.deepEqual(bodyOf(await player.post('/v1/queue', terms, { key: 'k' }), 202), ticket);
    const lobby = await host.host();
    for (const reply of [
      await player.post('/v1/queue', { stake: 0 }),
      await player.post('/v1/lobbies', { stake: 0 }),
      await player.post(`/v1/lobbies/${lobby.id}/join`),
      await host.post('/v1/queue', terms),
    ]) {
      assert.deepEqual(reasonCodes(problemOf(reply, 403, 'not_eligible')), ['already_seated']);
    }
    problemOf(await player.post('/v1/me/close'), 409, 'account_in_use');
    const { waiting } = await host.read('/v1/queue');
    assert.equal(waiting.find((game) => game.stake === terms.stake).players, 1);
    assert.equal(await player.seatedAt(), null);

    assert.deepEqual(bodyOf(await cancel(host)), { cancelled: false });
    assert.equal(await host.seatedAt(), lobby.id);
    assert.deepEqual(bodyOf(await cancel(player)), { cancelled: true });
    await player.join(lobby);
  });

  it('refuses bad terms and the ineligible, and changes nothing', async () => {
    const player = await sandbox.player();
    await sandbox.assertUnchangedBy(async () => {
      problemOf(await player.post('/v1/queue', {}), 400, 'bad_amount');
      problemOf(await player.post('/v1/queue', { stake: 0, mode: 'x' }), 400, 'bad_field');
      const four = await player.post('/v1/queue', { stake: 500, format: 'four' });
      problemOf(four, 403, 'format_not_staked');
      const rich = problemOf(
        await player.post('/v1/queue', { stake: 20_000 }),
        403,
        'not_eligible',
      );
      assert.deepEqual(reasonCodes(rich), ['insufficient_funds']);
    });
  });

  it('goes by the staked rating for money, and widens with waiting', async () => {
    const [shark, novice, expert, late] = await sandbox.players(4);
    await rate(shark, 1000, 20_000);
    await rate(expert, 20_000);
    await rate(late, 11_000);
    const terms = fresh();
    await line([shark, novice, expert, late], terms);
    await meet([shark, expert]);
    assert.equal(await novice.seatedAt(), null);

    await sandbox.database.run("update tickets set queued_at = queued_at - interval '400 s'");
    await meet([novice, late]);
  });

  it('takes the ticket of one who has become ineligible, and tells only them', async () => {
    const [resting, other, third] = await sandbox.players(3);
    const terms = fresh();
    await line([resting], terms);
    bodyOf(await resting.post('/v1/me/cool-off', { days: 1 }));
    await line([other], terms);
    assert.equal((await resting.socket.next('unqueued')).code, 'cooling_off');
    assert.equal(await ticketOf(resting), null);
    await line([third], terms);
    await meet([other, third]);
  });

  for (const [how, quit] of [
    ['cancels', cancel],
    ['leaves', (player, id) => player.post(`/v1/lobbies/${id}/leave`)],
  ]) {
    it(`calls the check off when one ${how}, and the other waits on`, async () => {
      const [quitter, other] = await sandbox.players(2);
      await line([quitter, other], fresh());
      const id = await meet([quitter, other]);
      other.socket.send({ type: 'ready', id });
      bodyOf(await quit(quitter, id));
      await other.socket.next('requeued', { id });
      assert.equal((await other.socket.next('lobby')).match.status, 'closed');
      assert.deepEqual([await ticketOf(quitter), await quitter.seatedAt()], [null, null]);
      assert.equal((await ticketOf(other)).match_id, null);
    });
  }

  it('cancels a ticket that is being paired, while its opponent cancels too', async () => {
    const { database, cluster } = sandbox;
    const [slow, quick] = await sandbox.players(2);
    await line([slow, quick], fresh());
    const id = await meet([slow, quick]);
    const seat = (lobby) =>
      `update engagements set match_id = ${lobby} where player_id = ${rowId(slow.id)}`;
    await database.run(seat(null));

    const pairing = await database.hold(seat(rowId(id)));
    const cancelling = cancel(slow);
    await database.blocked('withdraw_ticket');
    const opponent = await database.hold(`select withdraw_ticket(${rowId(quick.id)})`);
    await pairing.release();
    await database.blocked('withdraw_ticket');
    await opponent.release();
    assert.deepEqual(bodyOf(await cancelling), { cancelled: true });
    assert.deepEqual([await ticketOf(slow), await ticketOf(quick)], [null, null]);
    assert.doesNotMatch(cluster.log, /deadlock detected/);
  });
});

describe('a ticket', () => {
  it('goes to the front when its owner passed a check that another failed', async (t) => {
    const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'ready-ms': 3000 });
    const [older, keen, idle, newcomer] = await sandbox.players(4);
    for (const other of [keen, idle]) {
      bodyOf(await older.post(`/v1/players/${other.id}/block`));
    }
    await line([older, keen, idle], { stake: 500 });
    const id = await meet([keen, idle]);
    keen.socket.send({ type: 'ready', id });
    assert.equal((await idle.socket.next('unseated', { player_id: idle.id })).code, 'not_ready');
    await keen.socket.next('requeued', { id });
    assert.equal(await ticketOf(idle), null);

    await line([newcomer], { stake: 500 });
    await meet([keen, newcomer]);
    assert.equal((await ticketOf(older)).match_id, null);
  });

  it('lapses without a socket, lasts with one on any node, and outlives a crash', async (t) => {
    const reconnectMs = 1500;
    const sandbox = await Sandbox.start(t, { 'reconnect-ms': reconnectMs });
    const [gone, present, patient] = await sandbox.players(3);
    const other = await sandbox.addNode();
    present.node = other;
    await line([present], { stake: 100 });
    const from = now();
    await enter(gone, { stake: 200 });
    await until('the lapse', async () => (await ticketOf(gone)) === null);
    assertNotEarly(from, now(), reconnectMs);
    assert.equal((await ticketOf(present)).stake, 100);

    // However long we are down, its owner has the usual time to come back.
    await Promise.all(sandbox.nodes.map((node) => node.kill()));
    await sandbox.database.run("update tickets set seen_at = now() - interval '1 hour'");
    await sandbox.node.start({ 'reconnect-ms': NO_TIMEOUTS['reconnect-ms'] / 4 });
    await enter(patient, { stake: 100 });
    present.node = sandbox.node;
    assert.equal(await lobbyOf(patient), await present.seatedAt());
  });
});

it('passes over a blocked player, a pair at its cap and the same human', async (t) => {
  const sandbox = await RealMoneySandbox.start(t, { 'pair-cap': 1 });
  const [first, capped, blocker, blocked, twin, stranger] = await sandbox.players(6, {
    funds: 500,
  });
  await lose(capped, first, 100);
  bodyOf(await blocker.post(`/v1/players/${first.id}/block`));
  bodyOf(await first.post(`/v1/players/${blocked.id}/block`));
  await sandbox.database.run(
    `update players set person = 'one' where id in (${rowId(first.id)}, ${rowId(twin.id)})`,
  );
  // Level, so that nearness cannot be why the stranger is chosen. The audit wants them back.
  await sandbox.database.run('update ratings set staked_rating = 1000');
  for (const shunned of [capped, blocker, blocked, twin]) {
    await line([first, shunned, stranger], { stake: 100 });
    const id = await lobbyOf(stranger);
    assert.deepEqual([await first.seatedAt(), await shunned.seatedAt()], [id, null]);
    for (const player of [shunned, first, stranger]) {
      assert.deepEqual(bodyOf(await cancel(player)), { cancelled: true });
    }
  }
  await sandbox.database.run('update ratings set staked_rating = rating');
});
