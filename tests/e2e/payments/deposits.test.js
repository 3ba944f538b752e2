/** @file Deposits by webhook, suspense, and refunds from it. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { newSecret, SECRET, signed } from '../accounts/provider.js';
import { act } from '../accounts/standing.js';
import {
  amended,
  AMOUNT_MAX,
  BALANCE_MAX,
  chargeback,
  deliver,
  deposit,
  failed,
  paid,
  PAYMENTS_SECRET,
  post,
  reversal,
  send,
} from './events.js';
import {
  balance,
  repeatWithKey,
  statement,
  times,
  Venue,
  verdicts,
  withdraw,
} from './venue.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';

const NOBODY = { id: 'p_999999' };

describe('money in', () => {
  const venue = Venue.forSuite();
  before(() => venue.addNode());

  it('credits a reference once, however often and wherever it comes', async () => {
    const player = await venue.player();
    const event = deposit(player, 2500);
    const moved = await venue.moved(async () => {
      const replies = await venue.sendAtOnce(times(20, () => event));
      assert.deepEqual(verdicts(replies), Array(20).fill('credited'));
    });
    assert.deepEqual(moved, { cash: -2500, wallet: 2500 });
    await venue.assertUnchangedBy(async () => assert.equal(await venue.deliver(event), 'credited'));
    assert.deepEqual(await statement(player), [['deposit', 2500]]);
  });

  it('loses none of many deposits that come at once', async () => {
    const player = await venue.player();
    await venue.sendAtOnce(times(40, (i) => deposit(player, i + 1)));
    assert.deepEqual(await balance(player), [820, 0]);
  });

  it('calls the same reference with another amount or player a conflict', async () => {
    const [player, other] = await venue.players(2);
    const event = await venue.deposit(player, 2500);
    await venue.assertUnchangedBy(async () => {
      for (const change of [{ amount: 2501 }, { player_id: other.id }]) {
        problemOf(await venue.send(amended(event, change)), 409, 'conflict');
      }
    });
  });

  it('takes one of two amounts that race under one reference', async () => {
    const player = await venue.player();
    const small = deposit(player, 100);
    const replies = await venue.sendAtOnce([small, amended(small, { amount: 200 })]);
    assert.deepEqual(verdicts(replies), ['conflict', 'credited']);
    assert.deepEqual(await balance(player), [replies[0].status === 200 ? 100 : 200, 0]);
  });

  it('refuses a delivery that is unsigned, signed by another, altered or stale', async () => {
    const event = deposit(await venue.player(), 2500);
    const good = signed(event, { secret: PAYMENTS_SECRET });
    await venue.assertUnchangedBy(async () => {
      const replies = await Promise.all([
        post(venue.node, { body: good.body }),
        post(venue.node, { ...good, body: good.body.replace('"amount":2500', '"amount":9500') }),
        venue.send(event, { secret: newSecret() }),
        venue.send(event, { secret: SECRET }),
        venue.send(event, { sentAt: new Date(Date.now() - 600_000) }),
        venue.send(event, { sentAt: new Date(Date.now() + 600_000) }),
      ]);
      replies.forEach((reply) => problemOf(reply, 401, 'bad_signature'));
    });
    bodyOf(await post(venue.node, good));
  });

  it('refuses a wrong currency, amount or reference in any event', async () => {
    const money = deposit(await venue.player(), 2500);
    const events = [money, chargeback(money), reversal(chargeback(money))];
    await venue.assertUnchangedBy(async () => {
      for (const event of [...events, paid({ id: 'w_1', amount: 5 })]) {
        const refused = async (change, ...problem) =>
          problemOf(await venue.send(amended(event, change)), ...problem);
        await refused({ currency: 'EUR' }, 422, 'wrong_currency');
        await refused({ currency: null }, 400, 'bad_field');
        for (const amount of [0, -1, 25.5, '2500', null, AMOUNT_MAX + 1, 1e19]) {
          await refused({ amount }, 400, 'bad_amount');
        }
        for (const reference of ['', 'two\nlines', 'x'.repeat(256), 7]) {
          await refused({ reference }, 400, 'bad_field');
        }
        problemOf(await venue.send({ type: event.type, data: [] }), 400, 'bad_field');
      }
      problemOf(await venue.send({ data: money.data }), 400, 'bad_field');
      assert.equal(await venue.deliver({ ...money, type: 'deposit.pending' }), 'ignored');
    });
  });

  it('keeps a reference as text, and takes the currency in any letter case', async () => {
    const reference = `'"; drop table deposits; -- \\ é`.padEnd(254, 'x');
    const event = amended(deposit(NOBODY, 5), { reference, currency: 'usd' });
    assert.equal(await venue.deliver(event), 'suspense');
    assert.equal((await venue.inSuspense(event)).in_suspense, 5);
  });

  const CAUSES = [
    ['unknown_player', (player) => Object.assign(player, NOBODY)],
    ['unknown_player', (player) => Object.assign(player, { id: 'customer 12' })],
    ['account_closed', (player) => act(player, '/v1/me/close')],
    ['self_excluded', (player) => act(player, '/v1/me/self-exclusion', { months: 6 })],
    ['cooling_off', (player) => act(player, '/v1/me/cool-off', { days: 1 })],
    ['over_budget', (player) => act(player, '/v1/me/budgets', { deposit_day: 999 })],
    ['over_budget', (player) => act(player, '/v1/me/budgets', { deposit_week: 999 })],
    ['over_budget', (player) => act(player, '/v1/me/budgets', { deposit_month: 0 })],
    ['balance_limit', (player) => venue.deposit(player, BALANCE_MAX - 999)],
  ];
  for (const [cause, arrange] of CAUSES) {
    it(`puts a deposit in suspense for ${cause}`, async () => {
      const player = await venue.player();
      await arrange(player);
      const event = deposit(player, 1000);
      const moved = await venue.moved(async () => {
        assert.deepEqual(verdicts(await venue.sendAtOnce([event, event])), [
          'suspense',
          'suspense',
        ]);
      });
      assert.deepEqual(moved, { cash: -1000, suspense: 1000 });
      const item = await venue.inSuspense(event);
      assert.deepEqual([item.cause, item.player_id, item.in_suspense], [cause, player.id, 1000]);
    });
  }

  it('keeps room for money that may come back, and for a debt', async () => {
    const player = await venue.player();
    await venue.deposit(player, AMOUNT_MAX, 'suspense');
    const all = await venue.deposit(player, BALANCE_MAX);
    const away = await withdraw(player, BALANCE_MAX);
    await venue.deposit(player, BALANCE_MAX, 'suspense');
    bodyOf(await venue.decideWithdrawal(away, false));
    assert.deepEqual(await balance(player), [BALANCE_MAX, 0]);

    const gone = await withdraw(player, BALANCE_MAX);
    bodyOf(await venue.decideWithdrawal(gone, true));
    await venue.deliver(paid(gone));
    await venue.deposit(player, BALANCE_MAX, 'suspense');
    const taken = chargeback(all, AMOUNT_MAX);
    await venue.deliver(taken);
    assert.deepEqual(await balance(player), [0, BALANCE_MAX]);
    await venue.deliver(reversal(taken));
    assert.deepEqual(await balance(player), [0, 0]);
  });

  it('holds deposits that race to a budget, which then rolls on', async () => {
    const player = await venue.player();
    await act(player, '/v1/me/budgets', { deposit_day: 1000 });
    const lock = await venue.lock(player);
    const replies = venue.sendAtOnce(times(12, () => deposit(player, 300)));
    await venue.database.blocked('receive_deposit', 4);
    await lock.release();
    assert.equal(verdicts(await replies).lastIndexOf('credited'), 2);

    await venue.deposit(player, 101, 'suspense');
    await venue.deposit(player, 100);
    assert.equal((await player.read('/v1/me/budgets')).deposit_day.used, 1000);
    await venue.ageDeposits(player, '24 hours');
    await venue.deposit(player, 1000);
    assert.deepEqual(await balance(player), [2000, 0]);
  });

  it('refunds from suspense once, and again only if that fails', async () => {
    const event = await venue.deposit(NOBODY, 700, 'suspense');
    const target = `/v1/staff/deposits/${(await venue.inSuspense(event)).id}/refund`;
    problemOf(await venue.finance.post(target, {}), 400, 'bad_field');
    const first = await repeatWithKey(venue.finance, target, { reason: 'Nobody by that id' });
    problemOf(await venue.approver.post(target, { reason: 'Again' }), 409, 'already_decided');
    assert.equal(await venue.inSuspense(event), undefined);

    const { order } = await venue.provider.received(first);
    assert.equal(order.type, 'refund.requested');
    assert.deepEqual(order.data, {
      id: first.id,
      amount: 700,
      currency: 'USD',
      sandbox: false,
      deposit_reference: event.data.reference,
    });
    const moved = await venue.moved(async () => {
      assert.equal(await venue.deliver(failed(first)), 'failed');
      assert.equal(await venue.deliver(paid(await venue.refund(event))), 'paid');
    });
    assert.deepEqual(moved, { withdrawals: -700, cash: 700 });
    assert.equal(await venue.deliver(event), 'suspense');
    assert.equal(await venue.inSuspense(event), undefined);
  });

  it('refunds no deposit that was credited, and none that it does not know', async () => {
    await venue.deposit(await venue.player(), 700);
    const id = await venue.database.value('select max(id) from deposits');
    const refund = (n) => venue.finance.post(`/v1/staff/deposits/i_${n}/refund`, { reason: 'Try' });
    problemOf(await refund(id), 409, 'already_decided');
    problemOf(await refund(id + 1), 404, 'unknown_deposit');
  });

  it('books each event once through a kill -9, repeated and out of order', async () => {
    const [doomed, survivor] = venue.nodes;
    const [stuck, free] = await venue.players(2);
    const eventsOf = (player) => {
      const deposits = times(10, () => deposit(player, 1000));
      const [kept, undone] = [chargeback(deposits[0], 400), chargeback(deposits[1])];
      return [reversal(undone), kept, ...deposits, undone];
    };
    const [early, late] = [eventsOf(free), eventsOf(stuck)];
    await Promise.all(early.slice(0, 7).map((event) => deliver(doomed, event)));

    // What waits for the lock goes on after the kill, with nobody to hear the answer.
    const lock = await venue.lock(stuck);
    const cutOff = Promise.allSettled(late.map((event) => send(doomed, event)));
    await venue.database.blocked('receive_', 2);
    await doomed.kill();
    assert((await cutOff).some(({ status }) => status === 'rejected'));
    const again = Promise.all(late.map((event) => deliver(survivor, event)));
    await lock.release();
    await Promise.all([again, doomed.start()]);
    assert.deepEqual(await balance(free), [4600, 0]);

    const all = [...early, ...late].reverse();
    (await venue.sendAtOnce([...all, ...all])).forEach((reply) => bodyOf(reply));
    assert.deepEqual(await balance(free), [9600, 0]);
    assert.deepEqual(await balance(stuck), [9600, 0]);
  });
});

it('has no payments webhook without its secret', async (t) => {
  const { node } = await Sandbox.start(t);
  problemOf(await send(node, deposit(NOBODY, 5)), 404, 'not_found');
});
