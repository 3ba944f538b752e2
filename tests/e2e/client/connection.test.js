/** @file The client's socket, by itself, on a socket and timers that the test works. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { Connection } from '../../../api/web/client/src/connection.js';
import { platform } from '../../../api/web/client/src/platform.js';

function start(t, options) {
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
  platform.WebSocket = WebSocket;
  t.mock.method(globalThis, 'setTimeout', (act, ms) => {
    const timer = { ms, fire: () => fake.timers.delete(timer) && act() };
    fake.timers.add(timer);
    return timer;
  });
  t.mock.method(globalThis, 'clearTimeout', (timer) => fake.timers.delete(timer));
  /** The shortest that is set. */
  Object.defineProperty(fake, 'timer', {
    get: () => [...fake.timers].sort((a, b) => a.ms - b.ms)[0] ?? null,
  });
  const hear = ({ type, seq, ply }) =>
    fake.heard.push([type, type === 'your_turn' ? ply : seq].join(' ').trim());
  fake.connection = new Connection('ws://home', 'token', hear);
  fake.connection.follow('m_1', options);
  fake.sockets[0]
    .open()
    .tell({ type: 'state', id: 'm_1', match: { seq: 3, status: 'playing', moves: ['e2', 'e8'] } });
  return fake;
}

const moved = (seq) => ({ type: 'moved', id: 'm_1', seq, ply: seq - 2 });

it('gives up a silent link after 12 s, resumes, and sends its move again', (t) => {
  const fake = start(t);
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

it('probes a link that is silent after a move, and gives it up if that is not answered', (t) => {
  const fake = start(t);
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

it('sends a move again after a temporary refusal, but not in a pause or once it is illegal', (t) => {
  const fake = start(t);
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

it('goes home when the node that it was sent to dies, ever more slowly', (t) => {
  const fake = start(t);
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

it('does not take a seat back from a newer socket, or retry a token that has ended', (t) => {
  const fake = start(t);
  fake.sockets[0].tell({ type: 'superseded', id: 'm_1' });
  fake.sockets[0].onclose({ code: 1012 });
  fake.timer.fire();
  assert.deepEqual(fake.sockets[1].open().sent, [{ type: 'auth', token: 'token' }]);
  fake.sockets[1].onclose({ code: 4401 });
  assert.deepEqual([fake.timer, fake.heard.at(-1)], [null, 'signed_out']);
});

it('tells of a turn that can be played, and not of one that is past, paused or moved in', (t) => {
  const fake = start(t, { hints: true });
  const hinted = (message) => ({ id: 'm_1', ...message, turn: 0, effects: {} });
  const turns = () => fake.heard.splice(0).filter((one) => one.startsWith('your_turn'));
  const reconnect = () => {
    fake.sockets.at(-1).onclose({ code: 1006 });
    fake.timer.fire();
    return fake.sockets.at(-1).open();
  };
  fake.sockets[0].tell(moved(4), hinted(moved(5)), hinted({ type: 'hints', seq: 5 }));
  assert.deepEqual(turns(), ['your_turn 4']);

  const socket = reconnect();
  assert.deepEqual(socket.sent[1], { type: 'attach', id: 'm_1', after: 5, hints: true });
  socket.tell(moved(6), hinted(moved(7)), moved(8), hinted(moved(9)));
  socket.tell(hinted({ type: 'synced', status: 'paused' }));
  assert.deepEqual(turns(), []);
  socket.tell(hinted({ type: 'resumed', seq: 10 }), hinted({ type: 'undone', seq: 11, ply: 6 }));
  assert.deepEqual(turns(), ['your_turn 8', 'your_turn 6']);

  fake.connection.move('m_1', 6, 'e5');
  reconnect().tell(hinted({ type: 'synced', status: 'playing' }));
  assert.deepEqual(turns(), []);
});
