/** @file The example socket module, by itself, on a socket and timers that the test works. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { it } from 'node:test';
import vm from 'node:vm';

const SOURCE = fs.readFileSync(
  new URL('../../../api/web/play/connection.js', import.meta.url),
  'utf8',
);

function start() {
  const world = { sockets: [], heard: [], timers: new Set() };
  class WebSocket {
    static OPEN = 1;
    sent = [];
    constructor(url) {
      this.url = url;
      world.sockets.push(this);
    }
    open() {
      this.readyState = WebSocket.OPEN;
      this.onopen();
      return this;
    }
    tell = (...messages) =>
      messages.forEach((one) => this.onmessage({ data: JSON.stringify(one) }));
    send = (text) => this.sent.push(JSON.parse(text));
    close = () => (this.readyState = 3);
  }
  const Connection = vm.runInNewContext(`${SOURCE.replace('export ', '')}; Connection`, {
    WebSocket,
    setTimeout(act, ms) {
      const timer = { ms, fire: () => world.timers.delete(timer) && act() };
      world.timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => world.timers.delete(timer),
  });
  /** The shortest that is set. */
  Object.defineProperty(world, 'timer', {
    get: () => [...world.timers].sort((a, b) => a.ms - b.ms)[0] ?? null,
  });
  const hear = ({ type, seq }) => world.heard.push([type, seq].join(' ').trim());
  world.connection = new Connection('ws://home', 'token', hear);
  world.connection.follow('m_1');
  world.sockets[0].open().tell({ type: 'state', id: 'm_1', match: { seq: 3, status: 'playing' } });
  return world;
}

const moved = (seq) => ({ type: 'moved', id: 'm_1', seq, ply: seq - 2 });

it('gives up a silent link after 12 s, resumes, and sends its move again', () => {
  const world = start();
  assert.equal(world.timer.ms, 12_000);
  world.timer.fire();
  world.connection.move('m_1', 2, 'e3');
  world.timer.fire();

  const socket = world.sockets[1].open();
  assert.equal(socket.sent.at(-1).type, 'move');
  socket.tell({ type: 'synced', id: 'm_1', status: 'playing' }, moved(4), moved(4));
  socket.tell({ type: 'resumed', id: 'm_1', seq: 5 }, { type: 'ping', n: 7 });
  assert.deepEqual(socket.sent, [
    { type: 'auth', token: 'token' },
    { type: 'attach', id: 'm_1', after: 3 },
    { type: 'move', id: 'm_1', ply: 2, move: 'e3' },
    { type: 'pong', n: 7 },
  ]);
  assert.deepEqual(world.heard, ['state', 'offline', 'synced', 'moved 4', 'resumed 5', 'ping']);
});

it('probes a link that is silent after a move, and gives it up if that is not answered', () => {
  const world = start();
  world.connection.send({ type: 'subscribe', topic: 'arena', id: 'a_1' });
  world.connection.move('m_1', 2, 'e3');
  for (const answered of [true, false]) {
    assert.equal(world.timer.ms, 3000);
    world.timer.fire();
    assert.deepEqual(world.sockets[0].sent.at(-1), { type: 'unsubscribe', topic: 'lobbies' });
    if (answered) {
      world.sockets[0].tell({ type: 'unsubscribed' });
      assert.equal(world.timer.ms, 12_000);
      world.connection.move('m_1', 2, 'e3');
    }
  }
  world.timer.fire();
  assert.equal(world.heard.at(-1), 'offline');
});

it('sends a move again after a temporary refusal, but not in a pause or once it is illegal', () => {
  const world = start();
  const [socket] = world.sockets;
  const refuse = (code) => socket.tell({ type: 'error', id: 'm_1', ply: 2, code });
  const sent = () => socket.sent.splice(0).map(({ type }) => type);
  world.connection.move('m_1', 2, 'e3');
  sent();
  refuse('not_attached');
  world.timer.fire();
  assert.deepEqual(sent(), ['attach', 'move']);

  socket.tell({ type: 'synced', id: 'm_1', status: 'paused' });
  refuse('not_playing');
  world.timer.fire();
  assert.deepEqual(sent(), []);
  socket.tell({ type: 'resumed', id: 'm_1', seq: 4 });
  assert.deepEqual(sent(), ['move']);

  refuse('unreachable');
  socket.tell({ type: 'resumed', id: 'm_1', seq: 5 });
  assert.deepEqual(sent(), []);
});

it('goes home when the node that it was sent to dies, ever more slowly', () => {
  const world = start();
  world.sockets[0].tell({ type: 'redirect', id: 'm_1', socket_url: 'ws://far' });
  for (const mostMs of [200, 400, 800, 1600, 3000, 3000]) {
    world.sockets.at(-1).onclose({ code: 1006 });
    assert(world.timer.ms >= mostMs / 2 && world.timer.ms <= mostMs);
    world.timer.fire();
  }
  assert.deepEqual(
    world.sockets.slice(0, 3).map(({ url }) => url),
    ['ws://home', 'ws://far', 'ws://home'],
  );
});

it('does not take a seat back from a newer socket, or retry a token that has ended', () => {
  const world = start();
  world.sockets[0].tell({ type: 'superseded', id: 'm_1' });
  world.sockets[0].onclose({ code: 1012 });
  world.timer.fire();
  assert.deepEqual(world.sockets[1].open().sent, [{ type: 'auth', token: 'token' }]);
  world.sockets[1].onclose({ code: 4401 });
  assert.deepEqual([world.timer, world.heard.at(-1)], [null, 'signed_out']);
});
