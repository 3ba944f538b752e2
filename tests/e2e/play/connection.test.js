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
  const fake = { sockets: [], heard: [], timers: new Set() };
  class WebSocket {
    static OPEN = 1;
    sent = [];
    constructor(url) {
      this.url = url;
      fake.sockets.push(this);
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
      const timer = { ms, fire: () => fake.timers.delete(timer) && act() };
      fake.timers.add(timer);
      return timer;
    },
    clearTimeout: (timer) => fake.timers.delete(timer),
  });
  /** The shortest that is set. */
  Object.defineProperty(fake, 'timer', {
    get: () => [...fake.timers].sort((a, b) => a.ms - b.ms)[0] ?? null,
  });
  const hear = ({ type, seq }) => fake.heard.push([type, seq].join(' ').trim());
  fake.connection = new Connection('ws://home', 'token', hear);
  fake.connection.follow('m_1');
  fake.sockets[0].open().tell({ type: 'state', id: 'm_1', match: { seq: 3, status: 'playing' } });
  return fake;
}

const moved = (seq) => ({ type: 'moved', id: 'm_1', seq, ply: seq - 2 });

it('gives up a silent link after 12 s, resumes, and sends its move again', () => {
  const fake = start();
  assert.equal(fake.timer.ms, 12_000);
  fake.timer.fire();
  fake.connection.move('m_1', 2, 'e3');
  fake.timer.fire();

  const socket = fake.sockets[1].open();
  assert.equal(socket.sent.at(-1).type, 'move');
  socket.tell({ type: 'synced', id: 'm_1', status: 'playing' }, moved(4), moved(4));
  socket.tell({ type: 'resumed', id: 'm_1', seq: 5 }, { type: 'ping', n: 7 });
  assert.deepEqual(socket.sent, [
    { type: 'auth', token: 'token' },
    { type: 'attach', id: 'm_1', after: 3 },
    { type: 'move', id: 'm_1', ply: 2, move: 'e3' },
    { type: 'pong', n: 7 },
  ]);
  assert.deepEqual(fake.heard, ['state', 'offline', 'synced', 'moved 4', 'resumed 5', 'ping']);
});

it('probes a link that is silent after a move, and gives it up if that is not answered', () => {
  const fake = start();
  fake.connection.send({ type: 'subscribe', topic: 'arena', id: 'a_1' });
  fake.connection.move('m_1', 2, 'e3');
  for (const answered of [true, false]) {
    assert.equal(fake.timer.ms, 3000);
    fake.timer.fire();
    assert.deepEqual(fake.sockets[0].sent.at(-1), { type: 'unsubscribe', topic: 'lobbies' });
    if (answered) {
      fake.sockets[0].tell({ type: 'unsubscribed' });
      assert.equal(fake.timer.ms, 12_000);
      fake.connection.move('m_1', 2, 'e3');
    }
  }
  fake.timer.fire();
  assert.equal(fake.heard.at(-1), 'offline');
});

it('sends a move again after a temporary refusal, but not in a pause or once it is illegal', () => {
  const fake = start();
  const [socket] = fake.sockets;
  const refuse = (code) => socket.tell({ type: 'error', id: 'm_1', ply: 2, code });
  const sent = () => socket.sent.splice(0).map(({ type }) => type);
  fake.connection.move('m_1', 2, 'e3');
  sent();
  refuse('not_attached');
  fake.timer.fire();
  assert.deepEqual(sent(), ['attach', 'move']);

  socket.tell({ type: 'synced', id: 'm_1', status: 'paused' });
  refuse('not_playing');
  fake.timer.fire();
  assert.deepEqual(sent(), []);
  socket.tell({ type: 'resumed', id: 'm_1', seq: 4 });
  assert.deepEqual(sent(), ['move']);

  refuse('unreachable');
  socket.tell({ type: 'resumed', id: 'm_1', seq: 5 });
  assert.deepEqual(sent(), []);
});

it('goes home when the node that it was sent to dies, ever more slowly', () => {
  const fake = start();
  fake.sockets[0].tell({ type: 'redirect', id: 'm_1', socket_url: 'ws://far' });
  for (const mostMs of [200, 400, 800, 1600, 3000, 3000]) {
    fake.sockets.at(-1).onclose({ code: 1006 });
    assert(fake.timer.ms >= mostMs / 2 && fake.timer.ms <= mostMs);
    fake.timer.fire();
  }
  assert.deepEqual(
    fake.sockets.slice(0, 3).map(({ url }) => url),
    ['ws://home', 'ws://far', 'ws://home'],
  );
});

it('does not take a seat back from a newer socket, or retry a token that has ended', () => {
  const fake = start();
  fake.sockets[0].tell({ type: 'superseded', id: 'm_1' });
  fake.sockets[0].onclose({ code: 1012 });
  fake.timer.fire();
  assert.deepEqual(fake.sockets[1].open().sent, [{ type: 'auth', token: 'token' }]);
  fake.sockets[1].onclose({ code: 4401 });
  assert.deepEqual([fake.timer, fake.heard.at(-1)], [null, 'signed_out']);
});
