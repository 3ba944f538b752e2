/** @file The outbox: how orders reach the provider through errors, silence and crashes. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { postOk } from '../accounts/helpers.js';
import { failed, paid, refunded } from './events.js';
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

  it('names the deposits of which something is left, newest first', async (t) => {
    const { sandbox, provider, player } = await start(t);
    const [gone, halved] = [await sandbox.deposit(player, 200), await sandbox.deposit(player, 200)];
    await sandbox.deliver(refunded(gone));
    await sandbox.deliver(refunded(halved, 100));
    await postOk(player, '/v1/me/cool-off', { days: 1 });
    const stray = await sandbox.deposit(player, 300, 'suspense');

    const { order } = await provider.received(await withdraw(player, 700));
    assert.deepEqual(
      order.data.deposit_references,
      [halved, player.funding].map(({ data }) => data.reference),
    );
    const refund = await provider.received(await sandbox.refund(stray));
    assert.equal(refund.order.data.deposit_reference, stray.data.reference);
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

  /** Has every order refused once more, and gives the seconds from each refusal to the next try. */
  async function nextWaits({ database }, orders) {
    const since = await database.value('select now()');
    await database.run('update outbox set due_at = now(), last_error = null');
    const refused = 'select count(last_error) from outbox';
    await until('the refusals', async () => (await database.value(refused)) === orders.length);
    const rows = await database.rows(`
      select extract(epoch from due_at - now()) as least,
             extract(epoch from due_at - '${since}') as most from outbox order by withdrawal_id`);
    return rows.map(({ least, most }) => ({
      least,
      assertWithin: (low, high) => assert(low <= most && least <= high, `${least} to ${most} s`),
    }));
  }

  it('waits about twice as long after each refusal, up to an hour, and not in step', async (t) => {
    const { sandbox, provider, player } = await start(t, { 'payouts-retry-ms': 500_000 });
    provider.answer = () => 422;
    const orders = await Promise.all(times(20, () => withdraw(player, 1)));
    await Promise.all(orders.map((order) => troubleWith(sandbox, order, /422/)));
    for (const waitS of [1000, 2000, 3600, 3600]) {
      const waits = await nextWaits(sandbox, orders);
      waits.forEach(({ assertWithin }) => assertWithin(0.75 * waitS, waitS));
      const seconds = waits.map(({ least }) => least);
      assert(Math.max(...seconds) - Math.min(...seconds) > waitS / 20, String(seconds));
    }
    assert.equal((await sandbox.order(orders[0])).delivery.attempts, 5);
  });

  it('waits as long as Retry-After asks, within bounds', async (t) => {
    const { sandbox, provider, player } = await start(t, { 'payouts-retry-ms': 100_000 });
    const inS = (seconds) => new Date(Date.now() + seconds * 1000).toUTCString();
    const USUAL = [150, 200];
    const cases = [
      [429, () => '1000', 1000, 1100],
      [503, () => inS(2000), 1998, 2200],
      [503, () => '99999999999999', 3600, 3960],
      [503, () => inS(10 ** 9), 3600, 3960],
      ...['0', '1', '-5', 'soon', '', inS(-1000)].map((text) => [503, () => text, ...USUAL]),
    ];
    provider.answer = () => 500;
    const orders = [];
    for (let amount = 1; amount <= cases.length; amount++) {
      orders.push(await withdraw(player, amount));
    }
    await Promise.all(orders.map((order) => troubleWith(sandbox, order, /500/)));
    provider.answer = ({ order, response }) => {
      const [status, value] = cases[order.data.amount - 1];
      response.setHeader('retry-after', value());
      return status;
    };
    const waits = await nextWaits(sandbox, orders);
    cases.forEach(([, , low, high], index) => waits[index].assertWithin(low, high));
  });

  it('is taken by a 2xx whatever follows it, and by nothing else', async (t) => {
    const settings = { 'payouts-retry-ms': 1_000_000, 'payouts-timeout-ms': 300_000 };
    const { sandbox, provider, player } = await start(t, settings);
    const raw = (text) => (response) => response.socket.end(`HTTP/1.1 ${text}`);
    function endless(response) {
      const more = () => response.write(Buffer.alloc(65_536));
      response.on('drain', more);
      more();
    }
    async function answeredBy(answer) {
      provider.answer = ({ response }) => void answer(response);
      return withdraw(player, 1);
    }
    for (const answer of [
      (response) => response.end(Buffer.alloc(4 << 20)),
      endless,
      (response) => response.writeHead(202).flushHeaders(),
      (response) => response.writeHead(299, { 'content-encoding': 'gzip' }).end('plain'),
      raw('200 OK\r\nContent-Length: 100\r\n\r\ncut sh'),
      raw('200 OK\r\nContent-Length: -1\r\n\r\n'),
      raw('200 OK\r\nTransfer-Encoding: chunked\r\n\r\nnot a chunk\r\n'),
      raw(`200 OK\r\n${`Padding: ${'x'.repeat(1000)}\r\n`.repeat(100)}\r\n`),
      raw('103 Early Hints\r\n\r\nHTTP/1.1 204 No Content\r\n\r\n'),
    ]) {
      await sandbox.sent(await answeredBy(answer));
    }
    const redirect = (status) => (response) =>
      response.writeHead(status, { location: provider.url }).end();
    for (const [answer, error] of [
      ...[301, 303, 307, 308].map((status) => [redirect(status), RegExp(`answered ${status}`)]),
      [(response) => endless(response.writeHead(500)), /answered 500/],
      [raw('103 Early Hints\r\n\r\n'), /./],
      [(response) => response.socket.end(), /./],
    ]) {
      const order = await answeredBy(answer);
      await troubleWith(sandbox, order, error);
      assert.equal(provider.of(order).length, 1);
    }
  });

  it('has 30 s for its reply, and a claim that outlasts them and any late report', async (t) => {
    const { sandbox, provider, player } = await start(t);
    const { database } = sandbox;
    provider.answer = () => undefined;
    const order = await withdraw(player, 700);
    const first = await provider.received(order);
    const claimS = `select extract(epoch from due_at - requested_at)
                    from outbox join withdrawals on id = withdrawal_id`;
    assert((await database.value(claimS)) >= 35);

    await database.run('update outbox set due_at = now()');
    await provider.received(order, 2);
    provider.answer = () => 200;
    first.response.writeHead(500).end();
    await until('the failure', () => sandbox.node.log.some(({ error }) => /500/.test(error)));
    await sandbox.sent(await withdraw(player, 1));
    assert.equal(provider.of(order).length, 2);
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
