/** @file Two nodes behind the shipped HAProxy configuration. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, test } from 'node:test';

import { freeAddress, startHaproxy } from './haproxy.js';
import {
  advance,
  attachAt,
  comeBack,
  NOTICE_SILENCE,
  playOut,
  ready,
  SHORT_LEASE,
} from './helpers.js';
import { Match } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';

/** A match on node a, three moves in, whose players know only the proxy's address. */
async function setUp(t, settings, options) {
  const address = await freeAddress();
  const publicUrl = (name) => ({ 'public-url': `http://${address}/node/${name}` });
  const sandbox = await Sandbox.start(t, { ...settings, ...publicUrl('a') }, options);
  const [a, b] = [sandbox.node, await sandbox.addNode(publicUrl('b'))];
  const proxy = await startHaproxy(t, address, [a, b]);
  const urlOf = (name) => `ws://${address}/node/${name}/v1/ws`;

  const seats = [await sandbox.player({ node: a }), await sandbox.player({ node: proxy })];
  const lobby = await seats[0].host();
  assert.equal((await seats[1].join(lobby)).socket_url, urlOf('a'));
  await comeBack({ id: lobby.id, seats }, proxy);
  await Promise.all(seats.map(({ socket }) => socket.next('ready_check')));
  const match = await Match.confirm(lobby.id, seats);
  await advance(match, 3);
  return { sandbox, a, b, proxy, urlOf, match };
}

/** Enough calls in a row for every node to get its share. */
async function assertServed(player) {
  for (let i = 0; i < 4; i++) {
    bodyOf(await player.get('/v1/wallet'));
  }
}

/** A new lobby belongs to the node that took the call. */
function inRotation(player, socketUrl) {
  return until(`a call to reach ${socketUrl}`, async () => {
    const lobby = await player.host();
    await player.leave(lobby);
    await player.seatedAt(); // an odd number of calls, so that the next lobby goes to the other
    return lobby.socket_url === socketUrl;
  });
}

describe('HAProxy', { concurrency: 4 }, () => {
  test("a dead node's address leads to the node that adopts", async (t) => {
    const { a, urlOf, match } = await setUp(t, SHORT_LEASE);
    await a.kill();
    const found = await Promise.all(
      match.seats.map((player) => attachAt(player, match.id, urlOf('a'))),
    );
    assert.equal(found[0].socket_url, urlOf('b'));
    await assertServed(match.mover);
    await playOut(match);
  });

  test('a deploy of one node after the other refuses no call', async (t) => {
    const { sandbox, a, b, proxy, urlOf, match } = await setUp(t);
    for (const [node, name, next] of [
      [a, 'a', 'b'],
      [b, 'b', 'a'],
    ]) {
      const stopped = node.stop();
      await Promise.all(
        match.seats.map(async (player) => {
          const { socket_url } = await player.socket.next('redirect');
          assert.equal(socket_url, urlOf(next));
          await attachAt(player, match.id, socket_url);
        }),
      );
      await assertServed(match.mover);
      await stopped;
      await advance(match, 2);
      await node.start();
      await inRotation(await sandbox.player({ node: proxy }), urlOf(name));
    }
    await playOut(match);
  });

  test('without a database, the pages are served, REST answers 503 and sockets stay', async (t) => {
    const { sandbox, proxy, match } = await setUp(t, NOTICE_SILENCE, { ownCluster: true });
    await sandbox.cluster.stop();
    await proxy.foundNoneReady();
    for (const path of ['/', '/play/main.js', '/common/base.css', '/staff/', '/v1/info']) {
      const page = await fetch(`http://${proxy.address}${path}`);
      assert.equal(page.status, 200, `${path}: ${await page.text()}`);
    }
    const reply = await match.mover.get('/v1/wallet');
    problemOf(reply, 503, 'unavailable');
    assert.equal(reply.headers['retry-after'], '1');
    assert.equal((await proxy.request('GET', '/readyz')).status, 503);
    await sandbox.cluster.start();
    await Promise.all([proxy, ...sandbox.nodes].map((node) => ready(node)));
    await playOut(match);
  });

  test('without any node, it answers 503 as a node would', async (t) => {
    const nodes = [{ address: await freeAddress() }, { address: await freeAddress() }];
    const proxy = await startHaproxy(t, await freeAddress(), nodes);
    await proxy.foundNoneReady();
    const reply = await proxy.request('GET', '/v1/wallet');
    problemOf(reply, 503, 'unavailable');
    assert.equal(reply.headers['retry-after'], '1');
  });

  test("a node sees the client's own address, and the path without its prefix", async (t) => {
    const echo = async (name) => {
      const server = http.createServer(({ url, headersDistinct }, response) => {
        const { 'x-forwarded-for': client, forwarded } = headersDistinct;
        response.end(JSON.stringify({ name, url, client, forwarded }));
      });
      await once(server.listen(0, '127.0.0.1'), 'listening');
      t.after(() => {
        server.close();
        server.closeAllConnections();
      });
      return { address: `127.0.0.1:${server.address().port}` };
    };
    const nodes = [await echo('a'), await echo('b')];
    const { address } = await startHaproxy(t, await freeAddress(), nodes);

    for (const name of ['b', 'b', 'a', 'a']) {
      const call = http.get(`http://${address}/node/${name}/v1/ws?q=1`, {
        agent: false,
        localAddress: '127.0.0.7',
        headers: { 'x-forwarded-for': ['127.0.0.8', '127.0.0.9'], forwarded: 'for=127.0.0.8' },
      });
      const [response] = await once(call, 'response');
      const seen = JSON.parse(await text(response));
      assert.deepEqual(seen, { name, url: '/v1/ws?q=1', client: ['127.0.0.7'] });
    }
  });
});
