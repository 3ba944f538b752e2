/** @file The provider's end of our orders, on loopback. It verifies each with standardwebhooks. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

import { Webhook } from 'standardwebhooks';

import { checkSchema } from '../support/contract.js';
import { reservePort } from '../support/port.js';
import { now, until } from '../support/wait.js';
import { PAYMENTS_SECRET } from './events.js';

export class Provider {
  /** @type {{id: string, body: string, order: object, headers: object, atMs: number, response: object}[]} */
  deliveries = [];
  /** The status for a delivery. Undefined leaves its `response` to the test. */
  answer = () => 200;
  /** What every delivery must be signed with. */
  secret = PAYMENTS_SECRET;
  /** Stands for a credential in the URL. */
  key = randomUUID();
  #server = http.createServer((request, response) =>
    this.#take(request, response).catch((error) => (this.#breach ??= error)),
  );
  #breach;

  async start() {
    this.port ??= await reservePort();
    await once(this.#server.listen(this.port, '127.0.0.1'), 'listening');
    return this;
  }

  get url() {
    return `http://127.0.0.1:${this.port}/orders?key=${this.key}`;
  }

  async #take(request, response) {
    const body = await text(request);
    assert.equal(`${request.method} ${request.url}`, `POST /orders?key=${this.key}`);
    assert.equal(request.headers['content-type'], 'application/json');
    const { headers } = request;
    const order = new Webhook(this.secret).verify(body, headers);
    checkSchema(
      `#/webhooks/${order.type}/post/requestBody/content/application~1json/schema`,
      order,
    );
    const delivery = { id: headers['webhook-id'], body, order, headers, atMs: now(), response };
    assert.equal(delivery.id, order.data.id);
    this.deliveries.push(delivery);
    const status = this.answer(delivery);
    if (status !== undefined) {
      response.writeHead(status).end();
    }
  }

  /** The deliveries of one order so far. */
  of({ id }) {
    return this.deliveries.filter((delivery) => delivery.id === id);
  }

  /** Waits for an order's `nth` delivery. */
  received(order, nth = 1) {
    return until(`delivery ${nth} of ${order.id}`, () => {
      assert.ifError(this.#breach);
      return this.of(order)[nth - 1];
    });
  }

  /** Asserts that every delivery was in order. */
  async stop() {
    const closed = new Promise((resolve) => this.#server.close(resolve));
    this.#server.closeAllConnections();
    await closed;
    assert.ifError(this.#breach);
  }
}
