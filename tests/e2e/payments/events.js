/** @file The payment provider's events, signed with the package standardwebhooks. */
import { randomUUID } from 'node:crypto';

import { newSecret, signed } from '../accounts/provider.js';
import { bodyOf } from '../support/rest.js';

/** The setting `payments-secret`. */
export const PAYMENTS_SECRET = newSecret();

export const AMOUNT_MAX = Number.MAX_SAFE_INTEGER;

/** The most that deposits and postings by hand can put in a wallet. */
export const BALANCE_MAX = 9_000_000_000_000_000;

const event = (type, data) => ({
  type,
  timestamp: new Date().toISOString(),
  data: { currency: 'USD', ...data },
});

/** The same event with some of its data changed. */
export const amended = ({ type, data }, changes) => event(type, { ...data, ...changes });

export const deposit = ({ id }, amount) =>
  event('deposit.succeeded', { reference: `pay_${randomUUID()}`, player_id: id, amount });

export const chargeback = ({ data }, amount = data.amount) =>
  event('chargeback.created', {
    reference: `cb_${randomUUID()}`,
    deposit_reference: data.reference,
    amount,
  });

export const reversal = ({ data }, amount = data.amount) =>
  event('chargeback.reversed', { ...data, amount });

/** A refund of a deposit, made at the provider. */
export const refunded = (money, amount) => ({
  ...chargeback(money, amount),
  type: 'deposit.refunded',
});

/** The same event, stamped this many minutes into a day long past. */
export const stamped = (one, minute) => ({
  ...one,
  timestamp: new Date(Date.UTC(2020, 0, 1, 0, minute)).toISOString(),
});

/** The provider's word on a withdrawal or a refund. */
function outcome(word, { id, amount, deposit_id }, reference) {
  return event(`${deposit_id ? 'refund' : 'withdrawal'}.${word}`, { id, amount, reference });
}

export const paid = (order) => outcome('paid', order, `out_${order.id}`);
export const failed = (order) => outcome('failed', order);

export const post = (node, delivery) => node.request('POST', '/v1/webhooks/payments', delivery);

/** Takes the options of `signed`. */
export const send = (node, one, options) =>
  post(node, signed(one, { secret: PAYMENTS_SECRET, ...options }));

/** Delivers an event that must be taken, and returns its status. */
export const deliver = async (node, one) => bodyOf(await send(node, one)).status;
