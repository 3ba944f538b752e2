/** @file Fog of War: what a player is shown, and that nothing else gets out. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { Rng } from '../support/rng.js';
import { HALF, FogGamePair } from './fog-game-pair.js';
import { FogRecorder } from './fog-recorder.js';
import { Key } from '../books/chain.js';
import { problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

const SEED = process.env.FOG_SEED ?? 1;

const PAIRS = {
  'a staked duel': [{ format: 'duel', observer: 0 }, { stake: 500 }],
  'a free duel with banks, in which any wall may differ': [
    { format: 'duel' },
    { stake: 0, clock: '10m' },
  ],
  'a free game of four with banks, which another leaves': [
    { format: 'four', observer: 1, quitter: 2 },
    { stake: 0, clock: '10m' },
  ],
  'a staked game of four, watched by a player who is out': [
    { format: 'four', observer: 3, quitter: 3 },
    { stake: 500 },
  ],
};

describe('fog', () => {
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    'staked-formats': 'duel,four',
    'signing-key': new Key().file,
  });

  it('hides a wall until a pawn is near, refuses for free, and lifts at the end', async () => {
    const { id, seats } = await sandbox.match({ stake: 500, mode: 'fog' });
    const spectator = await sandbox.player();
    const send = (ply, move) => seats[ply % 2].socket.send({ type: 'move', id, ply, move });
    const play = async (ply, move) => {
      send(ply, move);
      const told = await Promise.all(seats.map(({ socket }) => socket.next('moved', { ply })));
      return told.map(({ move, seen }) => [move, ...seen].join(' '));
    };
    const shown = async (player) => {
      const { moves, position } = await player.read(`/v1/matches/${id}`);
      return [moves.join(' '), position.walls.join(' ')];
    };
    const hints = (player, query) => player.get(`/v1/matches/${id}/hints?${query}`);
    const walls = async (player, query) => (await hints(player, query)).body.position.walls;

    assert.deepEqual(await play(0, 'e5h'), ['e5h', '?']);
    assert.equal((await hints(seats[1], '')).body.paths[1].length, 8);
    for (const move of ['e5h', 'e5v']) {
      await seats[1].socket.refused({ type: 'move', id, ply: 1, move }, 'wall_blocked');
    }
    assert.deepEqual(await play(1, 'e8'), ['e8', 'e8 e5h']);
    assert.deepEqual(await play(2, 'a1h'), ['a1h', '?']);
    await seats[1].socket.refused({ type: 'move', id, ply: 3, move: 'e5v' }, 'wall_crosses');
    assert.deepEqual(await play(3, 'e2h'), ['e2h e2h', 'e2h']);

    assert.deepEqual(await shown(seats[1]), ['e5h e8 ? e2h', 'e2h e5h']);
    assert.deepEqual(await shown(spectator), ['? e8 ? ?', '']);
    assert.deepEqual(await walls(seats[1], 'ply=1'), []);
    assert.deepEqual((await hints(spectator, '')).body.position.walls_left, [8, 9]);
    problemOf(await hints(seats[1], 'seen_by=0'), 403, 'forbidden');

    // This wall also overlaps the unseen a1h, which the true board would name first.
    await play(4, 'f1');
    await play(5, 'b1v');
    await play(6, 'g1');
    await seats[1].socket.refused({ type: 'move', id, ply: 7, move: 'b1h' }, 'wall_crosses');

    seats[0].socket.send({ type: 'resign', id });
    await seats[1].socket.next('ended');
    for (const player of [...seats, spectator]) {
      assert.deepEqual(await shown(player), ['e5h e8 a1h e2h f1 b1v g1', 'a1h b1v e2h e5h']);
      assert.deepEqual(await walls(player, 'ply=3'), ['a1h', 'e5h']);
      assert.deepEqual(await walls(player, 'ply=3&seen_by=1'), ['e5h']);
    }
  });

  describe('looks the same, whatever the unseen walls,', () => {
    const pairs = {};

    // All the games go in step, so that one restart serves them all.
    before(async () => {
      for (const [name, [cast, terms]] of Object.entries(PAIRS)) {
        const games = await FogGamePair.invent(sandbox.node, new Rng(SEED, name), cast);
        pairs[name] = await Promise.all(
          [0, 1].map((which) => FogRecorder.start(sandbox, games, which, terms)),
        );
      }
      const inAll = (act) => Promise.all(Object.values(pairs).flat().map(act));
      await inAll((recorder) => recorder.playTo(HALF + 4));
      await inAll((recorder) => recorder.lookEverywhere());
      await inAll((recorder) => recorder.stopListening());
      await sandbox.node.restart();
      await inAll((recorder) => recorder.comeBack());
      await inAll((recorder) => recorder.playTo(recorder.line.length));
      await inAll((recorder) => recorder.lookEverywhere());
    });

    for (const name of Object.keys(PAIRS)) {
      it(`in ${name}`, () => {
        const [first, second] = pairs[name].map((recorder) => recorder.record());
        first.forEach((line, index) => assert.equal(second[index], line));
        assert.equal(second.length, first.length);
      });
    }

    it('in games that reach what could give a wall away', () => {
      const all = Object.values(pairs).flatMap(([recorder]) => recorder.record());
      const signs = [
        '"move":"\\?"',
        '"seen":\\["',
        'wall_blocked',
        'wall_overlaps',
        'wall_crosses',
      ];
      for (const sign of [
        ...signs,
        '"synced"',
        '"resumed"',
        '"eliminated"',
        'idempotency-replayed',
      ]) {
        assert(
          all.some((line) => line.match(sign)),
          sign,
        );
      }
    });
  });
});
