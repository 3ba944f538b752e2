/** @file HAProxy, running ops/deploy/haproxy.cfg as it is shipped. */
import { fileURLToPath } from 'node:url';

import { Child } from '../support/child.js';
import { Node } from '../support/node.js';
import { reservePort } from '../support/port.js';
import { until } from '../support/wait.js';

const CONFIG = fileURLToPath(new URL('../../../ops/deploy/haproxy.cfg', import.meta.url));

/** The nodes must know HAProxy's address before it can know theirs. */
export const freeAddress = async () => `127.0.0.1:${await reservePort()}`;

/** Starts it for the length of the test. To a player, what this returns is one more node. */
export async function startHaproxy(t, address, [a, b]) {
  const env = {
    PATH: `${process.env.PATH}:/usr/sbin`,
    FRONT: address,
    NODE_A: a.address,
    NODE_B: b.address,
  };
  const haproxy = new Child('haproxy', ['-db', '-f', CONFIG], { env });
  // If an earlier hook fails, ours never runs, and HAProxy must not keep the file from ending.
  const { process: child } = haproxy;
  [child, child.stdin, child.stdout, child.stderr].forEach((handle) => handle.unref());
  t.after(() => {
    haproxy.signal('SIGTERM');
    return haproxy.ended();
  });
  await until('HAProxy to listen', () => {
    if (haproxy.ending) {
      throw new Error(String(haproxy));
    }
    return fetch(`http://${address}/healthz`).then(
      (reply) => reply.text(),
      () => false,
    );
  });
  const foundNoneReady = () =>
    until('HAProxy to find no node ready', () =>
      /backend '?ready'? has no server available/.test(haproxy.stderr),
    );
  return Object.assign(new Node(), { address, sockets: a.sockets, foundNoneReady });
}
