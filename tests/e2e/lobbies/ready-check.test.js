/** @file The ready check. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Match, seat } from '../support/match.js';
import { problemOf, reasonCodes } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { assertNotEarly, now, until } from '../support/wait.js';

const READY_MS = 5000;
const RTT_MAX_MS = 2000;

/** Asserts that `loser` alone is unseated, that both hear why, and that nobody pays. */
async function assertUnseated(id, keeper, loser, code) {
  for (const player of [keeper, loser]) {
    const unseated = await player.socket.next(['unseated', 'started']);
    assert.deepEqual(unseated, { type: 'unseated', id, player_id: loser.id, code });
    assert.equal((await player.money())[1], 0);
    const { items } = await player.read('/v1/wallet/statement');
    assert(items.every(({ kind }) => kind === 'play_money'));
  }
  assert.deepEqual([await keeper.seatedAt(), await loser.seatedAt()], [id, null]);
  assert.equal((await keeper.read(`/v1/matches/${id}`)).status, 'open');
}

describe('the ready check', { concurrency: true }, () => {
  const sandbox = Sandbox.forSuite({ 'ready-ms': READY_MS, 'rtt-max-ms': RTT_MAX_MS });

  /** A host who confirms, and a guest whose socket has these options. */
  async function check(options) {
    const [host, guest] = await sandbox.players(2);
    const { id } = await host.host();
    await host.attach(id);
    const socket = await guest.connect(options);
    const beforeMs = now();
    await guest.join({ id });
    await guest.attach(id, { socket });
    await host.socket.next('ready_check');
    host.socket.send({ type: 'ready', id });
    return { id, host, guest, beforeMs };
  }

  it('unseats one who does not confirm, at no cost, and the lobby fills again', async () => {
    const { id, host, guest, beforeMs } = await check();
    await assertUnseated(id, host, guest, 'not_ready');
    assertNotEarly(beforeMs, guest.socket.arrivalOf(guest.socket.all('unseated')[0]), READY_MS);
    assert.deepEqual(await guest.money(), [10_000, 0]);
    await guest.socket.refused({ type: 'ready', id }, 'not_seated');

    const next = await sandbox.player();
    await next.join({ id });
    await next.attach(id);
    await host.socket.next('ready_check');
    await Match.confirm(id, [host, next]);
  });

  it('unseats one who answers no ping', async () => {
    const { id, host, guest } = await check({ pongDelayMs: null });
    guest.socket.send({ type: 'ready', id });
    await assertUnseated(id, host, guest, 'connection_not_ready');
  });

  it('unseats one whose pongs are slow, whatever round trip they claim', async () => {
    const { id, host, guest } = await check({ pongDelayMs: RTT_MAX_MS + 100 });
    guest.socket.sendRaw({ type: 'ready', id, rtt_ms: 1 });
    await assertUnseated(id, host, guest, 'connection_not_ready');
  });

  it('counts neither a guessed pong nor one sent again', async () => {
    const { id, host, guest } = await check({ pongDelayMs: null });
    const { n } = await guest.socket.next('ping');
    for (const guess of [0, 1, 2, 3, n, n, n, n + 1, n + 2]) {
      guest.socket.send({ type: 'pong', n: guess });
    }
    guest.socket.send({ type: 'ready', id });
    await assertUnseated(id, host, guest, 'connection_not_ready');
  });

  it('unseats one who confirmed and then went', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    const [host, guest] = players;
    guest.socket.send({ type: 'ready', id });
    await guest.socket.close();
    await host.socket.roundTrip();
    host.socket.send({ type: 'ready', id });
    const { player_id, code } = await host.socket.next(['unseated', 'started']);
    assert.deepEqual([player_id, code], [guest.id, 'connection_not_ready']);
  });
});

describe('a ready check with time to spare', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);

  it('shows the figures, pings three times, and is repeated on attach', async () => {
    const [host, guest] = await sandbox.players(2);
    const { id } = await host.host({ stake: 99 });
    await host.attach(id);
    await host.socket.refused({ type: 'ready', id }, 'no_ready_check');
    assert(host.socket.all('ping').length >= 3);
    await guest.join({ id });

    const { remaining_ms, ...figures } = await host.socket.next('ready_check');
    const expected = { type: 'ready_check', id, stake: 99, pot: 198, fee: 15, payout: 183 };
    assert.deepEqual(figures, expected);
    await host.socket.roundTrip();
    assert(host.socket.all('ping').length >= 6);
    await host.attach(id);
    assert((await host.socket.next('ready_check')).remaining_ms <= remaining_ms);
  });

  it('lets a confirmation wait for the pongs', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    await players[1].attach(id, { pongDelayMs: null });
    const { socket } = players[1];
    players.forEach((player) => player.socket.send({ type: 'ready', id }));
    await socket.roundTrip();
    assert.equal((await players[0].read(`/v1/matches/${id}`)).status, 'readying');
    socket.all('ping').forEach(({ n }) => socket.send({ type: 'pong', n }));
    await Match.started(id, players);
  });

  it('is not passed from a socket that does not hold the seat', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    await (await players[0].connect()).refused({ type: 'ready', id }, 'not_attached');
  });

  it('unseats one who is no longer eligible at the start', async () => {
    const players = await sandbox.players(2);
    const id = await seat(players);
    await sandbox.database.topUp(players[1].id, Number.MAX_SAFE_INTEGER);
    players.forEach(({ socket }) => socket.send({ type: 'ready', id }));
    await assertUnseated(id, ...players, 'balance_limit');
  });
});

describe('failing three ready checks', () => {
  const sandbox = Sandbox.forSuite({ 'ready-ms': 200 });

  it('earns a short wait, and costs nothing', async () => {
    const [host, guest] = await sandbox.players(2);
    for (let failures = 0; failures < 3; failures++) {
      await guest.join(await host.host());
      await until('the check to fail', async () => (await guest.seatedAt()) === null);
    }
    const refusal = problemOf(await guest.post('/v1/lobbies', { stake: 0 }), 403, 'not_eligible');
    assert.deepEqual(reasonCodes(refusal), ['ready_check_wait']);
    assert.deepEqual(await guest.money(), [10_000, 0]);

    await sandbox.database.run("update unseatings set at = at - interval '30 s'");
    await guest.host();
  });
});
