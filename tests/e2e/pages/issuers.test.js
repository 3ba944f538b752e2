/** @file Signing in from the page at an issuer whose endpoints are on another origin, as Cognito's are. */
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { after, before, describe, it } from 'node:test';

import { CLIENT_ID, Issuer } from '../accounts/issuer.js';
import { Sandbox } from '../support/sandbox.js';
import { useBrowser } from './browser.js';
import { PlayerTab } from './player-tab.js';
import { insertPuzzles } from '../social/known-puzzles.js';

describe('an issuer with its endpoints elsewhere', () => {
  useBrowser();
  const sandbox = new Sandbox();
  let endpoints, origin;

  /** Each of these is an issuer under `origin`, and names this token endpoint. */
  const tokenEndpoints = () => ({
    plaintext: 'http://id.example/token',
    injecting: 'https://id.example;script-src *',
    wildcard: 'https://*/token',
    none: undefined,
    pool: `${endpoints.url}/token`,
  });
  const discovery = http.createServer(({ url }, response) => {
    const [, name] = url.split('/');
    response.setHeader('access-control-allow-origin', '*');
    response.end(
      JSON.stringify({
        issuer: `${origin}/${name}`,
        jwks_uri: `${endpoints.url}/jwks`,
        authorization_endpoint: `${endpoints.url}/authorize`,
        token_endpoint: tokenEndpoints()[name],
      }),
    );
  });

  before(async () => {
    endpoints = await Issuer.start();
    await once(discovery.listen(0, '127.0.0.1'), 'listening');
    origin = `http://127.0.0.1:${discovery.address().port}`;
    endpoints.server.issuer.url = `${origin}/pool`;
    const listings = Object.keys(tokenEndpoints()).map((name) => `${origin}/${name}=${CLIENT_ID}`);
    await sandbox.open({ sandbox: 'off', regions: 'GB', 'oidc-issuers': listings.join() });
    await insertPuzzles(sandbox.database);
  });
  after(async () => {
    discovery.close();
    discovery.closeAllConnections();
    await endpoints.stop();
    await sandbox.close();
  });

  async function policyAt(target) {
    const reply = await fetch(`http://${sandbox.node.address}${target}`);
    assert.match(await reply.text(), /<title>Barricade/);
    return reply.headers.get('content-security-policy');
  }

  it('signs a player in, at a node that has yet to hear of it', async (t) => {
    const own = await PlayerTab.open(t, sandbox.node);
    await own.page.getByRole('button', { name: 'Sign in with' }).last().click();
    await own.page.getByRole('textbox', { name: 'Name' }).fill('ada');
    await own.press('Create my account');
    await own.sees('Accept the terms');
    own.tab.expectErrors(/status of 409/);
    await own.page.goto('about:blank');
  });

  it('may be reached only by the page that comes back from it', async () => {
    const usual = await policyAt('/');
    assert(!usual.includes(endpoints.url), usual);
    assert.equal(await policyAt('/?code=c&state=s.4'), `${usual} ${endpoints.url}`);
    for (const state of ['s', 's.', 's.5', 's.-1', 's.4x', 's.99999999999999999999', '%00.4']) {
      assert.equal(await policyAt(`/?code=c&state=${state}`), usual, state);
    }
  });

  it('adds nothing to the policy by a token endpoint that is unsafe or missing', async () => {
    for (const place of [0, 1, 2, 3]) {
      assert.equal(await policyAt(`/?code=c&state=s.${place}`), await policyAt('/'));
    }
  });
});
