/** @file Stands between a node and PostgreSQL's Unix socket, to cut connections and lose replies. */
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';

import { scratchFolder } from '../support/cluster.js';
import { until } from '../support/wait.js';
import { startWithRetry } from './helpers.js';

const SOCKET_NAME = '.s.PGSQL.5432';
/** ReadyForQuery outside a transaction: the commit is done. */
const COMMITTED = Buffer.from('Z\0\0\0\x05I');

export class DatabaseProxy {
  #ends = new Set();
  #trap = null;
  #refusing = false;

  /** Starts the sandbox's first node again, behind a proxy. */
  static async insert({ cluster, database, node }) {
    const proxy = new DatabaseProxy();
    const folder = scratchFolder();
    const upstream = path.join(cluster.folder, SOCKET_NAME);
    const server = net.createServer((client) => proxy.#link(client, net.connect(upstream)));
    await once(server.listen(path.join(folder, SOCKET_NAME)), 'listening');
    server.unref();
    await node.stop();
    await startWithRetry(node, { 'database-url': database.url.replace(cluster.folder, folder) });
    return proxy;
  }

  #link(client, server) {
    let trap = null;
    let lost = Buffer.alloc(0);
    for (const [end, other] of [
      [client, server],
      [server, client],
    ]) {
      this.#ends.add(end);
      end.on('error', () => {}); // 'close' follows
      end.on('close', () => {
        this.#ends.delete(end);
        other.destroy();
      });
    }
    client.on('data', (bytes) => {
      if (this.#trap && bytes.includes(this.#trap.text)) {
        [trap, this.#trap] = [this.#trap, null];
      }
      server.write(bytes);
    });
    server.on('data', (bytes) => {
      if (!trap) {
        client.write(bytes);
        return;
      }
      lost = Buffer.concat([lost, bytes]);
      trap.sprung = lost.includes(COMMITTED);
      if (trap.sprung && trap.then === 'hang up') {
        client.destroy();
      }
    });
    if (this.#refusing) {
      client.destroy();
    }
  }

  /** Cuts every connection, and each new one until `mend`. */
  cut() {
    this.#refusing = true;
    this.#ends.forEach((end) => end.destroy());
  }

  mend() {
    this.#refusing = false;
  }

  /**
   * Lets the next statement that holds `text` commit, and loses its reply. Resolves once it has.
   * @param {'hang up' | 'stay silent'} then
   */
  loseReply(text, then) {
    const trap = (this.#trap = { text, then, sprung: false });
    return until(`a statement with ${text}`, () => trap.sprung);
  }
}
