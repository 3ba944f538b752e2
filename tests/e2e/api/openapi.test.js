/** @file The OpenAPI file itself. Every other test checks the server against it. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { Validator } from '@seriousme/openapi-schema-validator';

import { CODES, MESSAGES, REASONS, ROUTES } from '../accounts/routes.js';
import { checkMessage, checkReply, checkSchema, OPENAPI_TEXT } from '../support/contract.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf, request } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';

const openapi = JSON.parse(OPENAPI_TEXT);
const { schemas } = openapi.components;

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

  it('lists the routes that the program serves, and who may use each', () => {
    const open = ['probe', 'public', 'sign_in', 'sandbox'];
    const schemes = { player: 'bearer', identity_provider: 'webhook', payment_provider: 'webhook' };
    const callers = (access) => (open.includes(access) ? [] : (schemes[access] ?? access));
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

  it('lists the client messages that the program takes', () => {
    const documented = Object.keys(schemas.ClientMessage.discriminator.mapping);
    assert.deepEqual(documented.sort(), [...MESSAGES].sort());
  });

  it('lists the reasons for which a player is not eligible', () => {
    assert.deepEqual(schemas.ReasonCode.enum, REASONS);
  });

  it('names every code of the tables of problems', () => {
    assert(CODES.length > 0);
    CODES.forEach((code) => assert.match(OPENAPI_TEXT, new RegExp(`["\`]${code}["\`]`)));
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
