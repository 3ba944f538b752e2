/** @file The example socket module, by itself, on a socket and timers that the test works. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { it } from 'node:test';
import vm from 'node:vm';

const SOURCE = fs.readFileSync(
  new URL('../../api/web/play/connection.js', import.meta.url),
  'utf8',
);

function start() {
  const world = { sockets: [], heard: [], timer: null };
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
    setTimeout: (fire, ms) => (world.timer = { fire, ms }),
    clearTimeout: () => (world.timer = null),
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
  world.connection.move('m_1', 2, 'e3');
  assert.equal(world.timer.ms, 12_000);
  world.timer.fire();
  world.timer.fire();

  const socket = world.sockets[1].open();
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
