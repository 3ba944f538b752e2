/** @file The operator's identity provider, which signs with the package standardwebhooks. */
import { randomBytes, randomUUID } from 'node:crypto';

import { Webhook } from 'standardwebhooks';

import { bodyOf } from '../support/rest.js';

export const newSecret = () => `whsec_${randomBytes(24).toString('base64')}`;

/** The setting `identity-secret`. */
export const SECRET = newSecret();

let lastVerdictMs = 0;

/** An event about a player, later than any made before. */
function verdict(type, data) {
  lastVerdictMs = Math.max(Date.now(), lastVerdictMs + 1);
  return { type, timestamp: new Date(lastVerdictMs).toISOString(), data };
}

export const verified = ({ id }, data) =>
  verdict('identity.verified', { player_id: id, birth_date: '1990-12-10', region: 'GB', ...data });

export const revoked = ({ id }) => verdict('identity.revoked', { player_id: id });

/** The body and headers of a delivery. An event may be given as its text. */
export function signed(event, { secret = SECRET, sentAt = new Date() } = {}) {
  const id = `msg_${randomUUID()}`;
  const body = typeof event === 'string' ? event : JSON.stringify(event);
  const headers = {
    'webhook-id': id,
    'webhook-timestamp': Math.floor(sentAt / 1000),
    'webhook-signature': new Webhook(secret).sign(id, sentAt, body),
  };
  return { body, headers };
}

export const send = (node, delivery) => node.request('POST', '/v1/webhooks/identity', delivery);

/** Delivers an event that must be taken. */
export const deliver = async (node, event) => bodyOf(await send(node, signed(event)));

export const verify = (player, data) => deliver(player.node, verified(player, data));
