/** @file Nodes that are given the same public URL or ports: replacements, and replicas by mistake. */
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';

import { rowId } from '../support/database.js';
import { NO_INCIDENTS, Node } from '../support/node.js';
import { reservePort } from '../support/port.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { advance, comeBack, playOut, ready } from './helpers.js';

const SHARED = { 'public-url': 'http://127.0.0.1:1/node/a' };
const WAITING = /another node has the socket_url/;

/** Starts a node without waiting for it. `started` says whether it became ready. */
async function launchNode(sandbox, settings) {
  const address = `127.0.0.1:${await reservePort()}`;
  const node = new Node(sandbox.database.url, { ...SHARED, listen: address, ...settings });
  const started = node.start().then(
    () => sandbox.nodes.push(node) > 0,
    () => false,
  );
  return Object.assign(node, { address, started });
}

const logs = (node, pattern) => until(String(pattern), () => pattern.test(node.child.stderr));

async function assertRefused(node) {
  const { code, stderr } = await node.child.ended();
  assert.equal(code, 1, stderr);
  assert.match(stderr, /give each node a --public-url of its own/);
}

describe('a node with the public URL of another', { concurrency: true }, () => {
  test('is refused while that one lives, and redirects nobody to itself meanwhile', async (t) => {
    const sandbox = await Sandbox.start(t, SHARED);
    const match = await sandbox.match();
    const replica = await launchNode(sandbox);
    await logs(replica, WAITING);
    await ready(replica, 503);
    const socket = await replica.open();
    socket.send({ type: 'auth', token: match.seats[0].token });
    await socket.next('welcome');
    socket.send({ type: 'attach', id: match.id });

    await assertRefused(replica);
    assert.equal(await replica.started, false);
    assert.deepEqual(socket.all('redirect'), []);
    assert.equal(await sandbox.database.value('select count(*) from nodes'), 1);
    await playOut(match);
  });

  test('leaves one of three that start together', async (t) => {
    const sandbox = await Sandbox.start(t);
    const replicas = await Promise.all([1, 2, 3].map(() => launchNode(sandbox)));
    const started = await Promise.all(replicas.map((node) => node.started));
    assert.deepEqual([...started].sort(), [false, false, true]);
    await Promise.all(replicas.filter((_, i) => !started[i]).map(assertRefused));
  });

  test('starts after a crash, without waiting for the lease', async (t) => {
    const sandbox = await Sandbox.start(t, { ...SHARED, 'lease-ms': 3_600_000 });
    await sandbox.node.kill();
    assert(await (await launchNode(sandbox)).started);
  });

  test('takes over from one that is frozen, which exits when it wakes', async (t) => {
    const sandbox = await Sandbox.start(t, { ...SHARED, 'lease-ms': 2000 });
    const match = await sandbox.match();
    await advance(match, 3);
    const frozen = sandbox.nodes.shift();
    t.after(() => frozen.signal('SIGKILL'));
    frozen.signal('SIGSTOP');
    const replacement = await launchNode(sandbox, { 'lease-ms': 2000 });
    assert(await replacement.started);
    frozen.signal('SIGCONT');
    await comeBack(match, replacement);
    await playOut(match);
    await assertRefused(frozen);
  });

  test('binds both ports of one that drains, and takes over when it is done', async (t) => {
    const sandbox = await Sandbox.start(t, SHARED);
    const { node: old, database } = sandbox;
    const match = await sandbox.match();
    await advance(match, 3);
    // The old node cannot retire before it has this row.
    const lock = await database.hold(
      `select from matches where id = ${rowId(match.id)} for no key update`,
    );
    old.signal('SIGTERM');
    await logs(old, /handing over/);
    const ports = { ...NO_INCIDENTS, listen: old.address, 'ops-listen': old.opsAddress };
    const replacement = await launchNode(sandbox, ports);
    await until('the replacement to listen', () => {
      assert(!replacement.child.ending, String(replacement.child));
      return fetch(`http://${old.address}/readyz`).then(
        ({ status }) => status === 503,
        () => false,
      );
    });
    await lock.release();
    assert(await replacement.started);
    assert.equal(replacement.opsAddress, old.opsAddress);
    assert.equal((await old.child.ended()).code, 0);
    await comeBack(match, replacement);
    await playOut(match);
  });
});
