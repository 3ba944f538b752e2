/** @file An HTTP client that holds every reply to the OpenAPI file. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text as readText } from 'node:stream/consumers';

import { checkReply } from './contract.js';
import { PATIENCE_MS } from './wait.js';

/** @typedef {{status: number, headers: object, text: string, body: any}} Reply */

/**
 * One request on a connection of its own.
 * @param {string} address HOST:PORT
 * @param {object} [options]
 * @param {string} [options.token]
 * @param {string} [options.key] the Idempotency-Key
 * @param {object | string | Buffer} [options.body] sent as it is, unless a plain object
 * @param {object} [options.headers]
 * @param {string} [options.from] a local address in 127.0.0.0/8
 * @param {AbortSignal} [options.signal] hangs up
 * @returns {Promise<Reply>}
 */
export async function request(address, method, target, options = {}) {
  const { token, key, body, headers, from, signal } = options;
  const call = http.request(`http://${address}${target}`, {
    method,
    signal,
    agent: false,
    localAddress: from,
    timeout: PATIENCE_MS,
    headers: {
      ...(token !== undefined && { authorization: `Bearer ${token}` }),
      ...(key !== undefined && { 'idempotency-key': key }),
      ...(body !== undefined && { 'content-type': 'application/json' }),
      ...headers,
    },
  });
  call.on('timeout', () => call.destroy(new Error(`No reply to ${method} ${target}`)));
  call.end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));

  const [response] = await once(call, 'response');
  const text = await readText(response);
  const reply = { status: response.statusCode, headers: response.headers, text };
  reply.body = text === '' ? undefined : JSON.parse(text);
  checkReply(method, target, reply);
  return reply;
}

/** The body of a reply that must have this status. */
export function bodyOf(reply, status = 200) {
  const cause = reply.status >= 500 ? ` after ${JSON.stringify(reply.warnings)}` : '';
  assert.equal(reply.status, status, reply.text + cause);
  return reply.body;
}

/** The body of a reply that must be this problem. */
export function problemOf(reply, status, code) {
  assert.deepEqual([reply.status, reply.body.code], [status, code], reply.text);
  return reply.body;
}

/** The codes of an answer about eligibility. */
export const reasonCodes = ({ reasons }) => reasons.map(({ code }) => code);
