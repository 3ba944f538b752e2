/** @file Reports and exports as streams: slow readers, readers who leave, and failures. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { before, describe, it } from 'node:test';

import { bulk, Ledger } from './ledger.js';
import { Child } from '../support/child.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { until } from '../support/wait.js';

const WORKERS_MAX = 8;
const EXPORT = '/v1/staff/export?format=csv';
const SMALL = '/v1/staff/reports/fees';
const ORIGIN = 'https://books.example';

describe('a download', () => {
  const ledger = Ledger.forSuite('USD', { origins: ORIGIN });
  const ask = (target, method = 'GET', signal = undefined) =>
    ledger.node.request(method, target, { token: ledger.token, signal });

  /* Far more than the sockets between us hold, in few rows. */
  before(() =>
    ledger.database.run(`${bulk(1000)} set session_replication_role = replica;
                         update transactions set memo = repeat('x', 4000) where id >= 100000`),
  );

  /** The response, with its body unread. */
  async function open(target, options = {}) {
    const headers = { authorization: `Bearer ${ledger.token}`, origin: ORIGIN };
    const call = http.get(`http://${ledger.node.address}${target}`, {
      headers,
      agent: false,
      ...options,
    });
    return (await once(call, 'response'))[0];
  }

  /**
   * Prints the status line, and the rest once its input ends. Node's own sockets may report a
   * reset as a plain end.
   */
  function openAsHttp10(target) {
    const script = `exec 3<>"/dev/tcp/$1"; printf %s "$2" >&3
                    read -r status <&3; echo "$status"; read -r; cat <&3`;
    const request = `GET ${target} HTTP/1.0\r\nAuthorization: Bearer ${ledger.token}\r\n\r\n`;
    return new Child('bash', [
      '-c',
      script,
      'bash',
      ledger.node.address.replace(':', '/'),
      request,
    ]);
  }

  const READERS = `from pg_stat_activity where datname = current_database()
                   and query ~ '^(fetch|declare).* reading'`;
  const readers = (count) =>
    until(
      `${count} readers`,
      async () => (await ledger.database.value(`select count(*) ${READERS}`)) === count,
    );

  it('comes in chunks with our headers, from the snapshot of its start', async () => {
    const printed = await ledger.output('ledger', 'export', '--format', 'csv');
    const response = await open(EXPORT);
    await ledger.database.run("select receive_deposit('meanwhile', 'p_1', 1, 100, '{\"*\": 18}')");
    assert.deepEqual(
      { ...response.headers, date: null, 'x-request-id': null },
      {
        date: null,
        'x-request-id': null,
        'content-disposition': 'attachment; filename="ledger.csv"',
        'content-type': 'text/csv; charset=utf-8',
        'transfer-encoding': 'chunked',
        'cache-control': 'no-store',
        'x-content-type-options': 'nosniff',
        'access-control-allow-origin': ORIGIN,
        'access-control-expose-headers':
          'Content-Disposition, Retry-After, Idempotency-Replayed, X-Request-Id',
        vary: 'Origin',
        connection: 'close',
      },
    );
    assert((await text(response)) === printed);
  });

  it('leaves its connection fit for the next request', async () => {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    const ports = new Set();
    for (let i = 0; i < 2; i++) {
      const response = await open(`${SMALL}?format=table`, { agent });
      ports.add(response.socket.localPort);
      assert.equal(await text(response), await ledger.output('report', 'fees'));
    }
    agent.destroy();
    assert.equal(ports.size, 1);
  });

  it('answers HEAD, HTTP/1.0 and a wrong format', async () => {
    const head = await ask(SMALL, 'HEAD');
    assert.deepEqual([head.status, head.text], [200, '']);
    const client = openAsHttp10(SMALL);
    client.process.stdin.end();
    const { code, stdout } = await client.ended();
    assert.equal(code, 0);
    const [, body] = stdout.split('\r\n\r\n');
    assert.deepEqual(JSON.parse(body), bodyOf(await ask(SMALL)));
    problemOf(await ask('/v1/staff/export?format=json'), 400, 'bad_field');
    await readers(0);
  });

  it('is refused when all workers are taken, until their askers leave', async () => {
    const lock = await ledger.database.hold('lock table transfers');
    const leaving = new AbortController();
    const asked = Array.from({ length: WORKERS_MAX }, () =>
      assert.rejects(ask(SMALL, 'GET', leaving.signal), { name: 'AbortError' }),
    );
    await readers(WORKERS_MAX);
    problemOf(await ask(SMALL), 503, 'busy');
    bodyOf(await ask('/v1/staff/me'));

    leaving.abort();
    await Promise.all(asked);
    await readers(0);
    await lock.release();
    bodyOf(await ask(SMALL));
  });

  it('waits for a slow reader, and stops when they leave', async () => {
    const response = await open(EXPORT);
    await readers(1);
    response.destroy();
    await readers(0);
  });

  it('is a 503 if it fails before its first byte', async () => {
    const lock = await ledger.database.hold('lock table transfers');
    const asked = ask(SMALL);
    await readers(1);
    await ledger.database.run(`select pg_terminate_backend(pid) ${READERS}`);
    problemOf(await asked, 503, 'unavailable');
    await lock.release();
    await until('the log line', () => ledger.node.child.stderr.includes('export or close failed'));
  });

  it('visibly breaks off if it fails later', async () => {
    const response = await open(EXPORT);
    await ledger.database.run(`select pg_terminate_backend(pid) ${READERS}`);
    await assert.rejects(text(response), { code: 'ECONNRESET' });
  });

  it('ends in a reset for HTTP/1.0, which has no last chunk to leave out', async () => {
    const client = openAsHttp10(EXPORT);
    await client.printed(/200 OK/);
    await ledger.database.run(`select pg_terminate_backend(pid) ${READERS}`);
    client.process.stdin.end();
    assert.equal((await client.ended()).code, 1);
  });

  it('does not hold up a node that is stopping', async () => {
    const unread = await open(EXPORT);
    const broken = assert.rejects(once(unread, 'end'), { code: 'ECONNRESET' });
    await ledger.database.hold('lock table period_totals');
    const waiting = ask('/v1/staff/reports/periods');
    await readers(2);

    await ledger.node.stop();
    problemOf(await waiting, 503, 'unavailable');
    unread.resume();
    await broken;
    await readers(0);
  });
});
