/** @file Every way that a match ends, and who is paid. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { DRAW_BY_REPETITION, Match, seat, WIN_FOR_SEAT_0 } from '../support/match.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { assertNotEarly, now, sleep, sleepUntil } from '../support/wait.js';

const TURN_MS = 3000;
const RECONNECT_MS = 4000;
const SILENCE_MS = 2400;

/** Asserts that the socket, REST and the wallets all tell of the same ending. */
async function assertSettled(match, ended, { result, settlement, balances }) {
  const stored = await match.read();
  for (const view of [ended, stored]) {
    assert.deepEqual([view.result, view.settlement], [result, settlement]);
  }
  assert.deepEqual([stored.status, stored.seq, stored.turn], ['ended', ended.seq, null]);
  assert.deepEqual(
    await match.money(),
    balances.map((available) => [available, 0]),
  );
  for (const player of match.seats) {
    assert.equal(await player.seatedAt(), null);
  }
}

const winFor = (seat, reason) => ({
  result: { outcome: 'win', reason, winners: [seat] },
  settlement: { pot: 1000, fee: 80, payouts: [{ seat, amount: 920 }] },
  balances: seat === 0 ? [10_420, 9500] : [9500, 10_420],
});

const refund = (outcome, reason) => ({
  result: { outcome, reason, winners: [] },
  settlement: { pot: 1000, fee: 0, payouts: [0, 1].map((seat) => ({ seat, amount: 500 })) },
  balances: [10_000, 10_000],
});

describe('a match ends', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('at the goal, where two stakes of 500 pay 920 and a fee of 80', async () => {
    const match = await sandbox.match({ stake: 500 });
    assert.equal((await match.play(...WIN_FOR_SEAT_0)).turn, null);
    await assertSettled(match, await match.ended(), winFor(0, 'goal'));

    const types = ['started', ...WIN_FOR_SEAT_0.map(() => 'moved'), 'ended'];
    for (const { socket } of match.seats) {
      const events = socket.events().map(({ seq, type }) => [seq, type]);
      assert.deepEqual(
        events,
        types.map((type, index) => [index + 1, type]),
      );
    }
    assert.deepEqual((await match.read()).moves, WIN_FOR_SEAT_0);
  });

  it('by resignation, in turn or out of it, and only once', async () => {
    for (const loser of [0, 1]) {
      const match = await sandbox.match();
      const ended = await match.resign(loser);
      await match.seats[1 - loser].socket.refused({ type: 'resign', id: match.id }, 'not_playing');
      await assertSettled(match, ended, winFor(1 - loser, 'resigned'));
    }
  });

  it('with one winner when both resign at once', async () => {
    const match = await sandbox.match();
    match.seats.forEach(({ socket }) => socket.send({ type: 'resign', id: match.id }));
    const ended = await match.ended();
    const [winner] = ended.result.winners;
    assert.equal((await match.seats[winner].socket.next('error')).code, 'not_playing');
    await assertSettled(match, ended, winFor(winner, 'resigned'));
  });

  it('in a draw, which refunds both stakes without a fee', async () => {
    const match = await sandbox.match();
    await match.play(...DRAW_BY_REPETITION);
    await assertSettled(match, await match.ended(), refund('draw', 'repetition'));
  });

  it('with the fee rounded down: two stakes of 99 pay 183 and 15', async () => {
    const match = await sandbox.match({ stake: 99 });
    await assertSettled(match, await match.resign(1), {
      ...winFor(0, 'resigned'),
      settlement: { pot: 198, fee: 15, payouts: [{ seat: 0, amount: 183 }] },
      balances: [10_084, 9901],
    });
  });

  it('without touching the ledger if it is free', async () => {
    const match = await sandbox.match({ stake: 0 });
    await assertSettled(match, await match.resign(1), {
      ...winFor(0, 'resigned'),
      settlement: { pot: 0, fee: 0, payouts: [] },
      balances: [10_000, 10_000],
    });
    assert.deepEqual((await match.mover.read(`/v1/matches/${match.id}/ledger`)).items, []);
  });

  it('and its sockets go on to the next', async () => {
    const match = await sandbox.match();
    await match.resign(0);
    const [host, guest] = match.seats;
    const { id } = await guest.join(await host.host());
    for (const player of match.seats) {
      await player.attach(id, { socket: player.socket });
    }
    await (await Match.confirm(id, match.seats)).play('e2', 'e8');
  });
});

describe('the turn clock', { concurrency: true }, () => {
  const sandbox = Sandbox.forSuite({ 'turn-ms': TURN_MS });

  it('runs out on the first turn', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    const before = now();
    const match = await Match.confirm(id, players);
    assert.equal(match.started.remaining_ms, TURN_MS);
    const ended = await match.ended();
    assertNotEarly(before, now(), TURN_MS);
    await assertSettled(match, ended, winFor(1, 'timeout'));
    await match.mover.socket.refused({ type: 'move', id, ply: 0, move: 'e2' }, 'not_playing');
  });

  it('starts afresh with each turn, and runs out on a later one', async () => {
    const match = await sandbox.match();
    await match.play('e2', 'e8');
    await sleep(300);
    const before = now();
    assert.equal((await match.play('e3')).remaining_ms, TURN_MS);
    const ended = await match.ended();
    assertNotEarly(before, now(), TURN_MS);
    await assertSettled(match, ended, winFor(0, 'timeout'));
  });

  /** Repeats `act` until the match ends, which it never would if `act` restarted the clock. */
  async function assertRunsOutDespite(act) {
    const match = await sandbox.match();
    const started = now();
    for (;;) {
      await act(match);
      const usedMs = now() - started;
      const { status, remaining_ms, moves } = await match.read();
      assert.deepEqual(moves, []);
      if (status === 'ended') {
        return assertSettled(match, await match.read(), winFor(1, 'timeout'));
      }
      assert(remaining_ms <= Math.max(0, TURN_MS - usedMs) + 1, `${remaining_ms} ms are left`);
      assert(usedMs < 10 * TURN_MS, 'The turn never ended');
      await sleep(TURN_MS / 10);
    }
  }

  it('is left running by a refused move', () =>
    assertRunsOutDespite(async (match) => {
      match.send('e5');
      assert.match((await match.mover.socket.next('error')).code, /^(unreachable|not_playing)$/);
    }));

  it('is not reset by reconnecting', () =>
    assertRunsOutDespite(async ({ id, mover }) => {
      await mover.socket.close();
      await mover.attach(id);
    }));

  it('runs on while the mover is away', async () => {
    const match = await sandbox.match();
    await match.mover.socket.close();
    await assertSettled(match, await match.ended(), winFor(1, 'timeout'));
  });
});

describe('absence', { concurrency: true }, () => {
  const sandbox = Sandbox.forSuite({ 'reconnect-ms': RECONNECT_MS, 'silence-ms': SILENCE_MS });

  it('loses the match, counted from the close, also out of turn', async () => {
    const match = await sandbox.match();
    const before = now();
    await match.seats[1].socket.close();
    const presence = await match.seats[0].socket.next('presence', { seat: 1, connected: false });
    assert(presence.remaining_ms <= RECONNECT_MS);
    const ended = await match.ended();
    assertNotEarly(before, now(), RECONNECT_MS);
    await assertSettled(match, ended, winFor(0, 'abandoned'));
  });

  it('loses the match, counted from the last byte of a socket that fell silent', async () => {
    const match = await sandbox.match();
    const [silent, other] = match.seats;
    silent.socket.pongDelayMs = null;
    const before = now();
    await silent.socket.roundTrip();
    const presence = await other.socket.next('presence', { seat: 0, connected: false });
    assertNotEarly(before, now(), SILENCE_MS);
    assert(presence.remaining_ms <= RECONNECT_MS - SILENCE_MS);
    const ended = await match.ended();
    assertNotEarly(before, now(), RECONNECT_MS);
    await assertSettled(match, ended, winFor(1, 'abandoned'));
  });

  it('is forgotten when the player is back in time', async () => {
    const match = await sandbox.match();
    const [away, other] = match.seats;
    await away.socket.drop();
    await other.socket.next('presence', { seat: 0, connected: false });
    const gone = now();
    await away.attach(match.id);
    await other.socket.next('presence', { seat: 0, connected: true, remaining_ms: null });
    await sleepUntil(gone + RECONNECT_MS + 500);
    await match.play('e2', 'e8');
  });

  /** Too far apart to be our fault. */
  async function dropInTurn({ seats }) {
    await seats[0].socket.drop();
    await seats[1].socket.next('presence', { connected: false });
    await seats[1].socket.drop();
  }

  it('of both within five seconds voids the match, and refunds both stakes', async () => {
    const match = await sandbox.match();
    await match.play('e2');
    const before = now();
    await dropInTurn(match);
    const ended = await match.readEnded();
    assertNotEarly(before, now(), RECONNECT_MS);
    await assertSettled(match, ended, refund('void', 'abandoned'));
  });

  it('of both is a win for the one who comes back', async () => {
    const match = await sandbox.match();
    await dropInTurn(match);
    await match.seats[1].attach(match.id);
    await assertSettled(match, await match.ended(), winFor(1, 'abandoned'));
  });
});
