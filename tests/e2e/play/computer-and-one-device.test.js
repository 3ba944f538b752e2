/** @file Free games in which one account, or the computer, holds several seats. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { comeBack } from '../faults/helpers.js';
import { Key, verified } from '../books/chain.js';
import { inTurn, Match, seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const key = new Key();
const SHORT_MS = 3000;
const ONE_DEVICE = { stake: 0, one_device: true };

const holders = ({ seats }) => seats.map(({ computer, player_id }) => computer ?? player_id);

describe('company', () => {
  const sandbox = Sandbox.forSuite({ ...NO_TIMEOUTS, 'signing-key': key.file });
  let impatient;

  before(async () => {
    impatient = { node: await sandbox.addNode({ 'ready-ms': SHORT_MS, 'reconnect-ms': SHORT_MS }) };
  });

  const refuseUndo = ({ id, players }, code) =>
    players[0].socket.refused({ type: 'undo', id }, code);

  describe('on one device', () => {
    it('plays a duel with undo through a restart, for nothing, and gets a receipt', async () => {
      const match = await sandbox.match(ONE_DEVICE);
      const [player] = match.players;
      assert.deepEqual(holders(match.started), [player.id, player.id]);
      await refuseUndo(match, 'nothing_to_undo');
      await match.play('e2', 'e2h');
      const { ply, turn } = await match.undo();
      assert.deepEqual([ply, turn], [1, 1]);

      const found = await comeBack(match, await sandbox.node.restart(), [player]);
      assert.deepEqual([found.moves, found.position.walls_left], [['e2'], [10, 10]]);
      await player.socket.next('resumed');
      await match.play(...WIN_FOR_SEAT_0.slice(1));
      assert.deepEqual((await match.ended()).result.winners, [0]);
      await refuseUndo(match, 'not_playing');

      const { rating, match_id } = await player.read('/v1/me');
      assert.deepEqual([rating, match_id, await player.money()], [1000, null, [10_000, 0]]);
      assert.equal((await player.read('/v1/me/matches')).items.length, 1);
      assert.equal((await player.read('/v1/me/activity')).day.matches, 1);
      assert.match(await verified(sandbox, match, key), /taken back, from move 2\n/);
    });

    it('plays teams, where a resignation is that of the seat to move', async () => {
      const match = await sandbox.match({ ...ONE_DEVICE, format: 'teams' });
      await match.play('e2', 'b5', 'e8', 'h5');
      assert.equal((await match.undo()).turn, 3);
      const { result, forfeited_by } = await match.resign(3);
      assert.deepEqual([result.winners, forfeited_by], [[0, 2], 3]);
    });

    it('plays four, keeps its seat while any is in, and undoes no elimination', async () => {
      const match = await sandbox.match({ ...ONE_DEVICE, format: 'four', mode: 'center' });
      const [player] = match.players;
      await match.play('e2');
      assert.equal((await match.retire(1)).seat, 1);
      assert.equal(await player.seatedAt(), match.id);
      await refuseUndo(match, 'nothing_to_undo');
      await match.play('d9');
      assert.equal((await match.undo()).turn, 2);
      await match.play(...inTurn('e8 e7 e6 e5', 'i4 i3 i2', 'd2 c2 b2'));
      assert.deepEqual((await match.ended()).result.winners, [2]);
      assert.equal(await player.seatedAt(), null);
    });

    it('shows the fog of the seat to move', async () => {
      const match = await sandbox.match({ ...ONE_DEVICE, mode: 'fog' });
      assert.equal((await match.play('a1h')).move, '?');
      assert.deepEqual((await match.read()).position.walls, []);
      await match.play('e8');
      assert.deepEqual((await match.read()).moves, ['a1h', 'e8']);
    });

    it('lets nobody else in, and closes when its player leaves', async () => {
      const [player, other] = await sandbox.players(2);
      const lobby = await player.host({ ...ONE_DEVICE, format: 'four' });
      problemOf(await other.post(`/v1/lobbies/${lobby.id}/join`), 409, 'lobby_full');
      problemOf(await player.post('/v1/lobbies', ONE_DEVICE), 403, 'not_eligible');
      assert.equal((await player.leave(lobby)).status, 'closed');
      assert.equal(await player.seatedAt(), null);
    });

    it('is the only way for people to undo', async () => {
      const match = await sandbox.match({ stake: 0 });
      await match.play('e2', 'e8');
      await refuseUndo(match, 'no_undo');
    });
  });

  describe('when time runs out', { concurrency: 3 }, () => {
    it('voids an abandoned game on one device', async () => {
      const match = await sandbox.match({ ...ONE_DEVICE, format: 'four' }, impatient);
      await match.players[0].socket.drop();
      const { result } = await match.readEnded();
      assert.deepEqual(result, { outcome: 'void', reason: 'abandoned', winners: [] });
    });

    it('unseats only the person who failed the ready check', async () => {
      const [ready, idle] = await sandbox.players(2, impatient);
      const id = await seat([idle, ready], { stake: 0, format: 'four', computers: [1, 2] });
      ready.socket.send({ type: 'ready', id });
      const { player_id, code } = await ready.socket.next('unseated');
      assert.deepEqual([player_id, code], [idle.id, 'not_ready']);
      const lobby = await ready.read(`/v1/matches/${id}`);
      assert.deepEqual([lobby.status, holders(lobby)], ['open', [1, 2, ready.id]]);
    });

    it('closes a lobby whose only person failed the ready check', async () => {
      for (const terms of [ONE_DEVICE, { stake: 0, computers: [3] }]) {
        const player = await sandbox.player(impatient);
        const id = await seat([player], terms);
        await player.socket.next('unseated');
        await player.socket.roundTrip();
        assert.equal(player.socket.all('unseated').length, 1);
        assert.equal((await player.read(`/v1/matches/${id}`)).status, 'closed');
        assert.equal(await player.seatedAt(), null);
      }
    });
  });

  describe('with the computer', () => {
    it('stays when the host leaves, and goes with the last person', async () => {
      const [host, guest] = await sandbox.players(2);
      const lobby = await host.host({ stake: 0, format: 'teams', computers: [4] });
      const { items } = await guest.read('/v1/lobbies');
      assert.deepEqual(holders(items.find(({ id }) => id === lobby.id)), [host.id, 4]);
      await guest.join(lobby);
      assert.deepEqual(holders(await host.leave(lobby)), [4, guest.id]);
      const closed = await guest.leave(lobby);
      assert.deepEqual([closed.status, closed.seats], ['closed', []]);
    });

    it('plays on without one person, and wins as one when the last has gone', async () => {
      const players = await sandbox.players(2);
      const match = await Match.start(players, { stake: 0, format: 'four', computers: [1, 1] });
      const [first, second] = players.map((player) => match.seats.indexOf(player));
      await refuseUndo(match, 'no_undo');
      await match.retire(first);
      const { result } = await match.resign(second);
      assert.deepEqual(
        result.winners,
        [0, 1, 2, 3].filter((each) => !match.seats[each]),
      );
      assert.match(await verified(sandbox, match, key), /win for Computer 1 and Computer 1/);
    });
  });

  it('refuses every bad combination, and seats nobody', async () => {
    const player = await sandbox.player();
    const BAD = [
      [/^computers/, { computers: [1, 1] }, { computers: [1, 1, 1, 1], format: 'four' }],
      [
        /^computers/,
        ...[[0], [6], [-1], [1.5], ['1'], [null], 1, {}].map((c) => ({ computers: c })),
      ],
      [/^seat/, ...[2, -1, 0.5, '0', true].map((seat) => ({ computers: [1], seat }))],
      [/^seat/, { computers: [1, 1, 1], format: 'teams', seat: 4 }],
      [/choose a seat/, { seat: 0 }, { seat: 0, one_device: true }],
      [/choose a seat/, { seat: 0, computers: [1, 1], format: 'four' }],
      [/^one_device/, { one_device: 1 }, { one_device: 'true' }],
      [/none is left/, { one_device: true, computers: [1] }],
      [/^stake must be 0/, { stake: 500, one_device: true }, { stake: 500, computers: [1] }],
      [/^mode/, { mode: 'chess' }, { mode: 'Fog' }, { mode: 1 }],
      [/^format/, { format: 'three' }, { format: [] }],
      [/^clock/, { clock: '1m' }],
      [
        /^Teams/,
        ...['flag', 'fog', 'hammer', 'shifting'].map((mode) => ({ mode, format: 'teams' })),
      ],
    ];
    for (const [detail, ...bodies] of BAD) {
      for (const body of bodies) {
        const reply = await player.post('/v1/lobbies', { stake: 0, ...body });
        assert.match(problemOf(reply, 400, 'bad_field').detail, detail, JSON.stringify(body));
      }
    }
    for (const format of ['teams', 'four']) {
      problemOf(await player.post('/v1/lobbies', { stake: 500, format }), 403, 'format_not_staked');
    }
    assert.equal(await player.seatedAt(), null);
  });
});
