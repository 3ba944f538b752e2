/** @file Each address and account gets its share of the loop and of the pools, and no more. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, it } from 'node:test';
import tls from 'node:tls';

import { atOnce } from './at-once.js';
import { Flood, FLOODER } from './flood.js';
import { playOut } from './play.js';
import { certificate } from './secure.js';
import {
  assertProblem,
  CONTINUATION,
  dial,
  frame,
  handshake,
  head,
  join,
  PING,
  PONG,
  post,
  repeat,
  RawClient,
} from './raw-client.js';
import { projectPath, scrape } from '../operations/scrape.js';
import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { Sandbox } from '../support/sandbox.js';
import { assertNotEarly, now, sleep, sleepUntil, until } from '../support/wait.js';

const LIMITED = { 'rate-limits': 'on' };
const WATCHFUL = { ...LIMITED, 'stall-ms': null, 'database-silence-ms': null };
const ADDRESS_BURST = 1000;

const INFO = head('GET', '/v1/info');
const NOWHERE = head('GET', '/nowhere');
const BAD_AUTH = join(handshake(), frame({ type: 'auth', token: 'bar_unknown' }));
const MANY_SHIFTS = 'a1h d9 c1h c9 g1h b9 a3h a9 c3h a8 e3h b8 g3h c8 a5h d8 c5h e8 e5h f8';
const DEAR = post('/v1/hints', JSON.stringify({ mode: 'shifting', moves: MANY_SHIFTS }));

const times = (length, make) => Array.from({ length }, (_, i) => make(i));
const bearer = ({ token }) => ({ Authorization: `Bearer ${token}` });
const statuses = (replies) => [...new Set(replies.map(({ status }) => status))].sort();

let addresses = 0;
const newAddress = () => `127.1.${++addresses >> 7}.${(addresses & 127) + 1}`;

/** Sends `bytes` on a connection of its own, and gives all that came back before the close. */
function exchange(node, bytes, from) {
  const chunks = [];
  const tcp = dial(node.address, from).on('data', (chunk) => chunks.push(chunk));
  return new Promise((resolve) =>
    tcp.end(bytes).on('close', () => resolve(Buffer.concat(chunks).toString('latin1'))),
  );
}

const count = (text, status) => text.split(`HTTP/1.1 ${status} `).length - 1;

async function assertNoIncident(node) {
  const { values } = await scrape(node);
  const series = Object.keys(values).filter((name) => name.includes('_incidents_total'));
  assert(series.length > 0);
  series.forEach((name) => assert.equal(values[name], 0, name));
}

it('1,200 connections of wrong paths and 80 bad tokens a second pause no match', async (t) => {
  const sandbox = await Sandbox.start(t, WATCHFUL);
  const matches = [await sandbox.match(), await sandbox.match()];
  const flood = new Flood(sandbox.node, {
    stalled: 1200,
    stalls: [repeat(1000, NOWHERE)],
    senders: [{ bytes: BAD_AUTH, everyMs: 12 }],
  });
  try {
    await flood.underWay(1200);
    for (const move of WIN_FOR_SEAT_0.slice(0, 4)) {
      const [before] = flood.rounds;
      await until('more bad tokens', () => flood.rounds[0] >= before + 80);
      await matches[0].play(move);
      await matches[1].mover.socket.drop();
      assert.equal((await matches[1].mover.attach(matches[1].id, { from: FLOODER })).type, 'state');
      await matches[1].play(move);
    }
    await Promise.all(matches.map(playOut));
  } finally {
    await flood.stop();
  }
  await assertNoIncident(sandbox.node);
});

describe('what counts against an address', () => {
  const PROXY = '127.0.0.2';
  const sandbox = Sandbox.forSuite({ ...LIMITED, 'trusted-proxies': PROXY });

  /** The requests that look for a 429 are too few to cause one. */
  async function assertUsesUp(send, from = newAddress()) {
    for (let round = 0; round < 3; round++) {
      await send(from);
      if (count(await exchange(sandbox.node, repeat(300, INFO), from), 429) > 0) {
        return;
      }
    }
    assert.fail('The address is still within its rate');
  }

  async function connectOften(bytes, from) {
    for (let opened = 0; opened < ADDRESS_BURST; opened += 100) {
      await Promise.all(times(100, () => exchange(sandbox.node, bytes, from)));
    }
  }

  for (const [what, bytes] of Object.entries({
    'a wrong path': repeat(1000, NOWHERE),
    'a wrong method': repeat(1000, head('DELETE', '/v1/info')),
    'a wrong origin': repeat(1000, head('GET', '/v1/info', { Origin: 'https://other.example' })),
    'a preflight': repeat(1000, head('OPTIONS', '/v1/lobbies')),
    'a probe': repeat(1000, head('GET', '/healthz')),
    'a static file, as a tenth': repeat(10_000, head('HEAD', '/staff/')),
    'the OpenAPI file, by its size': repeat(30, head('HEAD', '/v1/openapi.json')),
    'a ping, as a tenth': join(handshake(), repeat(10_000, frame('', { opcode: PING }))),
    'a fragment, as a tenth': join(
      handshake(),
      frame('', { last: false }),
      repeat(10_000, frame('', { opcode: CONTINUATION, last: false })),
    ),
  })) {
    it(what, () => assertUsesUp((from) => exchange(sandbox.node, bytes, from)));
  }

  for (const [what, bytes] of Object.entries({
    'a connection that says nothing': '',
    'a malformed request': '\0not HTTP\r\n\r\n',
    'an upgrade': handshake(),
  })) {
    it(what, () => assertUsesUp((from) => connectOften(bytes, from)));
  }

  it('a TLS handshake', async () => {
    const { cert, key } = await certificate('sharing');
    const node = await sandbox.addNode({ 'tls-cert': cert, 'tls-key': key, 'address-rate': 1 });
    const [host, port] = node.address.split(':');
    const ask = async () => {
      const socket = tls.connect({ host, port, ca: fs.readFileSync(cert) });
      socket.write(head('GET', '/v1/info', { Connection: 'close' }));
      return (await socket.toArray()).join('');
    };
    // Ten requests alone are within the burst.
    assert(count((await Promise.all(times(10, ask))).join(''), 429) > 0);
  });

  it('probes are answered however many there are', async () => {
    const text = await exchange(sandbox.node, repeat(1500, head('GET', '/readyz')), newAddress());
    assert.equal(count(text, 200), 1500);
  });

  it('twenty players behind one address load the page at once', async () => {
    const files = ['play', 'common', 'client/src'].flatMap((folder) =>
      fs
        .readdirSync(projectPath(`api/web/${folder}`), { recursive: true })
        .filter((name) => /\.(js|css|svg)$/.test(name) && name !== 'node.js')
        .map((name) => head('GET', `/${folder}/${name}`)),
    );
    const from = newAddress();
    const texts = await Promise.all(times(20, () => exchange(sandbox.node, join(...files), from)));
    assert(files.length > 0);
    texts.forEach((text) => assert.equal(count(text, 200), files.length));
  });

  it('far over its rate a client is slowed down, and others behind its proxy are not', async () => {
    const as = (client) => head('GET', '/nowhere', { 'X-Forwarded-For': client });
    const began = now();
    const text = await exchange(
      sandbox.node,
      join(repeat(2600, as('192.0.2.1')), repeat(500, as('192.0.2.2'))),
      PROXY,
    );
    // Two bursts are answered at once, and then 200 a second.
    assertNotEarly(began, now(), 2500);
    assert(count(text, 429) > 0);
    const replies = text.match(/HTTP\/1\.1 \d+/g);
    assert.deepEqual(replies.slice(2600), Array(500).fill('HTTP/1.1 404'));
  });

  it("a seated player's pings on the way back are not held to the address's rate", async (t) => {
    const match = await sandbox.match();
    const { token, socket } = match.mover;
    await socket.drop();
    const from = newAddress();
    await assertUsesUp(() => exchange(sandbox.node, repeat(1000, NOWHERE), from), from);
    const pings = (length) => repeat(length, frame('', { opcode: PONG }));
    const bytes = join(
      handshake(),
      pings(4),
      frame({ type: 'auth', token }),
      pings(2000),
      frame({ type: 'attach', id: match.id }),
      frame({ type: 'move', id: match.id, ply: 0, move: 'e2' }),
    );
    await RawClient.open(t, sandbox.node, bytes, from);
    await match.seats[1].socket.next('moved', { move: 'e2' });
  });

  it("pings past an account's own rate close its socket", async () => {
    const socket = await (await sandbox.player({ from: newAddress() })).connect();
    await until('a close', () => {
      times(5000, () => socket.ws.pong());
      return socket.closing;
    });
    assert.equal(socket.closing.code, 1008);
  });
});

describe('the loop', () => {
  const sandbox = Sandbox.forSuite(LIMITED);

  /** Connections that have been answered once, and `answered`, which counts their next replies. */
  async function openCrowd(t, length, from) {
    const wires = await Promise.all(
      times(length, () => RawClient.open(t, sandbox.node, INFO, from())),
    );
    await Promise.all(wires.map((wire) => wire.reply()));
    const crowd = { wires, answered: 0 };
    wires.forEach(({ tcp }) => tcp.once('data', () => crowd.answered++));
    return crowd;
  }

  const sendDear = ({ wires }) => Promise.all(wires.map((wire) => wire.send(DEAR)));

  it('a move and a reconnect overtake the dear requests of 400 addresses', async (t) => {
    const [playing, returning] = [await sandbox.match(), await sandbox.match()];
    const { token, socket } = returning.mover;
    await socket.drop();
    const crowd = await openCrowd(t, 400, newAddress);
    await atOnce(sandbox.node, async () => {
      await sendDear(crowd);
      playing.send('e2');
      const { id } = returning;
      const messages = [
        { type: 'auth', token },
        { type: 'attach', id },
        { type: 'move', id, ply: 0, move: 'e2' },
      ];
      await RawClient.open(
        t,
        sandbox.node,
        join(handshake(), ...messages.map((each) => frame(each))),
      );
    });
    await Promise.all([playing, returning].map(({ seats }) => seats[1].socket.next('moved')));
    assert(crowd.answered < 200, `${crowd.answered} were answered first`);
    const replies = await Promise.all(crowd.wires.map((wire) => wire.reply()));
    assert.deepEqual(statuses(replies), [200]);
  });

  it("one address's 300 connections take one share", async (t) => {
    const from = newAddress();
    const crowd = await openCrowd(t, 300, () => from);
    const [bystander] = (await openCrowd(t, 1, newAddress)).wires;
    await atOnce(sandbox.node, async () => {
      await sendDear(crowd);
      await bystander.send(repeat(2, INFO));
    });
    assert.equal((await bystander.reply()).status, 200);
    assert.equal((await bystander.reply()).status, 200);
    assert(crowd.answered < 100, `${crowd.answered} were answered first`);
    await Promise.all(crowd.wires.map((wire) => wire.reply()));
  });

  it('a move overtakes the hints that other seated players ask for', async () => {
    const match = await sandbox.match();
    const askers = [];
    while (askers.length < 8) {
      const terms = { stake: 0, mode: 'shifting', one_device: true };
      askers.push(await sandbox.match(terms, { from: newAddress() }));
      await askers.at(-1).play(...MANY_SHIFTS.split(' ').slice(0, 6));
    }
    const hints = () => askers.flatMap(({ mover }) => mover.socket.all('hints')).length;
    await atOnce(sandbox.node, () => {
      askers.forEach(({ id, mover }) => times(32, () => mover.socket.send({ type: 'hints', id })));
      // It is refused without a commit, which a slow disk could keep behind all the hints.
      match.send('e5');
    });
    await match.mover.socket.next('error', { code: 'unreachable' });
    assert(hints() < 128, `${hints()} were answered first`);
    await until('all of the hints', () => hints() === 8 * 32);
  });

  /** What comes of a move that is sent `lateMs` after the deadline, and waits for its share. */
  async function outcomeOfWaitingMove(t, lateMs) {
    const TURN_MS = 2000;
    const node = await sandbox.addNode({ 'turn-ms': TURN_MS, 'rate-limits': 'off' });
    const sockets = await Promise.all(times(150, () => RawClient.open(t, node, handshake())));
    await Promise.all(sockets.map((wire) => wire.reply()));
    const { id, seats } = await sandbox.match(undefined, { node });
    const deadline = now() + TURN_MS;
    const wire = await RawClient.open(t, node, handshake());
    await wire.reply();

    node.signal('SIGSTOP');
    await Promise.all(sockets.map((each) => each.send(repeat(4, frame('garbage')))));
    const messages = [
      { type: 'auth', token: seats[0].token },
      { type: 'attach', id },
      { type: 'move', id, ply: 0, move: 'e2' },
    ];
    const [auth, ...rest] = messages.map((each) => frame(each));
    await wire.send(auth);
    await sleepUntil(deadline + lateMs);
    await wire.send(join(...rest));
    await sleepUntil(deadline + 150);
    node.signal('SIGCONT');
    const { type } = await seats[1].socket.next(['moved', 'ended']);
    await node.stop();
    return type;
  }

  it('a move that waits for its share past the deadline stands', async (t) => {
    assert.equal(await outcomeOfWaitingMove(t, -2000), 'moved');
  });

  it('one that is sent late gains nothing from the wait', async (t) => {
    assert.equal(await outcomeOfWaitingMove(t, 100), 'ended');
  });

  it('every subscriber of a crowd hears of a lobby, once', async () => {
    const sockets = [];
    for (const player of await sandbox.players(6, { from: newAddress() })) {
      const from = newAddress();
      sockets.push(...(await Promise.all(times(100, () => player.connect({ from })))));
    }
    sockets.forEach((socket) => socket.send({ type: 'subscribe', topic: 'lobbies' }));
    await Promise.all(sockets.map((socket) => socket.next('lobbies')));
    const host = await sandbox.player();
    const lobby = await host.host();
    await sockets[0].next('lobby_listed', { id: lobby.id });
    await host.leave(lobby);
    for (const socket of sockets) {
      await socket.next('lobby_unlisted', { id: lobby.id });
      assert.equal(socket.all('lobby_listed').length, 1);
    }

    // More than one read's worth, each of an arena that does not exist.
    sockets.forEach((socket) => socket.send({ type: 'subscribe', topic: 'arena', id: 'a_999' }));
    await Promise.all(sockets.map((socket) => socket.next('error', { id: 'a_999' })));
  });

  it('past 128 sockets an account loses its oldest, but never its seat', async () => {
    const match = await sandbox.match();
    const oldest = await match.mover.connect();
    const others = await Promise.all(times(128, () => match.mover.connect({ from: newAddress() })));
    assert.equal((await oldest.closed()).code, 1013);
    await Promise.all(others.map((socket) => socket.roundTrip()));
    await playOut(match);
  });
});

describe('the pools', () => {
  const sandbox = Sandbox.forSuite(LIMITED);
  const newPlayer = () => sandbox.player({ from: newAddress() });
  const LOCK_WALLETS = 'lock table wallets';

  it("one account's stuck reads hold up nobody else's", async () => {
    const [stuck, bystander] = [await newPlayer(), await newPlayer()];
    const lock = await sandbox.database.hold(LOCK_WALLETS);
    const replies = times(10, () => stuck.get('/v1/wallet'));
    await sandbox.database.blocked('balances');
    for (let i = 0; i < 10; i++) {
      await bystander.read('/v1/me/blocks');
    }
    await lock.release();
    assert.deepEqual(statuses(await Promise.all(replies)), [200]);
  });

  it('nor do its stuck writes', async () => {
    const [stuck, bystander, other] = [await newPlayer(), await newPlayer(), await newPlayer()];
    const lock = await sandbox.database.hold('lock table engagements in exclusive mode');
    const replies = times(10, () => stuck.post('/v1/lobbies', { stake: 0 }));
    await sandbox.database.blocked('change_seating', 2);
    for (const verb of ['block', 'unblock', 'block', 'unblock']) {
      assert.equal((await bystander.post(`/v1/players/${other.id}/${verb}`)).status, 200);
    }
    await lock.release();
    await Promise.all(replies);
  });

  it("the stuck reads of many accounts hold up none of the node's", async () => {
    const players = await Promise.all(times(8, newPlayer));
    const socket = await players[0].connect();
    const lock = await sandbox.database.hold(LOCK_WALLETS);
    const replies = players.map((player) => player.get('/v1/wallet'));
    await sandbox.database.blocked('balances', 2);
    socket.send({ type: 'subscribe', topic: 'lobbies' });
    await socket.next('lobbies');
    await lock.release();
    assert.deepEqual(statuses(await Promise.all(replies)), [200]);
  });

  it("a bystander overtakes one address's bad tokens", async (t) => {
    const bystander = await newPlayer();
    const from = newAddress();
    const bad = bearer({ token: 'bar_unknown' });
    // One look-up that sticks keeps the address's others waiting, however fast they would be.
    const lock = await sandbox.database.hold('lock table staff');
    const stuck = RawClient.ask(t, sandbox.node, head('GET', '/v1/staff/me', bad), from);
    await sandbox.database.blocked('from staff');
    const ask = () => RawClient.open(t, sandbox.node, INFO + head('GET', '/v1/me', bad), from);
    const wires = await Promise.all(times(400, ask));
    // The first reply shows that the second request has been read.
    await Promise.all(wires.map((wire) => wire.reply()));
    let refused = 0;
    const refusals = [stuck, ...wires.map((wire) => wire.reply().finally(() => refused++))];
    await bystander.read('/v1/me');
    assert.equal(refused, 0);
    await lock.release();
    assert.deepEqual(statuses(await Promise.all(refusals)), [401]);
  });

  it("a statement's time counts against its account", async () => {
    const node = await sandbox.addNode({ 'account-rate': 1 });
    const player = await sandbox.player({ node, from: newAddress() });
    const lock = await sandbox.database.hold(LOCK_WALLETS);
    const reply = player.get('/v1/wallet');
    await sandbox.database.blocked('balances');
    await sleep(500);
    await lock.release();
    assert.equal((await reply).status, 200);
    // Five in all, of a burst of ten.
    const replies = await Promise.all(times(4, () => player.get('/v1/me')));
    assertProblem(replies.find(({ status }) => status !== 200) ?? replies[0], 429, 'rate_limited');
  });
});
