/** @file A clock is never charged for our database, our proxy or the network. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import {
  adopted,
  comeBack,
  DEFAULTS,
  pauseCauses,
  SEAT_0_PAID,
  SEAT_1_PAID,
  storedEvents,
} from '../faults/helpers.js';
import { rowId } from '../support/database.js';
import { Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { assertNotEarly, now, sleep, sleepUntil, until } from '../support/wait.js';

const TURN_MS = 4000;
const ON_DEFAULTS = { ...DEFAULTS, 'rate-limits': null };

/** Sends `auth`, `attach` and these on a new socket, without waiting for anything. */
async function reconnectAndSend(player, id, ...messages) {
  const socket = await player.node.open();
  [{ type: 'auth', token: player.token }, { type: 'attach', id }, ...messages].forEach((message) =>
    socket.send(message),
  );
  return (player.socket = socket);
}

const deadlineOf = ({ seats, started }) =>
  seats[1].socket.arrivalOf(seats[1].socket.all('started')[0]) + started.remaining_ms;

describe('a socket whose token is being checked', { concurrency: 4 }, () => {
  test('has its move counted from when it came, while PostgreSQL stands still', async (t) => {
    const sandbox = await Sandbox.start(
      t,
      { ...ON_DEFAULTS, 'turn-ms': TURN_MS },
      { ownCluster: true },
    );
    const match = await sandbox.match();
    const [mover, other] = match.seats;
    await mover.socket.drop();
    await sleepUntil(deadlineOf(match) - 1300);
    sandbox.cluster.signal('SIGSTOP');
    await reconnectAndSend(mover, match.id, { type: 'move', id: match.id, ply: 0, move: 'e2' });
    await sleepUntil(deadlineOf(match) + 500);
    sandbox.cluster.signal('SIGCONT');
    assert.equal((await other.socket.next(['moved', 'ended'])).move, 'e2');
  });

  test('has it counted even if it closes, and however long the check takes', async (t) => {
    const sandbox = await Sandbox.start(t, { 'turn-ms': TURN_MS });
    const match = await sandbox.match();
    const [mover, other] = match.seats;
    const lock = await sandbox.database.hold('lock table tokens');
    const socket = await reconnectAndSend(mover, match.id, {
      type: 'move',
      id: match.id,
      ply: 0,
      move: 'e2',
    });
    await socket.close();
    await sleepUntil(deadlineOf(match) + 500);
    await lock.release();
    assert.equal((await other.socket.next(['moved', 'ended'])).move, 'e2');
  });

  test('gains no time for a move that came late', async (t) => {
    const sandbox = await Sandbox.start(t, { 'turn-ms': TURN_MS });
    const match = await sandbox.match();
    const lock = await sandbox.database.hold('lock table tokens');
    const socket = await reconnectAndSend(match.seats[0], match.id);
    await sleepUntil(deadlineOf(match) + 1500);
    socket.send({ type: 'move', id: match.id, ply: 0, move: 'e2' });
    await sleep(100);
    await lock.release();
    assert.equal((await match.seats[1].socket.next(['moved', 'ended'])).result.reason, 'timeout');
  });

  test("pauses its own match if that takes too long, and a stranger's pauses none", async (t) => {
    const sandbox = await Sandbox.start(t, { ...NO_TIMEOUTS, 'database-silence-ms': null });
    const [kept, bystanding] = [await sandbox.match(), await sandbox.match()];
    const lock = await sandbox.database.hold('lock table tokens');
    const stranger = await sandbox.node.open();
    stranger.send({ type: 'auth', token: 'none' });
    const socket = await reconnectAndSend(kept.seats[0], kept.id);
    await sleep(3000);
    await bystanding.play('e2');
    await lock.release();

    assert.equal((await stranger.closed()).code, 4401);
    await socket.next('resumed');
    assert.deepEqual(await pauseCauses(sandbox.database, kept), ['database']);
    assert.deepEqual(await pauseCauses(sandbox.database, bystanding), []);
  });
});

describe('a decided result', { concurrency: 2 }, () => {
  async function deployWhileUnpaid(sandbox, match, winner, decide) {
    const { database, node } = sandbox;
    const lock = await database.hold(
      `select from wallets where id = ${rowId(winner.id)} for no key update`,
    );
    await decide();
    await node.restart();
    await adopted(database, match);
    await lock.release();
    return match.readEnded();
  }

  const decided = (node) =>
    until('a decided ending', async () => {
      const metrics = await (await fetch(`http://${node.opsAddress}/metrics`)).text();
      return /^barricade_oldest_unsettled_result_age_seconds (?!0$)/m.test(metrics);
    });

  test('of a winning move outlives a deploy', async (t) => {
    const sandbox = await Sandbox.start(t);
    const match = await sandbox.match();
    await match.play(...WIN_FOR_SEAT_0.slice(0, -1));
    const ended = await deployWhileUnpaid(sandbox, match, match.seats[0], () => {
      match.send(WIN_FOR_SEAT_0.at(-1));
      return decided(sandbox.node);
    });
    assert.deepEqual([ended.result.reason, ended.moves], ['goal', WIN_FOR_SEAT_0]);
    assert.deepEqual(await match.money(), SEAT_0_PAID);
  });

  test('of a timeout does too', async (t) => {
    const sandbox = await Sandbox.start(t, { 'turn-ms': TURN_MS });
    const match = await sandbox.match();
    const ended = await deployWhileUnpaid(sandbox, match, match.seats[1], () =>
      decided(sandbox.node),
    );
    assert.deepEqual([ended.result.reason, ended.seq], ['timeout', 2]);
    assert.deepEqual(await match.money(), SEAT_1_PAID);
  });
});

describe('an absence', { concurrency: 3 }, () => {
  test("of everyone at once pauses a node's only match, with the time that was left", async (t) => {
    const sandbox = await Sandbox.start(t, { ...ON_DEFAULTS, 'turn-ms': TURN_MS });
    const match = await sandbox.match();
    await Promise.all(match.seats.map(({ socket }) => socket.drop()));
    await sleepUntil(deadlineOf(match) + 500);
    await comeBack(match, sandbox.node);
    await until('play to go on', async () => (await match.read()).status === 'playing');
    assert.deepEqual(await pauseCauses(sandbox.database, match), ['disconnect']);
    await match.play('e2');
  });

  test('of one is kept from the other for two seconds, however they ask', async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const match = await sandbox.match();
    const [leaver, other] = match.seats;
    const leftAt = now();
    await leaver.socket.drop();
    const shownBy = (look) =>
      until('the absence', async () => !(await look()).seats[0].connected && now());
    const { socket } = other;
    const times = await Promise.all([
      socket.next('presence').then(now),
      shownBy(() => other.read(`/v1/matches/${match.id}`)),
      shownBy(async () => (await other.attach(match.id, { socket })).match),
    ]);
    times.forEach((at) => assertNotEarly(leftAt, at, 2000));

    await socket.drop();
    await comeBack(match, sandbox.node);
    await match.play('e2');
    assert.deepEqual(await pauseCauses(sandbox.database, match), []);
  });

  test("is told at once to the player's own superseded socket", async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const match = await sandbox.match();
    const [player] = match.seats;
    const first = player.socket;
    await player.attach(match.id);
    await first.next('superseded');
    await player.socket.close();
    await first.next('vacated', { id: match.id });
    await player.attach(match.id, { socket: first });
    await match.play('e2');
  });
});

test('a bank is not charged for the round trip, and a turn clock is', async (t) => {
  const LAG_MS = 600;
  const sandbox = await Sandbox.start(t, ON_DEFAULTS);
  const usedOn = async (clock) => {
    const match = await Match.start(await sandbox.players(2), { stake: 500, clock });
    const slow = match.seats[1];
    await slow.attach(match.id, { pongDelayMs: LAG_MS });
    await until('three round trips', () =>
      slow.socket.all('ping').some(({ rtt_ms }) => rtt_ms >= LAG_MS - 1),
    );
    const before = now();
    await match.play('e2');
    await sleep(LAG_MS);
    await match.play('e8');
    const { used_ms: used } = (await storedEvents(sandbox.database, match)).at(-1);
    return { used, took: now() - before };
  };
  const [bank, turn] = await Promise.all([usedOn('3m'), usedOn('turn')]);
  assert(bank.used <= bank.took - LAG_MS + 2, JSON.stringify(bank));
  assert(turn.used >= LAG_MS - 2, JSON.stringify(turn));
});
