/** @file The shipped HAProxy configuration waits for a report as long as a node does. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { describe, it } from 'node:test';

import { bulk, Ledger } from '../books/ledger.js';
import { freeAddress, startHaproxy } from '../faults/haproxy.js';
import { sleep } from '../support/wait.js';

/** A node gives up after 60 s. */
const STALL_MS = 52_000;

describe('through HAProxy', { concurrency: 2 }, () => {
  const [locked, large] = [Ledger.forSuite('USD', {}), Ledger.forSuite('USD', {})];

  async function open(t, { node, token }, target) {
    const { address } = await startHaproxy(t, await freeAddress(), [node, node]);
    const headers = { authorization: `Bearer ${token}` };
    const [response] = await once(http.get(`http://${address}${target}`, { headers }), 'response');
    assert.equal(response.statusCode, 200);
    return response;
  }

  it('a report may take most of a minute to begin', async (t) => {
    const printed = await locked.output('report', 'fees', '--format', 'csv');
    const lock = await locked.database.hold('lock transfers');
    const [response] = await Promise.all([
      open(t, locked, '/v1/staff/reports/fees?format=csv'),
      sleep(STALL_MS).then(lock.release),
    ]);
    assert.equal(await text(response), printed);
  });

  it('the reader of an export may stall for most of a minute', async (t) => {
    // Far more than the sockets between us hold.
    await large.database.run(`${bulk(2000)} set session_replication_role = replica;
                              update transactions set memo = repeat('x', 4000) where id >= 100000`);
    const printed = await large.output('ledger', 'export', '--format', 'csv');
    const response = await open(t, large, '/v1/staff/export?format=csv');
    await sleep(STALL_MS);
    assert((await text(response)) === printed);
  });
});
