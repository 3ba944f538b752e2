/** @file What a player is told of what happened while they were elsewhere, by the API. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { HOUR_MS, postOk } from '../accounts/helpers.js';
import { addStaff } from '../accounts/staff.js';
import { DRAW_BY_REPETITION, Match } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { EVERY_FORMAT_STAKED, NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const results = async (player) =>
  (await player.read('/v1/me/notices')).results.map((one) => [
    one.id,
    one.result,
    one.reason,
    one.payout,
  ]);

describe('being told', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, ...EVERY_FORMAT_STAKED });

  it('keeps each result, with its money, until its own player has seen it', async () => {
    const first = await sandbox.match({ stake: 500 });
    const [loser, winner] = first.seats;
    const seen = (player, { id }) => postOk(player, `/v1/matches/${id}/seen`);
    assert.deepEqual([await seen(loser, first), await results(loser)], [{ seen: false }, []]);
    await first.resign(0);
    const second = await Match.start([loser, winner], { stake: 99 });
    await second.play(...DRAW_BY_REPETITION);
    await second.ended();

    const lost = [first.id, 'loss', 'resigned', 0];
    const drawn = [second.id, 'draw', 'repetition', 99];
    assert.deepEqual(await results(loser), [drawn, lost]);
    assert.deepEqual(await seen(loser, second), { seen: true });
    await loser.socket.next('result_seen', { id: second.id });
    assert.deepEqual(await results(loser), [lost]);
    assert.deepEqual(await results(winner), [drawn, [first.id, 'win', 'resigned', 920]]);
    problemOf(
      await (await sandbox.player()).post(`/v1/matches/${first.id}/seen`),
      403,
      'not_seated',
    );
  });

  it('tells one who is out of a game of four at once, and nobody of a game on one device', async () => {
    const four = await sandbox.match({ stake: 100, format: 'four' });
    await four.retire(1);
    assert.deepEqual(await results(four.seats[1]), [[four.id, 'loss', 'resigned', 0]]);
    assert.deepEqual(await results(four.seats[0]), []);
    const alone = await sandbox.match({ stake: 0, one_device: true });
    await alone.resign(0);
    assert.deepEqual(await results(alone.seats[0]), []);
  });

  it('lists a rematch for whoever has yet to answer it', async () => {
    const match = await sandbox.match({ stake: 500 });
    const [asker, asked] = match.seats;
    const offers = async (player) => (await player.read('/v1/me/notices')).rematches;
    await match.resign(0);
    await postOk(asker, `/v1/matches/${match.id}/rematch`);
    const terms = { stake: 500, mode: 'classic', format: 'duel', clock: 'turn' };
    assert.deepEqual(await offers(asked), [{ id: match.id, username: asker.username, ...terms }]);
    assert.deepEqual(await offers(asker), []);
    await postOk(asked, `/v1/matches/${match.id}/rematch/decline`);
    assert.deepEqual(await offers(asked), []);
  });

  it('tells every socket of a ticket given back', async () => {
    const own = await sandbox.player();
    const socket = await own.connect();
    bodyOf(await own.post('/v1/queue', { stake: 123 }), 202);
    bodyOf(await own.request('DELETE', '/v1/queue'));
    await socket.next('ticket_withdrawn');
  });

  it('tells an entrant who waits that the arena is over, by its clock or by staff', async () => {
    const ops = await addStaff(sandbox, 'ops');
    const ends = [
      () => sandbox.database.run('update arenas set ends_at = now() where not closed'),
      (id) => postOk(ops, `/v1/staff/arenas/${id}/cancel`, { reason: 'Trying' }),
    ];
    for (const end of ends) {
      const player = await sandbox.player();
      const socket = await player.connect();
      const plan = { name: 'Blitz', duration_ms: HOUR_MS, reason: 'Trying' };
      const { id } = await postOk(ops, '/v1/staff/arenas', plan);
      await postOk(player, `/v1/arenas/${id}/join`);
      await until('a ticket', async () => (await player.read('/v1/queue')).ticket);
      await end(id);
      await socket.next('unqueued', { code: 'arena_over' });
    }
  });

  it('leaves a seat to its socket if the attach is only `if_vacant`', async () => {
    const player = await sandbox.player();
    const { id } = await player.host();
    await player.attach(id);
    const second = await player.connect();
    second.send({ type: 'attach', id, if_vacant: true });
    await second.next('superseded', { id });
    assert.deepEqual(player.socket.all('superseded'), []);
    player.socket.ws.close();
    await second.next('vacated', { id });
    second.send({ type: 'attach', id, if_vacant: true });
    await second.next('state', { id });
  });
});

describe('a private lobby', () => {
  it('outwaits a public one, calls its host on any node, and starts on a new check', async (t) => {
    const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'reconnect-ms': 3000 });
    const [host, friend, other] = await sandbox.players(3);
    const elsewhere = await (
      await sandbox.player({ username: host.username, node: await sandbox.addNode() })
    ).connect();
    const lobby = await host.host({ stake: 500, private: true });
    await other.host();
    await until('the public lobby to close', async () => (await other.seatedAt()) === null);

    const { id } = lobby;
    const socket = await friend.connect();
    await friend.join(lobby);
    await friend.attach(id, { socket });
    await elsewhere.next('called', { id, username: friend.username });
    const { remaining_ms } = await socket.next('awaiting_host', { id });
    assert(remaining_ms > 1_500_000 && remaining_ms < 1_800_000, `${remaining_ms}`);
    socket.send({ type: 'ready', id });
    await socket.next('error', { code: 'no_ready_check' });
    assert.deepEqual([socket.all('ready_check'), await friend.money()], [[], [10_000, 0]]);

    await host.attach(id);
    await Promise.all([host, friend].map((one) => one.socket.next('ready_check')));
    await (await Match.confirm(id, [host, friend])).resign(0);
  });
});
