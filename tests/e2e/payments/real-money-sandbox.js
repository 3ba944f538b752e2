/**
 * @file A Sandbox for real money, with an issuer, a payment provider and two members of finance.
 * Its teardown also fails the test if a secret reached a log, or if PostgreSQL met a deadlock.
 */
import assert from 'node:assert/strict';

import { Issuer } from '../accounts/issuer.js';
import { SECRET, verify } from '../accounts/provider.js';
import { addStaff } from '../accounts/staff.js';
import { postOk } from '../accounts/helpers.js';
import { rowId } from '../support/database.js';
import { bodyOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { deliver, deposit, PAYMENTS_SECRET, send } from './events.js';
import { Provider } from './provider.js';

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** `[available, owed]`. */
export async function balance(player) {
  const { available, owed } = await player.read('/v1/wallet');
  return [available, owed];
}

/** `[kind, amount]` of each line, oldest first. */
export const statement = async (player) =>
  (await player.pages('/v1/wallet/statement', 100))
    .flat()
    .map(({ kind, amount }) => [kind, amount])
    .reverse();

export const withdraw = (player, amount) => postOk(player, '/v1/withdrawals', { amount });

/** Each reply's problem code, or else its status, sorted. */
export const verdicts = (replies) => replies.map(({ body }) => body.code ?? body.status).sort();

/** Makes a POST four times at once and once more, under one key. Returns the one body they get. */
export async function repeatWithKey(caller, target, body) {
  const call = () => caller.post(target, body, { key: `once ${target}` });
  const replies = [...(await Promise.all(times(4, call))), await call()];
  replies.forEach((reply) => assert.deepEqual(bodyOf(reply), replies[0].body));
  assert.equal(replies.filter(({ headers }) => !headers['idempotency-replayed']).length, 1);
  return replies[0].body;
}

export class RealMoneySandbox extends Sandbox {
  provider = new Provider();

  async open(settings) {
    [this.issuer] = await Promise.all([Issuer.start(), this.provider.start()]);
    await super.open({
      ...NO_TIMEOUTS,
      sandbox: 'off',
      regions: 'GB',
      'pair-cap': 1000,
      'terms-version': '1',
      'oidc-issuers': this.issuer.listing,
      'identity-secret': SECRET,
      'payments-secret': PAYMENTS_SECRET,
      'payouts-url': this.provider.url,
      'payouts-retry-ms': 1,
      'log-level': 'debug',
      ...settings,
    });
    this.finance = await addStaff(this, 'finance');
    this.approver = await addStaff(this, 'finance');
    return this;
  }

  /** A player who may stake, and has `funds` from a deposit of long ago. */
  async player({ funds = 0, verified = true } = {}) {
    const player = await this.issuer.player(this.node);
    await postOk(player, '/v1/me/terms', { version: '1' });
    if (verified) {
      await verify(player);
    }
    if (funds > 0) {
      player.funding = await this.deposit(player, funds);
      await this.ageDeposits(player, '1 year');
    }
    return player;
  }

  ageDeposits({ id }, interval) {
    return this.database.run(`update deposits set received_at = received_at - interval '${interval}'
                              where player_id = ${rowId(id)}`);
  }

  send(event, options) {
    return send(this.node, event, options);
  }

  deliver(event) {
    return deliver(this.node, event);
  }

  /** Sends the events all at once, spread over the nodes. */
  sendAtOnce(events) {
    return Promise.all(events.map((event, i) => send(this.nodes[i % this.nodes.length], event)));
  }

  /** Delivers a new deposit, and returns its event. */
  async deposit(player, amount, status = 'credited') {
    const event = deposit(player, amount);
    assert.equal(await this.deliver(event), status);
    return event;
  }

  /** A deposit as finance sees it, or undefined if none of it is in suspense. */
  async inSuspense({ data }) {
    const items = (await this.finance.pages('/v1/staff/suspense', 100)).flat();
    return items.find(({ reference }) => reference === data.reference);
  }

  async refund(event) {
    const { id } = await this.inSuspense(event);
    return postOk(this.finance, `/v1/staff/deposits/${id}/refund`, { reason: 'Not ours to keep' });
  }

  /** A withdrawal or a refund as finance sees it. */
  async order({ id }) {
    const items = (await this.finance.pages('/v1/staff/withdrawals', 100)).flat();
    return items.find((item) => item.id === id);
  }

  sent(order) {
    return until(`${order.id} to be sent`, async () => (await this.order(order)).status === 'sent');
  }

  decideWithdrawal({ id }, approved) {
    const body = { approved, reason: 'Looked into' };
    return this.finance.post(`/v1/staff/withdrawals/${id}/decision`, body);
  }

  propose(terms, member = this.finance) {
    return member.post('/v1/staff/proposals', { reason: 'Ticket 7', ...terms });
  }

  decide({ id }, approved = true, member = this.approver) {
    return member.post(`/v1/staff/proposals/${id}/decision`, { approved, reason: 'Agreed' });
  }

  /** Proposes and approves. */
  async postByHand(terms) {
    return bodyOf(await this.decide(bodyOf(await this.propose(terms))));
  }

  /** What each kind of account gained while `act` ran. Those that gained nothing are left out. */
  async moved(act) {
    const last = await this.database.value('select coalesce(max(id), 0) from transactions');
    await act();
    const gains = await this.database.value(`select json_object_agg(kind, sum) from (
        select kind, sum(change) from entries where transaction_id > ${last}
        group by kind having sum(change) <> 0) gains`);
    return gains ?? {};
  }

  /** Holds up whatever needs this player's account. */
  lock({ id }) {
    return this.database.hold(`select from players where id = ${rowId(id)} for no key update`);
  }

  async close() {
    await super.close().finally(() => Promise.all([this.issuer.stop(), this.provider.stop()]));
    assert.doesNotMatch(this.cluster.log, /deadlock detected/);
    const secrets = [PAYMENTS_SECRET.slice('whsec_'.length), this.provider.key, this.finance.token];
    for (const { child } of this.nodes) {
      secrets.forEach((secret) => assert(!(child.stdout + child.stderr).includes(secret)));
    }
  }
}
