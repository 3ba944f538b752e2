/** @file `attach` with `hints`: whatever gives a seat the turn also gives it what it needs to move. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { inTurn, Match, seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';

const FREE = { stake: 0, private: true };
const hintsOf = ({ position, paths, effects }) => ({ position, paths, effects });
const NONE = hintsOf({});

/** The last that a player has heard of a match's position. */
const latest = ({ socket }) => socket.events().at(-1);

describe('hints with each turn', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  async function start(count, terms) {
    const players = await sandbox.players(count);
    const id = await seat(players, { ...FREE, ...terms });
    for (const player of players) {
      await player.attach(id, { socket: player.socket, hints: true });
    }
    return Match.confirm(id, players);
  }

  async function asked(match, player, query = '') {
    return hintsOf(await player.read(`/v1/matches/${match.id}/hints${query}`));
  }

  async function assertOnlyMoverHasHints(match) {
    for (const player of match.players) {
      const expected = player === match.mover ? await asked(match, player) : NONE;
      assert.deepEqual(hintsOf(latest(player)), expected);
    }
  }

  for (const mode of ['classic', 'center', 'flag', 'hammer', 'shifting']) {
    it(`are those that the mover could ask for, in ${mode}`, async () => {
      const match = await start(2, { mode });
      for (let ply = 0; ply < 8; ply++) {
        await assertOnlyMoverHasHints(match);
        const { legal_moves: legal } = latest(match.mover).position;
        await match.play(legal.at(-1 - ((ply * 37) % legal.length)));
      }
    });
  }

  it('show no wall that the fog hides, live or replayed', async () => {
    const match = await start(2, { mode: 'fog' });
    await match.play('a1h');
    await assertOnlyMoverHasHints(match);
    const second = match.mover;
    assert.deepEqual(latest(second).position.walls, []);
    assert.deepEqual(latest(second).effects.a1h, [0, 0]);

    await match.play('a8h', 'e2');
    await second.attach(match.id, { after: 1, hints: true });
    const walls = second.socket.events().map(({ position }) => position?.walls);
    assert.deepEqual(walls, [[], undefined, ['a8h']]);
  });

  it('come with `state` and `synced`, and with replayed events as they were then', async () => {
    const match = await start(2);
    await match.play('e2', 'e8', 'e3h', 'd8');
    const [first, second] = match.seats;
    const now = await asked(match, first);
    assert.deepEqual(hintsOf(await first.attach(match.id, { hints: true })), now);
    assert.deepEqual(hintsOf(await second.attach(match.id, { hints: true })), NONE);

    const synced = await first.attach(match.id, { after: 1, hints: true });
    assert.deepEqual([synced.type, hintsOf(synced)], ['synced', now]);
    const then = await asked(match, first, '?ply=2');
    assert.deepEqual(first.socket.events().map(hintsOf), [NONE, then, NONE, now]);

    // With hints, so many events would be longer than the state.
    assert.equal((await first.attach(match.id, { after: 0, hints: true })).type, 'state');
  });

  it('stop with an attach that does not ask for them, and at the end', async () => {
    const match = await start(2);
    const [first, second] = match.seats;
    await first.attach(match.id, { socket: first.socket });
    await match.play(...WIN_FOR_SEAT_0);
    await match.ended();
    const hinted = ({ socket }) => socket.events().filter((event) => 'effects' in event).length;
    assert.deepEqual([hinted(first), hinted(second)], [1, 7]);
  });

  it('follow the turn past a seat that is out', async () => {
    const match = await start(4, { format: 'four' });
    await match.retire(0);
    assert.equal(match.mover, match.seats[1]);
    await assertOnlyMoverHasHints(match);
    assert.equal(latest(match.mover).paths[0], null);
  });

  it('are for each seat in turn on one device, and come again after an undo', async () => {
    const [player] = await sandbox.players(1);
    const { id } = await player.host({ ...FREE, one_device: true });
    await player.attach(id, { hints: true });
    await player.socket.next('ready_check');
    const match = await Match.confirm(id, [player]);
    const moved = await match.play('e2');
    assert(moved.position.legal_moves.includes('e8'));
    assert.deepEqual(hintsOf(await match.undo()), hintsOf(match.started));
  });

  it("count against nobody's rate when they come unasked", async (t) => {
    const own = await Sandbox.start(t, { ...NO_TIMEOUTS, 'rate-limits': 'on', 'message-rate': 10 });
    const match = await own.match({ ...FREE, mode: 'shifting' });
    const [shifter] = match.seats;
    await shifter.attach(match.id, { socket: shifter.socket, hints: true });
    const moves = inTurn(
      'a1h c1h g1h a3h c3h e3h g3h a5h c5h e5h e2 d2 c2 b2 a2 a3 b3 c3 d3 e3 f3 g3 h3 i3 i4',
      'd9 c9 b9 a9 a8 b8 c8 d8 e8 f8 g8 h8 i8 i7 h7 g7 f7 e7 d7 c7 b7 a7 a6 b6',
    );
    await match.play(...moves);
    const effects = shifter.socket.events().flatMap((event) => Object.keys(event.effects ?? {}));
    assert(effects.length / 129 > 100, 'they would have cost more than the burst');
  });

  it('come when play resumes after a restart, and never reach a spectator', async (t) => {
    const own = await Sandbox.start(t, NO_TIMEOUTS);
    const match = await own.match({ stake: 500 });
    await own.node.stop();
    await own.node.start();
    const spectator = await own.player();
    await spectator.attach(match.id, { hints: true });
    await match.seats[1].attach(match.id, { hints: true });
    await match.mover.attach(match.id, { hints: true });
    const resumed = await Promise.all(match.seats.map(({ socket }) => socket.next('resumed')));
    assert.deepEqual(resumed.map(hintsOf), [await asked(match, match.mover), NONE]);
    await match.play('e2');
    assert.deepEqual(hintsOf(await spectator.socket.next('moved')), NONE);
  });
});
