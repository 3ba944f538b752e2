/** @file The OpenAPI file itself. Every other test checks the server against it. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { describe, it } from 'node:test';

import { Validator } from '@seriousme/openapi-schema-validator';

import { ROLES, ROUTES } from '../accounts/routes.js';
import { checkMessage, checkReply, checkSchema, OPENAPI_TEXT } from '../support/contract.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf, request } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';

const openapi = JSON.parse(OPENAPI_TEXT);
const { schemas } = openapi.components;
const source = (path) => fs.readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
const captures = (text, pattern) => [...text.matchAll(pattern)].map((found) => found.slice(1));

describe('the OpenAPI file', () => {
  const sandbox = Sandbox.forSuite();

  it('passes an independent validator, with every reference resolved', async () => {
    const validator = new Validator();
    assert.deepEqual(await validator.validate(JSON.parse(OPENAPI_TEXT)), { valid: true });
    assert.equal(validator.version, '3.1');
    validator.resolveRefs();
  });

  it('is what the server serves, and has its version', async () => {
    assert.equal((await sandbox.node.request('GET', '/v1/openapi.json')).text, OPENAPI_TEXT);
    assert((await barricade(['--version'])).stdout.includes(openapi.info.version));
  });

  it('lists the routes of api/rest/routes.c, and who may use each', () => {
    const open = ['PROBE', 'PUBLIC', 'SIGN_IN', 'SANDBOX'];
    const schemes = {
      PLAYER: ['bearer'],
      IDENTITY_PROVIDER: ['webhook'],
      PAYMENT_PROVIDER: ['webhook'],
      STAFF: ROLES,
    };
    const callers = (access) =>
      open.includes(access) ? [] : (schemes[access] ?? access.toLowerCase());
    const served = ROUTES.map(
      ({ method, path, access }) => `${method} ${path} ${access.flatMap(callers).sort()}`,
    );
    const named = (security) => security.flatMap((way) => way.staff ?? Object.keys(way)).sort();
    const documented = Object.entries(openapi.paths).flatMap(([path, operations]) =>
      Object.entries(operations).map(
        ([method, { security = openapi.security }]) =>
          `${method.toUpperCase()} ${path} ${named(security)}`,
      ),
    );
    assert.deepEqual(documented.sort(), served.sort());
  });

  it('lists the client messages of api/ws/message.c', () => {
    const served = captures(source('api/ws/message.c'), /\{"(\w+)", MESSAGE_/g).flat();
    const documented = Object.keys(schemas.ClientMessage.discriminator.mapping);
    assert.deepEqual(documented.sort(), served.sort());
  });

  it('lists the reasons of lobby/seating/eligibility.c', () => {
    const served = captures(source('lobby/seating/eligibility.c'), /\] = \{"(\w+)"/g).flat();
    assert.deepEqual(schemas.ReasonCode.enum, served);
  });

  it('names every code of the tables of problems', () => {
    for (const file of ['api/json/problem.c', 'api/net/http/problem.c']) {
      const codes = captures(source(file), /\] =\s+\{\d+, "(\w+)"/g).flat();
      assert(codes.length > 0);
      codes.forEach((code) => assert.match(OPENAPI_TEXT, new RegExp(`["\`]${code}["\`]`)));
    }
  });

  it('has examples that fit their schemas', () => {
    for (const [name, { examples = [] }] of Object.entries(schemas)) {
      for (const example of examples) {
        checkSchema(`#/components/schemas/${name}`, example);
        if (name.endsWith('Message')) {
          const fromClient = example.type in schemas.ClientMessage.discriminator.mapping;
          checkSchema(`#/components/schemas/${fromClient ? 'Client' : 'Server'}Message`, example);
        }
      }
    }
  });

  it('is enforced by these tests down to an undocumented field', () => {
    const headers = { 'content-type': 'application/json' };
    const check = (change) =>
      checkReply('GET', '/healthz', { status: 200, headers, body: { status: 'ok' }, ...change });
    check({});
    assert.throws(() => check({ body: { status: 'ok', more: 1 } }), /additionalProperties/);
    assert.throws(() => check({ status: 202 }), /not documented/);
    assert.throws(() => check({ headers: { 'content-type': 'text/plain' } }), /undocumented type/);
    assert.throws(() => checkMessage('ServerMessage', { type: 'ping', n: 1, more: 1 }), /breaks/);
    assert.throws(() => checkMessage('ServerMessage', { type: 'gossip' }), /is no ServerMessage/);
  });

  it('has its probes on both listeners, and nothing else on the ops one', async () => {
    const { address, opsAddress } = sandbox.node;
    for (const listener of [address, opsAddress]) {
      bodyOf(await request(listener, 'GET', '/healthz'));
      bodyOf(await request(listener, 'GET', '/readyz'));
      assert.equal((await request(listener, 'HEAD', '/readyz')).text, '');
    }
    const body = { username: 'ada' };
    problemOf(await request(opsAddress, 'POST', '/v1/sandbox/sign-in', { body }), 404, 'not_found');
  });

  it('describes the answers to a wrong path, method or handshake', async () => {
    const { node } = sandbox;
    problemOf(await node.request('GET', '/v1/nothing'), 404, 'not_found');
    const wrong = await node.request('DELETE', '/v1/lobbies');
    problemOf(wrong, 405, 'method_not_allowed');
    assert.equal(wrong.headers.allow, 'GET, HEAD, POST');
    problemOf(await node.request('GET', '/v1/ws'), 426, 'upgrade_required');
    const headers = { connection: 'upgrade', upgrade: 'websocket', 'sec-websocket-version': '13' };
    problemOf(await node.request('GET', '/v1/ws', { headers }), 400, 'bad_handshake');
  });
});
