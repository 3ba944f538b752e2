/** @file The client's REST calls, through a proxy that can lose or replace a node's replies. */
import assert from 'node:assert/strict';
import { webcrypto } from 'node:crypto';
import { getEventListeners, once } from 'node:events';
import http from 'node:http';
import { describe, it } from 'node:test';

import { ApiError, Client } from '../../../api/web/client/src/index.js';
import { platform } from '../../../api/web/client/src/platform.js';
import { Sandbox } from '../support/sandbox.js';
import { assertNotEarly, now, until } from '../support/wait.js';

// As the package's entry does, which finds `ws` only once it is installed.
platform.crypto = webcrypto;

const lose = (response) => response.destroy();
const hang = () => {};
const answer = (status, headers) => (response) => response.writeHead(status, headers).end('<html>');

describe("the client's calls", () => {
  const sandbox = Sandbox.forSuite();

  /** Each request reaches the node. The first ones then get `faults` in place of its reply. */
  async function start(t, faults = [], options = {}) {
    const tries = [];
    const proxy = http.createServer((request, response) => {
      const { method, headers, url } = request;
      tries.push({ url, key: headers['idempotency-key'], at: now() });
      const fault = faults.shift();
      const pass = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
      const onward = http.request(`http://${sandbox.node.address}${url}`, { method, headers });
      request
        .pipe(onward)
        .on('response', (reply) => (fault ? reply.resume() && fault(response) : pass(reply)));
    });
    await once(proxy.listen(0, '127.0.0.1'), 'listening');
    t.after(() => {
      proxy.close();
      proxy.closeAllConnections();
    });
    const player = await sandbox.player();
    const url = `http://127.0.0.1:${proxy.address().port}/`;
    return { client: new Client(url, { token: player.token, ...options }), player, tries };
  }

  it('take effect once, through a lost reply, a bad gateway and silence', async (t) => {
    const { client, player, tries } = await start(t, [lose, answer(502), hang], {
      timeoutMs: 1500,
    });
    const { id } = await client.post('/v1/lobbies', { body: { stake: 500, private: true } });
    assert.equal(id, await player.seatedAt());
    assert(tries.length >= 4);
    await client.post('/v1/lobbies/{id}/leave', { path: { id } });
    assert.equal(new Set(tries.map(({ key }) => key)).size, 2);
  });

  it('give up with a key that finds the outcome later', async (t) => {
    const { client, player } = await start(t, [lose], { retryMs: 0 });
    const body = { stake: 0, private: true };
    const error = await client.post('/v1/lobbies', { body }).catch((thrown) => thrown);
    assert.deepEqual([error instanceof ApiError, error.code], [true, 'no_reply']);
    const { id } = await client.post('/v1/lobbies', { body, key: error.key });
    assert.equal(id, await player.seatedAt());
  });

  it('wait for Retry-After, unless that is longer than they may take', async (t) => {
    const later = (seconds) => answer(429, { 'retry-after': seconds });
    const { client, tries } = await start(t, [later(3600), later(1)]);
    await assert.rejects(client.get('/v1/me'), { code: 'bad_reply', retryAfterMs: 3_600_000 });
    assert.equal((await client.get('/v1/wallet')).available, 10_000);
    assertNotEarly(tries[1].at, tries[2].at, 1000);
  });

  it('throw a refusal at once, with its code and reasons', async (t) => {
    const { client, tries } = await start(t);
    const error = await client
      .post('/v1/lobbies', { body: { stake: 20_000 } })
      .catch((thrown) => thrown);
    assert.deepEqual(
      [error.status, error.code, error.reasons[0].code, tries.length],
      [403, 'not_eligible', 'insufficient_funds', 1],
    );
  });

  it('do not repeat a sign-in that may have spent its ID token', async (t) => {
    const { client, tries } = await start(t, [lose]);
    await assert.rejects(client.post('/v1/sign-in', { body: { id_token: 'x' } }), {
      code: 'no_reply',
    });
    assert.equal(tries.length, 1);
  });

  it('end with their signal, and leave no listener on it', async (t) => {
    const { client, tries } = await start(t, [
      answer(503),
      undefined,
      answer(503, { 'retry-after': 25 }),
    ]);
    const stop = new AbortController();
    await client.get('/v1/me', { signal: stop.signal });
    assert.deepEqual(getEventListeners(stop.signal, 'abort'), []);
    const call = client.get('/v1/me', { signal: stop.signal });
    await until('the try', () => tries.length === 3);
    stop.abort(new Error('Enough.'));
    await assert.rejects(call, /Enough/);
    assert.equal(tries.length, 3);
  });

  it('read a list page by page', async (t) => {
    const { client, tries } = await start(t);
    const opened = [];
    for (const host of await sandbox.players(5)) {
      opened.unshift((await host.host()).id);
    }
    const listed = [];
    for await (const { id } of client.list('/v1/lobbies', { query: { limit: 2 } })) {
      listed.push(id);
    }
    assert.deepEqual([listed, tries.length], [opened, 3]);
  });

  it('say what is wrong with a call, and send nothing', async (t) => {
    const { client, tries } = await start(t);
    await assert.rejects(client.get('/v1/matches/{id}'), /needs path\.id/);
    assert.throws(() => new Client('localhost:8080'), /http:\/\//);
    assert.throws(() => new Client(client.url).connect(() => {}), /needs a token/);
    assert.deepEqual(tries, []);
  });
});
