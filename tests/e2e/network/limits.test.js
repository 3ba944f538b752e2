/** @file Each limit's answer, and that none of them costs a seated player the match. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { atOnce } from './at-once.js';
import { assertSeat0Won, assertUndisturbed, playOut } from './play.js';
import {
  assertProblem,
  frame,
  handshake,
  head,
  join,
  post,
  repeat,
  RawClient,
} from './raw-client.js';
import { Match } from '../support/match.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { assertNotEarly, now, sleep, until } from '../support/wait.js';

const KIB = 1024;
const SIGN_IN = '/v1/sandbox/sign-in';
const INFO = head('GET', '/v1/info');

const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const nested = (depth) => `{"username":"ada","a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
const bearer = ({ token }) => ({ Authorization: `Bearer ${token}` });

async function assertTurnedAway(socket) {
  assert.deepEqual(await socket.closed(), { code: 1008, reason: 'rate_limited' });
  assert.equal(socket.messages.at(-1).code, 'rate_limited');
}

describe('sizes', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const status = async (t, bytes) => (await RawClient.ask(t, sandbox.node, bytes)).status;

  async function assertRefused(t, bytes, wanted, code) {
    const wire = await RawClient.open(t, sandbox.node, bytes);
    assertProblem(await wire.reply(), wanted, code);
    assert.equal(await wire.closed(), '');
  }

  it('16 KiB of headers, refused before their end', async (t) => {
    const sized = (bytes) => head('GET', '/v1/info', { X: 'x'.repeat(bytes - INFO.length - 5) });
    assert.equal(await status(t, sized(16 * KIB)), 200);
    await assertRefused(t, sized(16 * KIB + 1), 431, 'headers_too_large');
    await assertRefused(t, sized(17 * KIB).trimEnd(), 431, 'headers_too_large');
    await assertRefused(t, `GET /${'x'.repeat(16 * KIB)}`, 414, 'uri_too_long');
  });

  it('100 headers', async (t) => {
    const counted = (count) =>
      head('GET', '/v1/info', Object.fromEntries(times(count - 1, (i) => [`X-${i}`, i])));
    assert.equal(await status(t, counted(100)), 200);
    await assertRefused(t, counted(101), 431, 'headers_too_large');
  });

  it('64 KiB of body, refused before it is sent', async (t) => {
    assert.equal(await status(t, post(SIGN_IN, nested(2).padEnd(64 * KIB))), 200);
    for (const bytes of [
      head('POST', SIGN_IN, { 'Content-Length': 64 * KIB + 1 }),
      head('POST', SIGN_IN, { 'Content-Length': 64 * KIB + 1, Expect: '100-continue' }),
      head('POST', SIGN_IN, { 'Transfer-Encoding': 'chunked' }) + '1\r\n \r\n'.repeat(64 * KIB + 1),
    ]) {
      await assertRefused(t, bytes, 413, 'body_too_large');
    }
  });

  it('bulky input keeps its place among what one connection sends', async (t) => {
    const bulky = post(SIGN_IN, nested(17).padEnd(4 * KIB));
    const messages = times(6, (i) => frame(`{"type":"x","id":"${i}"}`.padEnd(i % 2 ? 0 : 4 * KIB)));
    const wire = await RawClient.open(
      t,
      sandbox.node,
      join(bulky, INFO, bulky, handshake(), ...messages),
    );
    wire.tcp.end();
    const statuses = (await wire.replies(4)).map(({ status }) => status);
    assert.deepEqual(statuses, [400, 200, 400, 101]);
    for (const i of messages.keys()) {
      assert.equal((await wire.message()).id, String(i));
    }
  });

  it('JSON 16 deep', async (t) => {
    assert.equal(await status(t, post(SIGN_IN, nested(16))), 200);
    assertProblem(await RawClient.ask(t, sandbox.node, post(SIGN_IN, nested(17))), 400, 'bad_json');
    const socket = await (await sandbox.player()).connect();
    assert.match((await socket.refused(nested(8000), 'bad_json')).detail, /16 deep/);
  });

  it('16 KiB of message', async () => {
    const socket = await (await sandbox.player()).connect();
    await socket.refused('{"type":"big"}'.padEnd(16 * KIB), 'unknown_type');
    socket.sendRaw('{"type":"big"}'.padEnd(16 * KIB + 1));
    assert.equal((await socket.closed()).code, 1009);
  });

  it('queued output: a slow reader is closed, and resumes by seq', async (t) => {
    const match = await sandbox.match();
    const [quick, slow] = match.seats;
    const { id } = match;
    const auth = frame({ type: 'auth', token: slow.token });
    const wire = await RawClient.open(t, sandbox.node, join(handshake(), auth));
    wire.tcp.pause();
    const asking = repeat(100, frame({ type: 'attach', id }));
    await until('the slow reader to be closed', () => {
      wire.tcp.write(asking);
      return quick.socket.all('presence').some(({ connected }) => !connected);
    });
    await slow.socket.close();

    const moved = await match.play('e2');
    assert.equal((await slow.attach(id, { after: match.started.seq })).type, 'synced');
    assert.deepEqual(slow.socket.events(), [moved]);
    await playOut(match);
  });

  it('with --rate-limits off, no rate applies', async (t) => {
    const node = await sandbox.addNode({ 'address-rate': 1, 'account-rate': 1, 'message-rate': 1 });
    const player = await sandbox.player({ node });
    const wire = await RawClient.open(t, node, repeat(50, head('GET', '/v1/me', bearer(player))));
    (await wire.replies(50)).forEach(({ status }) => assert.equal(status, 200));
    const socket = await player.connect();
    times(50, () => socket.send({ type: 'pong', n: 0 }));
    await socket.roundTrip();
  });
});

describe('time', { concurrency: true }, () => {
  const REQUEST_MS = 1500;
  const sandbox = Sandbox.forSuite({ 'request-ms': REQUEST_MS });

  it('a request that drips gets 408', async (t) => {
    for (const start of ['GET /', head('POST', SIGN_IN, { 'Content-Length': 60_000 })]) {
      const before = now();
      const wire = await RawClient.open(t, sandbox.node, start);
      const drip = setInterval(() => wire.send('x'), 100);
      assertProblem(await wire.reply().finally(() => clearInterval(drip)), 408, 'request_timeout');
      assertNotEarly(before, now(), REQUEST_MS);
    }
  });

  it('a connection that says nothing is closed', async (t) => {
    const before = now();
    assert.equal(await (await RawClient.open(t, sandbox.node)).closed(), '');
    assertNotEarly(before, now(), REQUEST_MS);
  });

  it('a socket without auth is closed, never early, wherever in a second it opens', async () => {
    const wait = async (i) => {
      await sleep(i * 250);
      const before = now();
      const socket = await sandbox.node.open();
      socket.sendRaw({ type: 'pong', n: 0 });
      assert.equal((await socket.closed()).code, 4408);
      assertNotEarly(before, now(), REQUEST_MS);
    };
    await Promise.all(times(4, wait));
  });
});

describe('rates', () => {
  /** Each burst is ten times its rate. */
  const sandbox = Sandbox.forSuite({
    ...NO_TIMEOUTS,
    'rate-limits': 'on',
    'address-rate': 1,
    'account-rate': 1,
    'message-rate': 3,
  });
  let addresses = 0;
  const newAddress = () => `127.1.${++addresses >> 7}.${(addresses & 127) + 1}`;
  /** At an address that its sign-in, which a slow disk makes dear, has not counted against. */
  const newPlayer = async () =>
    Object.assign(await sandbox.player({ from: newAddress() }), { from: newAddress() });

  async function exhaust(t, from) {
    const replies = await (
      await RawClient.open(t, sandbox.node, repeat(50, INFO), from)
    ).replies(50);
    return replies.findIndex(({ status }) => status === 429);
  }

  it('an address gets 429 after its burst, and Retry-After is true', async (t) => {
    const from = newAddress();
    assert((await exhaust(t, from)) >= 10);
    const ask = (bytes) => RawClient.ask(t, sandbox.node, bytes, from);
    const refusal = await until('a refusal', async () => {
      const reply = await ask(INFO);
      return reply.status !== 200 && reply;
    });
    assertProblem(refusal, 429, 'rate_limited');
    assert.equal((await ask(head('GET', '/readyz'))).status, 200);
    assert.equal((await RawClient.ask(t, sandbox.node, INFO, newAddress())).status, 200);
    await sleep(1000 * refusal.headers['retry-after'] + 1);
    assert.equal((await ask(INFO)).status, 200);
  });

  it('an account gets 429, from whatever address', async (t) => {
    const [player, other] = [await newPlayer(), await newPlayer()];
    const request = head('GET', '/v1/me', bearer(player));
    const replies = await Promise.all(
      times(40, () => RawClient.ask(t, sandbox.node, request, newAddress())),
    );
    const refusals = replies.filter(({ status }) => status !== 200);
    assert(refusals.length > 0 && refusals.length < replies.length);
    refusals.forEach((reply) => assertProblem(reply, 429, 'rate_limited'));
    await other.read('/v1/me');
    await player.connect();
  });

  it("an account's sockets share one rate, and past it close with 1008", async () => {
    const player = await newPlayer();
    const sockets = await Promise.all(times(8, () => player.connect({ from: newAddress() })));
    sockets.forEach((socket) => times(20, () => socket.send({ type: 'pong', n: 0 })));
    await assertTurnedAway(await until('a close', () => sockets.find(({ closing }) => closing)));
  });

  it("a socket without auth is held to its address's rate", async () => {
    const socket = await sandbox.node.open({ from: newAddress() });
    times(50, () => socket.sendRaw('garbage'));
    await assertTurnedAway(socket);
  });

  for (const [what, opening, spell, answer] of [
    [
      'request',
      head('GET', '/healthz'),
      (text) => post(SIGN_IN, text),
      async (wire) => (await wire.reply()).body,
    ],
    ['message', handshake(), frame, (wire) => wire.message()],
  ]) {
    it(`a small ${what} overtakes the bulky ones of other connections`, async (t) => {
      const { node } = sandbox;
      const wires = await Promise.all(
        times(101, () => RawClient.open(t, node, opening, newAddress())),
      );
      await Promise.all(wires.map((wire) => wire.reply()));
      const order = [];
      wires.forEach((wire) => wire.tcp.once('data', () => order.push(wire)));
      await atOnce(node, async () => {
        for (const wire of wires) {
          await wire.send(spell('garbage'.padEnd(wire === wires.at(-1) ? 0 : 4 * KIB)));
        }
      });
      (await Promise.all(wires.map(answer))).forEach(({ code }) => assert.equal(code, 'bad_json'));
      assert(order.indexOf(wires.at(-1)) < 75);
    });
  }

  it('from an address over its rate, a player without a seat is turned away', async (t) => {
    const { from, token } = await newPlayer();
    await exhaust(t, from);
    const refused = await until('a refusal', async () => {
      const socket = await sandbox.node.open({ from });
      socket.send({ type: 'auth', token });
      return (await socket.next(['welcome', 'error'])).type === 'error' && socket;
    });
    await assertTurnedAway(refused);
  });

  it('from there a seated player still reconnects, attaches, pongs, moves and resigns', async (t) => {
    const players = [await newPlayer(), await newPlayer()];
    const lobby = await players[0].host();
    await players[1].join(lobby);
    const from = newAddress();
    const comeBack = async (player) => {
      assert((await exhaust(t, from)) >= 0);
      assert.equal((await player.attach(lobby.id, { from })).type, 'state');
    };
    await comeBack(players[0]);
    await comeBack(players[1]);
    await Promise.all(players.map(({ socket }) => socket.next('ready_check')));
    // The ready check passes only on pongs.
    const match = await Match.confirm(lobby.id, players);
    for (const move of ['e2', 'e8']) {
      await match.mover.socket.drop();
      await comeBack(match.mover);
      await match.play(move);
    }
    assert((await exhaust(t, from)) >= 0);
    assertSeat0Won(await match.resign(1), 'resigned');
    players.forEach(({ socket }) => assertUndisturbed(socket));
  });
});

describe('connections', () => {
  const CAP = 16;
  const start = (t) =>
    Sandbox.start(t, { ...NO_TIMEOUTS, 'max-connections': CAP, 'request-ms': 600_000 });

  it('a seated player gets back in, whatever strangers fill the cap with', async (t) => {
    const sandbox = await start(t);
    const { node } = sandbox;
    const match = await sandbox.match();
    const idler = await sandbox.player();
    const crowds = {
      async e2() {
        const first = await RawClient.open(t, node, `${INFO}GET /`);
        await first.reply();
        await Promise.all(times(2 * CAP, () => RawClient.open(t, node, 'GET /')));
        await first.closed();
      },
      async d9() {
        const first = await node.open();
        for (let i = 0; i < 2 * CAP; i++) {
          await node.open();
        }
        assert.equal((await first.closed()).code, 1013);
      },
      async e3() {
        for (let i = 0; i < 2 * CAP; i++) {
          await idler.connect();
        }
      },
    };
    for (const [move, fill] of Object.entries(crowds)) {
      await match.mover.socket.drop();
      await fill();
      assert.equal((await match.mover.attach(match.id)).type, 'state');
      await match.play(move);
    }
    await playOut(match);
  });

  it('with nobody to give way, a newcomer gets 503', async (t) => {
    const sandbox = await start(t);
    const request = INFO + head('GET', '/v1/wallet', bearer(await sandbox.player()));
    const lock = await sandbox.database.hold('lock table wallets');
    const waiting = [];
    while (waiting.length < CAP) {
      waiting.push(await RawClient.open(t, sandbox.node, request));
      await waiting.at(-1).reply();
    }
    await sandbox.database.blocked();
    assertProblem(await RawClient.ask(t, sandbox.node, INFO), 503, 'too_many_connections');
    await lock.release();
    for (const wire of waiting) {
      assert.equal((await wire.reply()).status, 200);
    }
  });

  it('a full node refuses a new lobby, and every seat that it has keeps a socket', async (t) => {
    const sandbox = await start(t);
    const matches = [];
    while (matches.length < 6) {
      matches.push(await sandbox.match());
    }
    const late = await sandbox.player();
    const reply = await late.post('/v1/lobbies', { stake: 500 });
    assertProblem(reply, 503, 'busy');
    assert.equal(await late.seatedAt(), null);

    for (const match of matches) {
      assert.equal((await match.mover.attach(match.id)).type, 'state');
      await match.play('e2');
    }
    await matches[0].resign(1);
    await until(
      'room',
      async () => (await late.post('/v1/lobbies', { stake: 500 })).status === 201,
    );
  });

  for (const [format, room] of Object.entries({ duel: 6, four: 3 })) {
    it(`lobbies of ${format} that are still being opened count towards a full node`, async (t) => {
      const sandbox = await start(t);
      const players = [];
      while (players.length <= room) {
        players.push(await sandbox.player());
      }
      const lock = await sandbox.database.hold('lock table engagements in exclusive mode');
      const replies = players.map((player) => player.post('/v1/lobbies', { stake: 0, format }));
      assertProblem(await Promise.race(replies), 503, 'busy');
      await lock.release();
      const statuses = (await Promise.all(replies)).map((reply) => reply.status);
      assert.deepEqual(statuses.sort(), [...Array(room).fill(201), 503]);
    });
  }
});
