/**
 * @file An operator's cashier, identity check and payouts, on loopback. They follow
 * docs/payments.md with stock libraries, and share no code with Barricade or its other tests.
 */
import { randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

import { jwtVerify } from 'jose';
import { Webhook } from 'standardwebhooks';

const newSecret = () => `whsec_${randomBytes(32).toString('base64')}`;

const page = (title, form) => `<!doctype html><html lang="en"><title>${title}</title>
  <meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">
  <h1>${title}</h1><form method="post">${form} <button name="cancel">Cancel</button></form>`;

export class StandIns {
  /** Barricade's address. Set it before a player comes. */
  barricade;
  /** While set, events wait in it instead of going out, as functions that send them. */
  backlog;
  /** How much was paid out, and to which card, by the order's id. */
  payouts = new Map();
  /** Every token and Referer that came. */
  tokens = new Set();
  referers = [];
  #secrets = { payments: newSecret(), identity: newSecret() };
  #charged = new Set();
  /** By the reference of the charge. */
  #cards = new Map();
  #failure;
  #server = http.createServer((request, response) =>
    this.#serve(request, response).catch((error) => {
      this.#failure ??= error;
      response.writeHead(500).end();
    }),
  );

  static async start(t) {
    const standIns = new StandIns();
    await once(standIns.#server.listen(0, '127.0.0.1'), 'listening');
    t.after(() => {
      standIns.#server.close();
      standIns.#server.closeAllConnections();
      if (standIns.#failure) {
        throw standIns.#failure;
      }
    });
    return standIns;
  }

  get settings() {
    const site = `http://127.0.0.1:${this.#server.address().port}`;
    return {
      'deposit-url': `${site}/cashier?brand=barricade#top`,
      'verify-url': `${site}/identity`,
      'payouts-url': `${site}/orders`,
      'support-url': `${site}/help`,
      'payments-secret': this.#secrets.payments,
      'identity-secret': this.#secrets.identity,
    };
  }

  async #send(kind, type, data) {
    const body = JSON.stringify({ type, timestamp: new Date().toISOString(), data });
    const deliver = async () => {
      const [id, now] = [`msg_${randomUUID()}`, new Date()];
      const headers = {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': `${Math.floor(now / 1000)}`,
        'webhook-signature': new Webhook(this.#secrets[kind]).sign(id, now, body),
      };
      const url = `${this.barricade}/v1/webhooks/${kind}`;
      const reply = await fetch(url, { method: 'POST', headers, body });
      const answer = await reply.text();
      if (!reply.ok) {
        throw new Error(`${type} was refused: ${answer}`);
      }
    };
    await (this.backlog ? this.backlog.push(deliver) : deliver());
  }

  async #claims(url, kind, audience) {
    const token = url.searchParams.get('token');
    this.tokens.add(token);
    const key = Buffer.from(this.#secrets[kind].replace(/^whsec_/, ''), 'base64');
    const { payload } = await jwtVerify(token, key, { algorithms: ['HS256'], audience });
    if (payload.sandbox) {
      throw new Error('These stand-ins deal in real money');
    }
    return payload;
  }

  async #cashier(url, form) {
    const claims = await this.#claims(url, 'payments', 'deposit');
    const { sub: player_id, amount, currency, jti } = claims;
    if (form && !form.has('cancel') && !this.#charged.has(jti)) {
      this.#charged.add(jti);
      const reference = `pay_${randomUUID()}`;
      this.#cards.set(reference, `card of ${player_id}`);
      await this.#send('payments', 'deposit.succeeded', { reference, player_id, amount, currency });
    }
    const price = `${(amount / 100).toFixed(2)} ${currency}`;
    return [claims, page('Cashier', `<button>Pay ${price}</button>`)];
  }

  async #identity(url, form) {
    const claims = await this.#claims(url, 'identity', 'verification');
    if (form && !form.has('cancel')) {
      const data = { player_id: claims.sub, birth_date: form.get('born'), region: 'GB' };
      await this.#send('identity', 'identity.verified', data);
    }
    const fields = '<label>Born <input name="born"></label> <button>Send my passport</button>';
    return [claims, page('Identity check', fields)];
  }

  async #order(body, request, response) {
    const { type, data } = new Webhook(this.#secrets.payments).verify(body, request.headers);
    const { id, amount, currency } = data;
    const isNew = !this.payouts.has(id);
    const card = this.#cards.get(data.deposit_reference ?? data.deposit_references[0]);
    this.payouts.set(id, { amount, card });
    response.writeHead(204).end();
    if (isNew) {
      await this.#send('payments', type.replace('requested', 'paid'), { id, amount, currency });
    }
  }

  async #serve(request, response) {
    const url = new URL(request.url, 'http://127.0.0.1');
    const body = await text(request);
    this.referers.push(request.headers.referer ?? '');
    if (url.pathname === '/orders') {
      return this.#order(body, request, response);
    }
    const form = request.method === 'POST' && new URLSearchParams(body);
    const [claims, html] = await (url.pathname === '/cashier'
      ? this.#cashier(url, form)
      : this.#identity(url, form));
    response.setHeader('referrer-policy', 'no-referrer');
    return form
      ? response.writeHead(303, { location: claims.return_url }).end()
      : response.writeHead(200, { 'content-type': 'text/html' }).end(html);
  }
}
