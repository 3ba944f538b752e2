/**
 * @file Sends the entries of the table to a node on loopback, one call at a time, on connections
 * that it keeps. It holds nothing to the OpenAPI file, so that it stays cheaper than the server.
 */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text as readText } from 'node:stream/consumers';

import WebSocket from 'ws';

import { dial } from '../network/raw-client.js';
import { PATIENCE_MS, sleep } from '../support/wait.js';

const KEY_CHARS = 255;
/** No message has this type, so its refusal shows that all before it has been read. */
const MARKER = { type: 'marker', id: 'marker' };

/** An answer other than the one that the entry is meant to get, or none. It ends the entry. */
export class Unexpected extends Error {
  /** @param {number | string} answer a status, a message's type or error code, or `lost` */
  constructor(name, answer, detail = '') {
    super(`${name} got ${answer} ${detail}`);
    this.answer = answer;
  }
}

export class Caller {
  #agent = new http.Agent({ keepAlive: true });
  #ws = null;
  #connections = new Set();

  /**
   * @param {string} address the node's HOST:PORT
   * @param {{from: string, token?: string}} sender
   * @param {(name: string, send: () => Promise<any>) => Promise<any>} [around] wraps every call.
   *   A name is a route or a message's type, and may go on with `, ` and the form
   */
  constructor(address, { from, token }, around = (name, send) => send()) {
    assert.match(address, /^127\.0\.0\.1:/);
    Object.assign(this, { address, from, token, around });
  }

  /**
   * A request, under a fresh Idempotency-Key if it is a POST. Returns the reply's JSON.
   * @param {string} name such as `GET /v1/matches/{id}`
   * @param {{id?: string, query?: object, body?: object, token?: string, headers?: object,
   *   expect?: number | number[]}} [options]
   */
  call(name, { id, query, body, token = this.token, headers, expect = 200 } = {}) {
    const [method, route] = name.split(/,? /);
    const path = route.replace(/\{\w+\}/, id) + (query ? `?${new URLSearchParams(query)}` : '');
    return this.around(name, async () => {
      const request = http.request(`http://${this.address}${path}`, {
        method,
        agent: this.#agent,
        localAddress: this.from,
        timeout: PATIENCE_MS,
        headers: {
          ...(token && { authorization: `Bearer ${token}` }),
          ...(method === 'POST' && { 'idempotency-key': randomUUID().padEnd(KEY_CHARS, 'k') }),
          ...headers,
        },
      });
      request.on('timeout', () => request.destroy()).on('error', () => {});
      request.end(JSON.stringify(body));
      const lost = (error) => Promise.reject(new Unexpected(name, 'lost', error.message));
      const [response] = await once(request, 'response').catch(lost);
      const text = await readText(response).catch(lost);
      if (![expect].flat().includes(response.statusCode)) {
        throw new Unexpected(name, response.statusCode, text);
      }
      return /json/.test(response.headers['content-type']) ? JSON.parse(text) : text;
    });
  }

  /** Opens a new socket in place of the last, and sends nothing on it. */
  open(url = `ws://${this.address}/v1/ws`) {
    this.hangUp();
    return this.around('GET /v1/ws', async () => {
      const ws = new WebSocket(url, { localAddress: this.from, handshakeTimeout: PATIENCE_MS });
      this.#ws = ws.on('error', () => {});
      await once(ws, 'open').catch((error) => {
        throw new Unexpected('GET /v1/ws', 'lost', error.message);
      });
    });
  }

  async connect(url) {
    await this.open(url);
    await this.say('auth', { token: this.token }, 'welcome');
  }

  /**
   * Sends a message, and returns the first answer that `expect` names: a type, an error's code or
   * a close code. Without `expect`, it waits until the message has been read. Follows a redirect.
   * @param {string} name the message's type
   */
  async say(name, fields, expect) {
    if (this.#ws?.readyState !== WebSocket.OPEN) {
      await this.connect();
    }
    const message = { type: name.split(',')[0], ...fields };
    const answer = await this.around(name, () => this.#exchange(name, message, expect));
    if (answer.type !== 'redirect') {
      return answer;
    }
    await this.connect(answer.socket_url);
    return this.around(name, () => this.#exchange(name, message, expect));
  }

  #exchange(name, message, expect) {
    const ws = this.#ws;
    const wanted = expect ? [expect, 'redirect'].flat() : [];
    return new Promise((resolve, reject) => {
      const finish = (good, answer, word) => {
        clearTimeout(timer);
        ws.off('message', onMessage).off('close', onClose);
        return good ? resolve(answer) : reject(new Unexpected(name, word));
      };
      const onClose = (code) => finish(wanted.includes(code), { code }, 'lost');
      const onMessage = (data) => {
        const answer = JSON.parse(data);
        const word = answer.type === 'error' ? answer.code : answer.type;
        const good = wanted.includes(word) || (!expect && answer.id === MARKER.id);
        if (good || answer.type === 'error') {
          finish(good, answer, word);
        }
      };
      const timer = setTimeout(() => ws.terminate(), PATIENCE_MS);
      ws.on('message', onMessage).on('close', onClose);
      [message, ...(expect ? [] : [MARKER])].forEach((sent) => ws.send(JSON.stringify(sent)));
    });
  }

  /** Writes `bytes` on each of `count` new connections, and closes them after `forMs`. */
  pour(name, bytes, { count = 1, forMs, read = true }) {
    return this.around(name, async () => {
      const connections = Array.from({ length: count }, () => dial(this.address, this.from));
      for (const tcp of connections) {
        this.#connections.add(tcp);
        (read ? tcp.resume() : tcp.pause()).write(bytes);
      }
      await sleep(forMs);
      connections.forEach((tcp) => this.#connections.delete(tcp.destroy()));
    });
  }

  hangUp() {
    this.#ws?.terminate();
    this.#ws = null;
  }

  close() {
    this.hangUp();
    this.#agent.destroy();
    this.#connections.forEach((tcp) => tcp.destroy());
  }
}
