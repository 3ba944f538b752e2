/** @file The outbox: how orders reach the provider through errors, silence and crashes. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { failed, paid } from './events.js';
import { balance, times, RealMoneySandbox, withdraw } from './real-money-sandbox.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { until } from '../support/wait.js';

const assertSame = (deliveries) =>
  assert.equal(new Set(deliveries.map(({ id, body }) => id + body)).size, 1);

describe('an order', { concurrency: true }, () => {
  /** A sandbox of its own, and a player with old money. */
  async function start(t, settings) {
    const sandbox = await RealMoneySandbox.start(t, settings);
    return { sandbox, provider: sandbox.provider, player: await sandbox.player({ funds: 10_000 }) };
  }

  const troubleWith = (sandbox, order, pattern) =>
    until(`the error ${pattern}`, async () => {
      const { delivery } = await sandbox.order(order);
      return pattern.test(delivery.last_error ?? '') && delivery;
    });

  it('is sent again, the same, through an outage, errors and silence', async (t) => {
    const { sandbox, provider, player } = await start(t, { 'payouts-timeout-ms': 1500 });
    await provider.stop();
    const order = await withdraw(player, 700);
    await troubleWith(sandbox, order, /./);
    const faults = [
      [500, /answered 500/],
      [302, /answered 302/],
      [undefined, /timeout/i],
    ];
    const logged = (error) => sandbox.node.log.some((line) => error.test(line.error));
    provider.answer = () => (faults.find(([, error]) => !logged(error)) ?? [204])[0];
    await provider.start();

    await sandbox.sent(order);
    assert(provider.of(order).length >= 3);
    assertSame(provider.deliveries);
    assert.equal((await sandbox.order(order)).delivery, null);
    assert(faults.every(([, error]) => logged(error)));
    assert.deepEqual(await balance(player), [9300, 0]);
  });

  it('waits twice as long after each refusal, up to an hour', async (t) => {
    const { sandbox, provider, player } = await start(t, { 'payouts-retry-ms': 1_000_000 });
    provider.answer = () => 422;
    const order = await withdraw(player, 700);
    for (const [index, waitS] of [1000, 2000, 3600].entries()) {
      const { attempts, next_at } = await troubleWith(sandbox, order, /422/);
      assert.equal(attempts, index + 1);
      assert.equal(Math.ceil((Date.parse(next_at) - Date.now()) / 100_000), waitS / 100);
      await sandbox.database.run('update outbox set due_at = now(), last_error = null');
    }
  });

  it('survives a kill -9 before it is sent, and another before its reply', async (t) => {
    const { sandbox, provider, player } = await start(t, { 'payouts-url': null });
    const order = await withdraw(player, 700);
    await sandbox.node.kill();
    provider.answer = () => undefined;
    await sandbox.node.start({ 'payouts-url': provider.url, 'payouts-timeout-ms': 2000 });
    await provider.received(order);
    await sandbox.node.kill();
    provider.answer = () => 200;
    await sandbox.node.start();
    await sandbox.sent(order);
    assert(provider.of(order).length >= 2);
    assertSame(provider.deliveries);
    await sandbox.deliver(paid(order));
    assert.deepEqual(await balance(player), [9300, 0]);
  });

  it('on two nodes', async (t) => {
    const { sandbox, provider, player } = await start(t, { 'payouts-timeout-ms': 300_000 });
    await sandbox.addNode();
    const outboxEmpty = () =>
      until('an empty outbox', () => sandbox.database.value('select count(*) = 0 from outbox'));

    await t.test('is sent once, among many', async () => {
      const orders = await Promise.all(times(100, () => withdraw(player, 1)));
      await outboxEmpty();
      const ids = (items) => items.map(({ id }) => id).sort();
      assert.deepEqual(ids(provider.deliveries), ids(orders));
    });

    await t.test('is not sent again while its reply may still come', async () => {
      provider.answer = () => undefined;
      const slow = await withdraw(player, 1);
      const { response } = await provider.received(slow);
      provider.answer = () => 200;
      await sandbox.sent(await withdraw(player, 1));
      assert.equal(provider.of(slow).length, 1);
      response.end();
      await outboxEmpty();
    });

    await t.test("keeps an outcome that comes before the delivery's reply", async () => {
      provider.answer = () => undefined;
      const [gone, back] = await Promise.all(times(2, () => withdraw(player, 100)));
      const [first, second] = await Promise.all([gone, back].map((one) => provider.received(one)));
      await Promise.all([sandbox.deliver(paid(gone)), sandbox.deliver(failed(back))]);
      first.response.end();
      second.response.writeHead(500).end();
      provider.answer = () => 200;
      await sandbox.sent(await withdraw(player, 1));
      await outboxEmpty();
      assert.equal((await sandbox.order(gone)).status, 'paid');
      assert.equal((await sandbox.order(back)).status, 'failed');
    });

    await t.test('stays reserved without an outcome, until two people settle it', async () => {
      const [gone, back, late] = await Promise.all(times(3, () => withdraw(player, 100)));
      await outboxEmpty();
      const terms = ({ id }, outcome) => ({
        kind: 'withdrawal_outcome',
        withdrawal_id: id,
        outcome,
      });
      const proposal = bodyOf(await sandbox.propose(terms(back, 'failed')));
      problemOf(await sandbox.decide(proposal, true, sandbox.finance), 403, 'own_proposal');
      assert.deepEqual([proposal.amount, (await sandbox.order(back)).status], [100, 'sent']);
      const moved = await sandbox.moved(async () => {
        bodyOf(await sandbox.decide(proposal));
        await sandbox.postByHand({ ...terms(gone, 'paid'), reference: `out_${gone.id}` });
        assert.equal(await sandbox.deliver(paid(gone)), 'paid');
        problemOf(await sandbox.send(paid(back)), 409, 'conflict');
      });
      assert.deepEqual(moved, { withdrawals: -200, wallet: 100, cash: 100 });

      const overtaken = bodyOf(await sandbox.propose(terms(late, 'failed')));
      await sandbox.deliver(paid(late));
      problemOf(await sandbox.decide(overtaken), 409, 'already_decided');
      problemOf(
        await sandbox.propose(terms({ id: 'w_999999' }, 'paid')),
        404,
        'unknown_withdrawal',
      );
    });

    await t.test('does not keep a node from stopping', async () => {
      provider.answer = () => undefined;
      const orders = await Promise.all(times(64, () => withdraw(player, 1)));
      await Promise.all(orders.map((order) => provider.received(order)));
      await Promise.all(sandbox.nodes.map((node) => node.stop()));
      assert.equal(await sandbox.database.value('select count(*) from outbox'), 64);
    });
  });
});
