/** @file Moves, their refusals, and picking a match up again. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { barricade } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { isAnswerOrEvent } from '../support/socket.js';

/** Asserts that a move is refused with `code`, and that the error names its match and ply. */
async function refuse(match, code, move, { ply = match.ply, player = match.mover } = {}) {
  const error = await player.socket.refused({ type: 'move', id: match.id, ply, move }, code);
  assert.deepEqual([error.id, error.ply], [match.id, ply]);
}

describe('a move', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('is announced to both in plain notation, and shows in the position', async () => {
    const match = await sandbox.match();
    await match.play('E2');
    const { remaining_ms, ...moved } = await match.play('HE3');
    const expected = { type: 'moved', id: match.id, seq: 3, ply: 1, seat: 1, move: 'e3h', turn: 0 };
    assert.deepEqual([moved, remaining_ms], [expected, NO_TIMEOUTS['turn-ms']]);

    const { pawns, walls, walls_left, legal_moves } = (await match.read()).position;
    assert.deepEqual([pawns, walls, walls_left], [['e2', 'e9'], ['e3h'], [10, 9]]);
    const { stdout } = await barricade(['rules', 'legal'], { input: 'e2 e3h\n' });
    assert.equal(legal_moves.sort().join(' '), stdout.trim());
  });

  it('is shown to nobody before it is committed', async () => {
    const match = await sandbox.match();
    const lock = await sandbox.database.hold('lock match_events in exclusive mode');
    const playing = match.play('e2');
    await sandbox.database.blocked('append_events');
    for (const { socket } of match.seats) {
      await socket.roundTrip();
      assert.deepEqual(socket.all('moved'), []);
    }
    assert.deepEqual((await match.read()).moves, []);
    await lock.release();
    await playing;
  });

  it('is played once, and the rest held to a bound, when it is sent in a flood', async () => {
    const match = await sandbox.match();
    const { socket } = match.mover;
    const lock = await sandbox.database.hold('lock match_events in exclusive mode');
    for (let sent = 0; sent < 100; sent++) {
      match.send('e3h');
    }
    await socket.next('error', { code: 'backlog', ply: 0 });
    await lock.release();
    await until(
      'every answer',
      () => socket.all('moved').length + socket.all('error').length === 100,
    );
    assert.deepEqual((await match.read()).moves, ['e3h']);
  });

  it('gets the first code that applies, and changes nothing', async () => {
    const match = await sandbox.match();
    await match.play('d1v', 'e1v', 'e5h', 'f5v');
    const player = match.seats[1];
    await sandbox.assertUnchangedBy(async () => {
      // Each of these is wrong in a later way as well.
      await refuse(match, 'stale_ply', 'nonsense', { ply: 3, player });
      await refuse(match, 'not_your_turn', 'nonsense', { player });
      await refuse(match, 'wall_overlaps', 'f5h');
      await refuse(match, 'wall_crosses', 'e1h');

      for (const ply of [-1, 0, 5, 65_540, 2 ** 32 + 4]) {
        await refuse(match, 'stale_ply', 'e2', { ply });
      }
      for (const move of ['', 'e10', 'j1', 'i1h', 'e2 e8', 'é2', 'e'.repeat(9000), 42, undefined]) {
        await refuse(match, 'bad_move', move);
      }
      await refuse(match, 'wrong_mode', 'xe5h');
      for (const move of ['e1', 'd1', 'e3', 'f2', '-']) {
        await refuse(match, 'unreachable', move);
      }
      await refuse(match, 'wall_seals', 'e2h');
    });
    assert.equal((await match.play('e2')).seq, 6);
    assert.equal(player.socket.all('error').length, 2);
  });

  it('is no_walls_left after the tenth wall, whatever else is wrong', async () => {
    const match = await sandbox.match();
    const walls = 'a2h c2h g2h a4h c4h g4h a6h c6h g6h a8h'.split(' ');
    await match.play(...walls.flatMap((wall, index) => [wall, index % 2 ? 'e9' : 'e8']));
    await refuse(match, 'no_walls_left', 'g8h');
    await refuse(match, 'no_walls_left', 'a2h');
  });

  it('is not_playing before the start and after the end, whatever else is wrong', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    await refuse({ id }, 'not_playing', 'nonsense', { ply: 7, player: players[0] });
    await players[0].socket.refused({ type: 'resign', id }, 'not_playing');

    const match = await sandbox.match();
    await match.resign(0);
    await refuse(match, 'not_playing', 'nonsense', { ply: 7 });
  });

  it('that is sent again is repeated to its sender alone, also after the end', async () => {
    const match = await sandbox.match();
    const [first, second] = match.seats;
    const opening = await match.play('e2');
    match.send('e2', { ply: 0 });
    assert.deepEqual(await first.socket.next('moved'), opening);
    await refuse(match, 'stale_ply', 'd1', { ply: 0, player: first });
    await refuse(match, 'stale_ply', 'e2', { ply: 0, player: second });

    const last = await match.play(...WIN_FOR_SEAT_0.slice(1));
    await match.ended();
    await sandbox.assertUnchangedBy(async () => {
      for (const socket of [first.socket, await first.connect()]) {
        match.send(last.move, { ply: last.ply, socket });
        assert.deepEqual(await socket.next('moved'), last);
      }
    });
    await second.socket.roundTrip();
    assert.equal(second.socket.all('moved').length, WIN_FOR_SEAT_0.length);
  });

  it('may follow auth and attach without waiting for their answers', async () => {
    const match = await sandbox.match();
    const socket = (match.mover.socket = await sandbox.node.open());
    socket.send({ type: 'auth', token: match.mover.token });
    socket.send({ type: 'attach', id: match.id });
    await match.play('e2');
    const types = socket.messages.filter(isAnswerOrEvent).map(({ type }) => type);
    assert.deepEqual(types, ['welcome', 'state', 'moved']);
    assert.equal(socket.messages[0].match_id, match.id);
  });
});

describe('attaching again', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('gives exactly the events after `after`, and then those that happen', async () => {
    const match = await sandbox.match();
    await match.play('e2', 'e8', 'e3', 'e7');
    const [player, other] = match.seats;
    const events = other.socket.events();
    for (let after = 0; after <= events.length; after++) {
      const { type, last_seq, turn } = await player.attach(match.id, { after });
      assert.deepEqual([type, last_seq, turn], ['synced', 5, 0]);
      assert.deepEqual(player.socket.events(), events.slice(after));
    }
    assert.equal((await match.play('e4')).seq, 6);
  });

  it('gives the state without `after`, when that is shorter, or for a seq to come', async () => {
    const match = await sandbox.match();
    const moves = WIN_FOR_SEAT_0.slice(0, -1);
    await match.play(...moves);
    for (const after of [undefined, null, 0, 16, 2 ** 32]) {
      const state = await match.mover.attach(match.id, { after });
      assert.deepEqual([state.match.seq, state.match.moves], [15, moves]);
      assert.deepEqual(match.mover.socket.events(), []);
    }
  });

  it('tells of an ending that was missed', async () => {
    const match = await sandbox.match();
    const [away] = match.seats;
    await away.socket.drop();
    const ended = await match.resign(1);
    assert.equal((await away.attach(match.id, { after: 1 })).status, 'ended');
    assert.deepEqual(away.socket.events(), [ended]);
    assert.deepEqual((await away.attach(match.id)).match.settlement, ended.settlement);
  });

  it('tells who is away', async () => {
    const match = await sandbox.match();
    const [player, away] = match.seats;
    await away.socket.drop();
    await until('the drop', async () => (await match.read()).seats[1].connected === false);
    const { seats } = (await player.attach(match.id)).match;
    assert.deepEqual(
      seats.map(({ connected }) => connected),
      [true, false],
    );
    await player.attach(match.id, { after: 1 });
    await player.socket.next('presence', { seat: 1, connected: false });
  });

  it('takes the seat from the older socket', async () => {
    const match = await sandbox.match();
    const { id, mover } = match;
    const older = mover.socket;
    await mover.attach(id);
    await older.next('superseded', { id });
    await older.refused({ type: 'move', id, ply: 0, move: 'd1' }, 'not_attached');
    await older.refused({ type: 'resign', id }, 'not_attached');
    await match.play('e2');
    await older.roundTrip();
    assert.deepEqual(older.all('moved'), []);
  });
});
