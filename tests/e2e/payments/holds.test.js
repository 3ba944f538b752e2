/** @file Holds that appear after a withdrawal was asked for. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { lose, postOk } from '../accounts/helpers.js';
import { deliver, revoked, verify } from '../accounts/provider.js';
import { addStaff } from '../accounts/staff.js';
import { rowId } from '../support/database.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { until } from '../support/wait.js';
import { chargeback, failed, paid, refunded, reversal } from './events.js';
import { balance, RealMoneySandbox, times, withdraw } from './real-money-sandbox.js';

const LARGE = 5000;

describe('a hold that appears later', () => {
  const sandbox = RealMoneySandbox.forSuite({ 'large-withdrawal': LARGE });
  let support;
  before(async () => (support = await addStaff(sandbox, 'support')));

  const suspend = ({ id }, suspended = true) =>
    postOk(support, `/v1/staff/players/${id}/suspension`, { suspended, reason: 'Looked into' });
  const approve = ({ id }, holds) =>
    sandbox.finance.post(`/v1/staff/withdrawals/${id}/decision`, {
      approved: true,
      reason: 'Fine',
      holds,
    });
  const heldAgain = (order) =>
    until(`${order.id} to be held`, async () => {
      const found = await sandbox.order(order);
      return found.status === 'held' && found;
    });

  /** Has each player withdraw, and runs `act` before any node can send the orders. */
  async function withdrawBefore(players, amount, act) {
    await sandbox.node.restart({ 'payouts-url': null });
    const orders = await Promise.all(players.map((player) => withdraw(player, amount)));
    orders.forEach(({ status }) => assert.equal(status, 'approved'));
    await act();
    await sandbox.node.restart({ 'payouts-url': sandbox.provider.url });
    return orders;
  }

  it('stops an approved order that has not been sent, which can then be rejected', async () => {
    const causes = [
      [['suspended', 'debt'], (player) => sandbox.deliver(chargeback(player.funding))],
      [['debt'], (player) => sandbox.deliver(refunded(player.funding))],
      [['suspended'], suspend],
      [['unverified'], (player) => deliver(sandbox.node, revoked(player))],
      [['underage'], (player) => verify(player, { birth_date: '2020-01-01' })],
      [['region_blocked'], (player) => verify(player, { region: 'FR' })],
      [
        ['flagged'],
        async (player) => {
          const other = await sandbox.player({ funds: 1000 });
          for (let game = 0; game < 3; game++) {
            await lose(other, player, 100);
          }
          await until('a flag', () => sandbox.database.value(`is_flagged(${rowId(player.id)})`));
        },
      ],
    ];
    const players = await sandbox.players(causes.length + 1, { funds: 1000 });
    const orders = await withdrawBefore(players, 600, async () => {
      for (const [index, [, cause]] of causes.entries()) {
        await cause(players[index]);
      }
    });
    await sandbox.sent(orders.pop());
    for (const [index, order] of orders.entries()) {
      const { holds, tried, delivery } = await heldAgain(order);
      assert.deepEqual([holds, tried, delivery], [causes[index][0], false, null]);
      assert.deepEqual(sandbox.provider.of(order), []);
    }
    bodyOf(await sandbox.decideWithdrawal(orders[0], false));
    assert.deepEqual(await balance(players[0]), [0, 0]);
    bodyOf(await approve(orders[2]));
    await sandbox.sent(orders[2]);
  });

  it('stops the retries of an order, which stays reserved until its outcome is known', async () => {
    const players = await sandbox.players(3, { funds: 1000 });
    sandbox.provider.answer = () => 503;
    const orders = await Promise.all(players.map((player) => withdraw(player, 600)));
    await Promise.all(orders.map((order) => sandbox.provider.received(order)));
    await Promise.all(players.map((player) => suspend(player)));
    for (const order of orders) {
      assert.equal((await heldAgain(order)).tried, true);
      problemOf(await sandbox.decideWithdrawal(order, false), 409, 'already_sent');
    }
    sandbox.provider.answer = () => 200;
    assert.equal(await sandbox.deliver(paid(orders[0])), 'paid');
    await sandbox.postByHand({
      kind: 'withdrawal_outcome',
      withdrawal_id: orders[1].id,
      outcome: 'failed',
    });
    bodyOf(await approve(orders[2]));
    await sandbox.sent(orders[2]);
    assert.equal(await sandbox.deliver(failed(orders[2])), 'failed');
    assert.deepEqual(await Promise.all(players.map(balance)), [
      [400, 0],
      [1000, 0],
      [1000, 0],
    ]);
  });

  it('stops the refund of a deposit that the provider has meanwhile taken back', async () => {
    const inSuspense = () => sandbox.deposit({ id: 'nobody' }, 1000, 'suspense');
    const deposits = await Promise.all(times(4, inSuspense));
    await sandbox.node.restart({ 'payouts-url': null });
    const orders = await Promise.all(deposits.map((money) => sandbox.refund(money)));
    const dispute = chargeback(deposits[2]);
    for (const event of [chargeback(deposits[0]), refunded(deposits[1], 300), dispute]) {
      await sandbox.deliver(event);
    }
    await sandbox.node.restart({ 'payouts-url': sandbox.provider.url });
    await sandbox.sent(orders.pop());
    for (const order of orders) {
      assert.deepEqual(sandbox.provider.of(order), []);
      assert.deepEqual((await heldAgain(order)).holds, ['taken_back']);
    }

    const reject = (order) =>
      sandbox.moved(async () => bodyOf(await sandbox.decideWithdrawal(order, false)));
    assert.deepEqual(await reject(orders[0]), { withdrawals: -1000, house: 1000 });
    assert.deepEqual(await reject(orders[1]), { withdrawals: -1000, house: 300, suspense: 700 });
    await sandbox.deliver(reversal(dispute));
    bodyOf(await approve(orders[2], []));
    await sandbox.sent(orders[2]);
  });

  it('shows to finance, and must have been seen before an approval', async () => {
    const player = await sandbox.player({ funds: 4 * LARGE });
    const [first, second] = [await withdraw(player, LARGE), await withdraw(player, LARGE)];
    await suspend(player);
    assert.deepEqual((await sandbox.order(first)).holds, ['large', 'suspended']);
    problemOf(await approve(first, ['large']), 409, 'holds_changed');
    problemOf(await approve(first, 'large'), 400, 'bad_field');
    bodyOf(await approve(first, ['large', 'suspended']));
    await sandbox.sent(first);

    problemOf(await approve(second), 409, 'holds_changed');
    await suspend(player, false);
    assert.deepEqual(bodyOf(await approve(second)).holds, ['large']);
    await sandbox.sent(second);
  });

  it("is large by what all of a person's accounts have withdrawn", async () => {
    const accounts = await sandbox.players(2, { funds: LARGE });
    await Promise.all(accounts.map((one) => verify(one, { person_id: accounts[0].id })));
    const orders = await Promise.all(accounts.map((one) => withdraw(one, LARGE - 1)));
    assert.deepEqual(orders.map(({ status }) => status).sort(), ['approved', 'held']);
  });
});
