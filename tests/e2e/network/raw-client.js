/** @file HTTP and WebSocket spelled out byte by byte, for what a client library would tidy away. */
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';
import net from 'node:net';

import { onChange } from '../support/wait.js';

export const [CONTINUATION, TEXT, CLOSE, PING, PONG] = [0, 1, 8, 9, 10];

/** The request line and headers, with a Host. */
export function head(method, target, headers = {}) {
  const lines = Object.entries({ Host: 'barricade.test', ...headers }).map((h) => h.join(': '));
  return [`${method} ${target} HTTP/1.1`, ...lines, '', ''].join('\r\n');
}

export const post = (target, body, headers) =>
  head('POST', target, { 'Content-Length': Buffer.byteLength(body), ...headers }) + body;

export const handshake = (headers) =>
  head('GET', '/v1/ws', {
    Connection: 'Upgrade',
    Upgrade: 'websocket',
    'Sec-WebSocket-Version': 13,
    'Sec-WebSocket-Key': Buffer.alloc(16).toString('base64'),
    ...headers,
  });

/** A client's frame, of under 64 KiB. An object is sent as JSON. */
export function frame(payload, { opcode = TEXT, last = true } = {}) {
  const data = Buffer.from(typeof payload === 'string' ? payload : JSON.stringify(payload));
  const size = data.length < 126 ? [data.length] : [126, data.length >> 8, data.length & 0xff];
  const mask = [1, 2, 3, 4];
  const start = [(last ? 0x80 : 0) | opcode, 0x80 | size[0], ...size.slice(1), ...mask];
  return join(
    start,
    data.map((byte, i) => byte ^ mask[i % 4]),
  );
}

export const join = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
export const repeat = (count, ...parts) => Buffer.concat(Array(count).fill(join(...parts)));

/** Starts a connection to 127.0.0.1:PORT. `from` is a local address in 127.0.0.0/8. */
export function dial(address, from) {
  const [host, port] = address.split(':');
  assert.equal(host, '127.0.0.1');
  // A reset shows as a close.
  return net.connect({ host, port, localAddress: from, noDelay: true }).on('error', () => {});
}

export class RawClient extends EventEmitter {
  ended = false;
  #unread = Buffer.alloc(0);

  /** Connects and sends `bytes`. The connection goes with the test `t`. */
  static async open(t, node, bytes = '', from = undefined) {
    const wire = new RawClient(dial(node.address, from));
    t.after(() => wire.tcp.destroy());
    await once(wire.tcp, 'connect');
    await wire.send(bytes);
    return wire;
  }

  /** The reply to one request, on a connection of its own. */
  static async ask(t, node, bytes, from) {
    return (await RawClient.open(t, node, bytes, from)).reply();
  }

  constructor(tcp) {
    super();
    this.tcp = tcp;
    tcp.on('data', (bytes) => {
      this.#unread = join(this.#unread, bytes);
      this.emit('change');
    });
    tcp.on('close', () => {
      this.ended = true;
      this.emit('change');
    });
  }

  send(bytes) {
    return new Promise((resolve) => this.tcp.write(bytes, resolve));
  }

  /** The next reply, as `{status, headers, body}`. That to a HEAD is `bodiless`. */
  async reply({ bodiless = false } = {}) {
    const top = await this.#take((unread) => unread.indexOf('\r\n\r\n'));
    await this.#take(() => '\r\n\r\n'.length);
    const [first, ...lines] = String(top).split('\r\n');
    assert.match(first, /^HTTP\/1\.1 \d{3} /);
    const fields = lines.map((line) => line.split(/: (.*)/));
    const headers = Object.fromEntries(fields.map(([name, value]) => [name.toLowerCase(), value]));
    const body = await this.#take(() => (bodiless ? 0 : Number(headers['content-length'] ?? 0)));
    const status = Number(first.split(' ')[1]);
    return { status, headers, body: body.length > 0 ? JSON.parse(body) : undefined };
  }

  async replies(count) {
    const replies = [];
    while (replies.length < count) {
      replies.push(await this.reply());
    }
    return replies;
  }

  /** The next frame, as `{opcode, data}`. */
  async frame() {
    const [first, size] = await this.#take(() => 2);
    const bytes = size < 126 ? size : (await this.#take(() => 2)).readUInt16BE();
    return { opcode: first & 0xf, data: await this.#take(() => bytes) };
  }

  async message() {
    const { opcode, data } = await this.frame();
    assert.equal(opcode, TEXT, String(data));
    return JSON.parse(data);
  }

  /** Waits for the server to close, and returns what was left unread. */
  async closed() {
    await onChange(
      this,
      () => 'a close',
      () => this.ended,
    );
    return String(this.#unread);
  }

  /** @param {(unread: Buffer) => number} count how many bytes to take, or -1 while unknown */
  #take(count) {
    const describe = () => `more than ${JSON.stringify(String(this.#unread))}`;
    return onChange(this, describe, () => {
      const bytes = count(this.#unread);
      if (bytes < 0 || bytes > this.#unread.length) {
        assert(!this.ended, `Closed before ${describe()}`);
        return null;
      }
      const taken = this.#unread.subarray(0, bytes);
      this.#unread = this.#unread.subarray(bytes);
      return taken;
    });
  }
}

export function assertProblem({ status, headers, body }, wantedStatus, code) {
  assert.deepEqual([status, body?.code], [wantedStatus, code]);
  assert.equal(headers['content-type'], 'application/problem+json');
  assert.equal(headers['retry-after'], status === 429 || status === 503 ? '1' : undefined);
}
