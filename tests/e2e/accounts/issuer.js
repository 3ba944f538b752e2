/** @file An OpenID Connect issuer on loopback: oauth2-mock-server. */
import { randomUUID } from 'node:crypto';

import { OAuth2Server } from 'oauth2-mock-server';

import { Player } from '../support/player.js';
import { bodyOf } from '../support/rest.js';

export const CLIENT_ID = 'barricade-web';

export const signIn = (node, id_token, username) =>
  node.request('POST', '/v1/sign-in', { body: { id_token, username } });

export class Issuer {
  server = new OAuth2Server();

  /** With one new key. `port` brings back an issuer that was stopped. */
  static async start(port = 0) {
    const issuer = new Issuer();
    issuer.kid = await issuer.addKey();
    await issuer.server.start(port, '127.0.0.1');
    issuer.port = issuer.server.address().port;
    issuer.url = issuer.server.issuer.url;
    return issuer;
  }

  /** Its entry in the setting `oidc-issuers`. */
  get listing() {
    return `${this.url}=${CLIENT_ID}`;
  }

  /** Publishes another key, and returns its id. */
  async addKey(algorithm = 'RS256', kid) {
    return (await this.server.issuer.keys.generate(algorithm, { kid })).kid;
  }

  /** An ID token for us, for a new subject unless `claims` names one. */
  token(claims = {}, kid = this.kid) {
    const scopesOrTransform = (header, payload) =>
      Object.assign(payload, { aud: CLIENT_ID, sub: randomUUID(), jti: randomUUID() }, claims);
    return this.server.issuer.buildToken({ kid, scopesOrTransform });
  }

  /** A signed-in player, who also has `sub` and `created`. */
  async player(node, { sub = randomUUID(), username = `user_${randomUUID().slice(0, 8)}` } = {}) {
    const reply = await signIn(node, await this.token({ sub }), username);
    const { token, player, created } = bodyOf(reply);
    return Object.assign(new Player(), player, { node, token, sub, created });
  }

  async stop() {
    if (this.server.listening) {
      await this.server.stop();
    }
  }
}
