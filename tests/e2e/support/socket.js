/** @file A WebSocket client that keeps every message and holds each to the OpenAPI file. */
import assert from 'node:assert/strict';
import { EventEmitter, once } from 'node:events';

import WebSocket from 'ws';

import { checkMessage } from './contract.js';
import { now, onChange, PATIENCE_MS } from './wait.js';

export class Socket extends EventEmitter {
  /** Every message so far, in order. */
  messages = [];
  /** The first breach of the contract, which also fails every later wait. */
  breach = null;
  /** @type {{code: number, reason: string} | null} */
  closing = null;
  /** How long each pong is held back. Null sends none. May be changed at any time. */
  pongDelayMs;

  #unread = [];
  #arrivals = new WeakMap();

  /**
   * @param {string} url
   * @param {{pongDelayMs?: number | null, from?: string}} [options] `from` is in 127.0.0.0/8
   */
  static async open(url, { pongDelayMs = 0, from } = {}) {
    const socket = new Socket(
      new WebSocket(url, { localAddress: from, handshakeTimeout: PATIENCE_MS }),
    );
    socket.pongDelayMs = pongDelayMs;
    await once(socket.ws, 'open');
    return socket;
  }

  constructor(ws) {
    super();
    this.ws = ws;
    ws.on('message', (data, binary) => this.#receive(data, binary));
    ws.on('error', (error) => {
      // A broken connection shows as the close code 1006; a broken frame is the server's fault.
      this.breach ??= error.code?.startsWith('WS_ERR') ? error : null;
    });
    ws.on('close', (code, reason) => {
      this.closing = { code, reason: String(reason) };
      this.emit('change');
    });
  }

  #receive(data, binary) {
    try {
      assert(!binary, 'The server sent a binary message');
      const message = JSON.parse(data);
      this.#arrivals.set(message, now());
      this.messages.push(message);
      this.#unread.push(message);
      if (message.type === 'ping') {
        this.#answer(message);
      }
      checkMessage('ServerMessage', message);
      this.emit('received', message);
    } catch (error) {
      this.breach ??= error;
    }
    this.emit('change');
  }

  #answer({ n }) {
    const pong = () => this.send({ type: 'pong', n });
    if (this.pongDelayMs === 0) {
      pong();
    } else if (this.pongDelayMs !== null) {
      setTimeout(pong, this.pongDelayMs).unref();
    }
  }

  /** Sends a message that the OpenAPI file allows. */
  send(message) {
    checkMessage('ClientMessage', message);
    this.sendRaw(message);
  }

  /** Sends anything: a string as text, a Buffer as binary, the rest as JSON. */
  sendRaw(data) {
    this.ws.send(typeof data === 'string' || Buffer.isBuffer(data) ? data : JSON.stringify(data));
  }

  /**
   * Waits for the oldest unread message of this type, or of these types, and marks it read.
   * @param {string | string[]} type
   * @param {object} [fields] values that it must have
   */
  next(type, fields = {}, patienceMs = PATIENCE_MS) {
    const wanted = (message) =>
      [type].flat().includes(message.type) &&
      Object.entries(fields).every(([name, value]) => message[name] === value);
    const describe = () =>
      `${type} ${JSON.stringify(fields)}; the last were ${JSON.stringify(this.messages.slice(-8))}`;
    const take = () => {
      assert.ifError(this.breach);
      const index = this.#unread.findIndex(wanted);
      if (index < 0 && this.closing) {
        assert.fail(`Closed with ${this.closing.code} before ${describe()}`);
      }
      return index >= 0 && this.#unread.splice(index, 1)[0];
    };
    return onChange(this, describe, take, patienceMs);
  }

  /** Marks every message so far as read. */
  skipUnread() {
    this.#unread = [];
  }

  /** Sends anything, and returns the `error` that must answer it with this code. */
  async refused(data, code) {
    this.sendRaw(data);
    const error = await this.next('error');
    assert.equal(error.code, code, JSON.stringify([data, error]));
    return error;
  }

  /** Every message of this type so far, read or not. */
  all(type) {
    return this.messages.filter((message) => message.type === type);
  }

  /** Every message so far that has a seq. */
  events() {
    return this.messages.filter((message) => 'seq' in message);
  }

  /** When `message` came, on the clock of `now`. */
  arrivalOf(message) {
    return this.#arrivals.get(message);
  }

  /** A round trip: what the server had sent before is here, and what we had sent has been read. */
  async roundTrip() {
    this.sendRaw({ type: 'round_trip', id: 'round_trip' });
    await this.next('error', { id: 'round_trip' });
    this.messages = this.messages.filter(({ id }) => id !== 'round_trip');
  }

  /** Waits until the socket has closed, and returns `{code, reason}`. */
  closed(patienceMs) {
    const describe = () => `a close after ${JSON.stringify(this.messages.slice(-8))}`;
    return onChange(this, describe, () => this.closing, patienceMs);
  }

  /** Closes with the closing handshake. */
  close() {
    this.ws.close(1000);
    return this.closed();
  }

  /** Drops the connection without a close frame. */
  drop() {
    this.ws.terminate();
    return this.closed();
  }
}

/** False for a message that may come at any moment, whatever the socket has asked. */
export const isAnswerOrEvent = ({ type }) =>
  !['ping', 'wallet_changed', 'account_changed'].includes(type);
