/** @file One `barricade serve`, which a test may signal, kill and start again on the same port. */
import assert from 'node:assert/strict';

import { asServeRole } from './database.js';
import { reservePort } from './port.js';
import { assertNoSanitizerReport, flags, launch, listening } from './program.js';
import { request } from './rest.js';
import { Socket } from './socket.js';

/** A busy test machine must not count as an incident or a bad link. A null setting undoes one. */
export const NO_INCIDENTS = {
  listen: '127.0.0.1:0',
  'ops-listen': '127.0.0.1:0',
  'stall-ms': 600_000,
  'database-silence-ms': 600_000,
  'rtt-max-ms': 600_000,
  'rate-limits': 'off',
};

export class Node {
  /** @type {import('./child.js').Child} the current process */
  child;
  /** @type {Socket[]} every socket that was opened through `open` */
  sockets = [];
  #settings;
  #stopped = true;

  constructor(databaseUrl, settings) {
    this.#settings = { ...NO_INCIDENTS, sandbox: 'on', 'database-url': databaseUrl, ...settings };
  }

  get socketUrl() {
    return `ws://${this.address}/v1/ws`;
  }

  /** The current process's log lines, parsed. */
  get log() {
    return (this.child.stderr.match(/^\{.*\}$/gm) ?? []).map((line) => JSON.parse(line));
  }

  /** Starts it, on the port that it had before if any, and waits until it is ready. */
  async start(changes = {}) {
    Object.assign(this.#settings, changes);
    if (this.#settings.listen?.endsWith(':0')) {
      this.#settings.listen = this.#settings.listen.replace(/0$/, await reservePort());
    }
    const url = asServeRole(this.#settings['database-url']);
    this.child = launch(['serve', ...flags({ ...this.#settings, 'database-url': url })]);
    this.#stopped = false;
    Object.assign(this, await listening(this.child));
    this.#settings.listen = this.address;
    return this;
  }

  signal(name) {
    this.child.signal(name);
  }

  /** kill -9. */
  async kill() {
    this.#stopped = true;
    this.signal('SIGKILL');
    await this.child.ended();
    assertNoSanitizerReport(this.child);
  }

  /** Stops it in good order, and asserts that it exits cleanly. */
  async stop(signal = 'SIGTERM') {
    if (this.#stopped) {
      return;
    }
    this.#stopped = true;
    this.signal('SIGCONT');
    this.signal(signal);
    assert.equal((await this.child.ended()).code, 0, String(this.child));
    assertNoSanitizerReport(this.child);
  }

  async restart(changes) {
    await this.stop();
    return this.start(changes);
  }

  /** See `request` in rest.js. */
  async request(method, target, options) {
    const reply = await request(this.address, method, target, options);
    // Only the log says why a request failed on the server's side.
    const warnings = () => this.log.filter(({ level }) => level !== 'info').slice(-3);
    return Object.defineProperty(reply, 'warnings', { get: warnings });
  }

  /** A socket that has sent nothing yet. See `Socket.open`. */
  async open(options) {
    const socket = await Socket.open(this.socketUrl, options);
    this.sockets.push(socket);
    return socket;
  }
}
