/** @file The habits of ordinary clients, proxies and browsers, against the real routes. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import {
  assertProblem,
  CONTINUATION,
  frame,
  handshake,
  head,
  join,
  PING,
  PONG,
  post,
  repeat,
  RawClient,
} from '../network/raw-client.js';
import { Sandbox } from '../support/sandbox.js';
import { sleep } from '../support/wait.js';

const SIGN_IN = '/v1/sandbox/sign-in';
const ADA = '{"username":"ada"}';

const assertAda = ({ status, body }) =>
  assert.deepEqual([status, body.player?.username], [200, 'ada']);

describe('ordinary clients', () => {
  const sandbox = Sandbox.forSuite();
  const open = (t, bytes) => RawClient.open(t, sandbox.node, bytes);
  const ask = (t, bytes) => RawClient.ask(t, sandbox.node, bytes);
  const auth = async () => JSON.stringify({ type: 'auth', token: (await sandbox.player()).token });

  async function assertWelcomed(wire) {
    assert.equal((await wire.reply()).status, 101);
    assert.equal((await wire.message()).type, 'welcome');
  }

  it('Connection: keep-alive, Upgrade', async (t) => {
    const wire = await open(t, handshake({ Connection: 'keep-alive, Upgrade' }));
    const { status, headers } = await wire.reply();
    assert.deepEqual(
      [status, headers['sec-websocket-accept']],
      [101, 'ICX+Yqv66kxgM0FcWaLWlFLwTAI='],
    );
    await wire.send(frame(await auth()));
    assert.equal((await wire.message()).type, 'welcome');
  });

  it('header names in any case', async (t) => {
    const { token } = await sandbox.player();
    const headers = { Authorization: `Bearer ${token}`, 'Idempotency-Key': 'once' };
    const request = post('/v1/lobbies', '{"stake":0}', headers);
    const wire = await open(t);
    for (const [recase, replayed] of [
      [(name) => name.toLowerCase(), undefined],
      [(name) => name.toUpperCase(), 'true'],
    ]) {
      await wire.send(request.replace(/^[\w-]+:/gm, recase));
      const { status, headers } = await wire.reply();
      assert.deepEqual([status, headers['idempotency-replayed']], [201, replayed]);
      assert.equal((await ask(t, handshake().replace(/^[\w-]+:/gm, recase))).status, 101);
    }
  });

  it('Expect: 100-continue', async (t) => {
    const headers = { Expect: '100-continue', 'Content-Length': ADA.length };
    const wire = await open(t, head('POST', SIGN_IN, headers));
    assert.equal((await wire.reply()).status, 100);
    await wire.send(ADA);
    assertAda(await wire.reply());
  });

  it('a chunked body, with an extension and a trailer', async (t) => {
    const chunks = 'c;note=1\r\n{"username":\r\n6\r\n"ada"}\r\n0\r\nX-Sum: 1\r\n\r\n';
    assertAda(await ask(t, head('POST', SIGN_IN, { 'Transfer-Encoding': 'chunked' }) + chunks));
  });

  it("Java's offer of h2c on a POST", async (t) => {
    const offer = {
      Connection: 'Upgrade, HTTP2-Settings',
      Upgrade: 'h2c',
      'HTTP2-Settings': 'AAEA',
    };
    const wire = await open(t, repeat(2, post(SIGN_IN, ADA, offer)));
    (await wire.replies(2)).forEach(assertAda);
  });

  it('pipelining, with a slow reply before a quick one', async (t) => {
    const requests = join(post(SIGN_IN, ADA), head('GET', '/nowhere'), head('GET', '/healthz'));
    const [first, second, third] = await (await open(t, requests)).replies(3);
    assertAda(first);
    assertProblem(second, 404, 'not_found');
    assert.deepEqual(third.body, { status: 'ok' });
  });

  it('HEAD', async (t) => {
    const wire = await open(t, head('HEAD', '/v1/info') + head('GET', '/v1/info'));
    const [bare, whole] = [await wire.reply({ bodiless: true }), await wire.reply()];
    assert.deepEqual([bare.status, whole.body.sandbox], [200, true]);
    assert.equal(bare.headers['content-length'], whole.headers['content-length']);
  });

  it('a charset on the content type', async (t) => {
    assertAda(
      await ask(t, post(SIGN_IN, ADA, { 'Content-Type': 'application/json; charset=UTF-8' })),
    );
  });

  it("a first frame in the handshake's packet", async (t) => {
    await assertWelcomed(await open(t, join(handshake(), frame(await auth()))));
  });

  it('a fragmented message with pings between', async (t) => {
    const text = await auth();
    const wire = await open(t, handshake());
    assert.equal((await wire.reply()).status, 101);
    for (const fragment of [
      frame(text.slice(0, 9), { last: false }),
      frame(text.slice(9, 20), { opcode: CONTINUATION, last: false }),
    ]) {
      await wire.send(join(fragment, frame('there?', { opcode: PING })));
      assert.deepEqual(await wire.frame(), { opcode: PONG, data: Buffer.from('there?') });
    }
    await wire.send(frame(text.slice(20), { opcode: CONTINUATION }));
    assert.equal((await wire.message()).type, 'welcome');
  });

  it('bytes that arrive one at a time', async (t) => {
    const bytes = join(post(SIGN_IN, ADA), handshake(), frame(await auth()));
    const wire = await open(t);
    for (const byte of bytes) {
      await wire.send(Buffer.of(byte));
      await sleep(1);
    }
    assertAda(await wire.reply());
    await assertWelcomed(wire);
  });
});

describe('pages in a browser', () => {
  const [APP, OTHER] = ['https://app.example', 'https://other.example'];
  const sandbox = Sandbox.forSuite({ origins: `http://localhost:3000, ${APP}` });
  const ask = (t, bytes) => RawClient.ask(t, sandbox.node, bytes);
  const preflight = (Origin) =>
    head('OPTIONS', '/v1/lobbies', { Origin, 'Access-Control-Request-Method': 'POST' });

  it('a listed origin passes the preflight', async (t) => {
    const { status, headers } = await ask(t, preflight(APP));
    assert.equal(status, 204);
    assert.equal(headers['access-control-allow-origin'], APP);
    assert.equal(headers['access-control-allow-methods'], 'GET, HEAD, POST');
    assert.equal(
      headers['access-control-allow-headers'],
      'Authorization, Content-Type, Idempotency-Key',
    );
  });

  it('it may read replies and refusals', async (t) => {
    for (const [target, wanted] of [
      ['/v1/info', 200],
      ['/v1/me', 401],
      ['/nowhere', 404],
    ]) {
      const { status, headers } = await ask(t, head('GET', target, { Origin: APP }));
      assert.deepEqual([status, headers['access-control-allow-origin']], [wanted, APP]);
      assert.match(headers['access-control-expose-headers'], /Retry-After/);
      assert.equal(headers.vary, 'Origin');
    }
  });

  it('another origin is refused, and changes nothing', (t) =>
    sandbox.assertUnchangedBy(async () => {
      for (const Origin of [OTHER, 'null']) {
        for (const bytes of [
          preflight(Origin),
          post(SIGN_IN, ADA, { Origin }),
          handshake({ Origin }),
        ]) {
          const reply = await ask(t, bytes);
          assertProblem(reply, 403, 'origin_not_allowed');
          assert.equal(reply.headers['access-control-allow-origin'], undefined);
        }
      }
    }));

  it("a socket opens from a listed origin, and from the server's own", async (t) => {
    for (const Origin of [APP, 'https://barricade.test']) {
      assert.equal((await ask(t, handshake({ Origin }))).status, 101);
    }
  });
});

describe('behind a proxy', () => {
  const [PROXY, STRANGER] = ['127.0.0.2', '127.0.0.3'];
  const sandbox = Sandbox.forSuite({
    'trusted-proxies': PROXY,
    'location-header': 'X-Region',
    regions: 'GB',
    'rate-limits': 'on',
    'address-rate': 1,
  });

  /** Whether 60 requests, each with the X-Forwarded-For that `hops` gives, meet the rate limit. */
  async function isLimited(t, from, hops) {
    const requests = Array.from({ length: 60 }, (_, i) =>
      head('GET', '/v1/info', { 'X-Forwarded-For': hops(i) }),
    );
    const wire = await RawClient.open(t, sandbox.node, join(...requests), from);
    return (await wire.replies(60)).some(({ status }) => status === 429);
  }

  it('each address that a listed proxy reports has its own rate', async (t) => {
    assert(await isLimited(t, PROXY, (i) => `198.51.100.${i}, 203.0.113.1`));
    assert(await isLimited(t, PROXY, (i) => `2001:db8::${i}`));
    assert(!(await isLimited(t, PROXY, (i) => `192.0.2.${i}`)));
  });

  it("a stranger's X-Forwarded-For counts for nothing", async (t) => {
    assert(await isLimited(t, STRANGER, (i) => `192.0.2.${i}`));
  });

  it('only a listed proxy reports a location', async (t) => {
    const { token } = await sandbox.player();
    const reasons = async (from, region) => {
      const request = head('GET', '/v1/eligibility?stake=500', {
        Authorization: `Bearer ${token}`,
        'X-Region': region,
      });
      return (await RawClient.ask(t, sandbox.node, request, from)).body.reasons.map(
        ({ code }) => code,
      );
    };
    assert.deepEqual(await reasons(PROXY, 'GB'), []);
    assert.deepEqual(await reasons(PROXY, 'FR'), ['region_blocked']);
    assert.deepEqual(await reasons(PROXY, 'unknown'), ['region_blocked']);
    assert.deepEqual(await reasons('127.0.0.4', 'GB'), ['region_blocked']);
  });
});
