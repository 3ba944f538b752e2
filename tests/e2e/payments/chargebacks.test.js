/** @file Chargebacks and their reversals, in any order. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk, lose, reasonsOf } from '../accounts/helpers.js';
import { amended, chargeback, deposit, failed, paid, reversal } from './events.js';
import { balance, statement, times, RealMoneySandbox, withdraw } from './real-money-sandbox.js';
import { Match } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';

const NOBODY = { id: 'p_999999' };

/** Whole numbers below a bound, the same for one seed. */
function rng(seed) {
  let state = seed * 7919;
  return (bound) => (state = (state * 48271) % 2147483647) % bound;
}

function shuffled(items, roll) {
  const left = [...items];
  return times(items.length, () => left.splice(roll(left.length), 1)[0]);
}

describe('a chargeback', () => {
  const sandbox = RealMoneySandbox.forSuite();
  let support;
  before(
    async () => ([support] = await Promise.all([addStaff(sandbox, 'support'), sandbox.addNode()])),
  );

  const moved = (...events) =>
    sandbox.moved(async () => {
      for (const event of events) {
        await sandbox.deliver(event);
      }
    });
  const reinstate = ({ id }) =>
    postOk(support, `/v1/staff/players/${id}/suspension`, {
      suspended: false,
      reason: 'Explained',
    });

  it('takes a part of its deposit once, and suspends staking until it is reversed', async () => {
    const player = await sandbox.player({ funds: 2000 });
    const event = chargeback(player.funding, 600);
    assert.deepEqual(await moved(event, event), { wallet: -600, cash: 600 });
    assert.deepEqual(await reasonsOf(player), ['suspended']);

    const undone = reversal(event);
    assert.deepEqual(await moved(undone, undone, event), { wallet: 600, cash: -600 });
    assert.deepEqual(await reasonsOf(player), []);
    assert.deepEqual(await statement(player), [
      ['deposit', 2000],
      ['chargeback', -600],
      ['chargeback_reversal', 600],
    ]);
  });

  it('waits for its deposit, which the player then never gets to use', async () => {
    const player = await sandbox.player();
    const money = deposit(player, 2000);
    const event = chargeback(money);
    assert.equal(await sandbox.deliver(event), 'waiting');
    assert.deepEqual(await moved(money), {});
    assert.equal(await sandbox.deliver(event), 'booked');
    assert.deepEqual(await reasonsOf(player), ['insufficient_funds', 'suspended']);
  });

  it('has no effect after its own reversal', async () => {
    const player = await sandbox.player({ funds: 2000 });
    const event = chargeback(player.funding);
    assert.deepEqual(await moved(reversal(event)), {});
    assert.deepEqual(await moved(event), {});
    assert.deepEqual(await reasonsOf(player), []);
  });

  it('conflicts with another amount or deposit under its reference', async () => {
    const player = await sandbox.player({ funds: 2000 });
    const event = chargeback(player.funding, 600);
    await sandbox.deliver(event);
    await sandbox.assertUnchangedBy(async () => {
      for (const change of [{ amount: 601 }, { deposit_reference: 'another' }]) {
        problemOf(await sandbox.send(amended(event, change)), 409, 'conflict');
        problemOf(await sandbox.send(amended(reversal(event), change)), 409, 'conflict');
      }
    });
  });

  it('books as owed what was lost at play, and leaves the winner alone', async () => {
    const [loser, winner] = await sandbox.players(2, { funds: 800 });
    await lose(loser, winner, 500);
    const event = chargeback(loser.funding);
    assert.deepEqual(await moved(event), { wallet: -300, owed: -500, cash: 800 });
    assert.deepEqual(await balance(loser), [0, 500]);
    assert.deepEqual(await balance(winner), [1220, 0]);
    assert.deepEqual(await reasonsOf(winner), []);
    await lose(loser, winner, 0);
    problemOf(await loser.post('/v1/me/close'), 409, 'balance_not_empty');

    await sandbox.deposit(loser, 200);
    assert.deepEqual(await balance(loser), [0, 300]);
    await sandbox.deposit(loser, 900);
    assert.deepEqual(await balance(loser), [600, 0]);
    assert.deepEqual(await reasonsOf(loser), ['suspended']);
    await reinstate(loser);
    await sandbox.deliver(event);
    assert.deepEqual(await reasonsOf(loser), []);
  });

  it('lets a live match finish, and keeps what is owed from being withdrawn', async () => {
    const [player, other] = await sandbox.players(2, { funds: 500 });
    const match = await Match.start([player, other], { stake: 500 });
    await sandbox.deliver(chargeback(player.funding));
    await match.resign(match.seats.indexOf(other));
    assert.deepEqual(await balance(player), [920, 500]);
    problemOf(await player.post('/v1/withdrawals', { amount: 421 }), 409, 'insufficient_funds');
    const order = await sandbox.order(await withdraw(player, 420));
    assert.deepEqual([order.holds, order.owed], [['suspended'], 500]);
  });

  it('is repaid from a withdrawal that comes back', async () => {
    const player = await sandbox.player();
    const money = await sandbox.deposit(player, 1000);
    const held = await withdraw(player, 1000);
    await sandbox.deliver(chargeback(money, 700));
    assert.equal(bodyOf(await sandbox.decideWithdrawal(held, false)).owed, 0);
    assert.deepEqual(await balance(player), [300, 0]);
  });

  it('costs the house what goes beyond the deposit, and repays the house first', async () => {
    const player = await sandbox.player({ funds: 1000 });
    await sandbox.deposit(player, 5000);
    const [first, second] = times(2, () => chargeback(player.funding, 700));
    assert.deepEqual(await moved(first, second), { wallet: -1000, house: -400, cash: 1400 });
    assert.deepEqual(await moved(reversal(first)), { wallet: 300, house: 400, cash: -700 });
    assert.deepEqual(await reasonsOf(player), ['suspended']);
  });

  it('takes a deposit in suspense from there, and only the rest is refunded', async () => {
    const player = await sandbox.player({ funds: 1000 });
    await postOk(player, '/v1/me/budgets', { deposit_day: 0 });
    const money = await sandbox.deposit(player, 1000, 'suspense');
    const event = chargeback(money, 400);
    assert.deepEqual(await moved(event), { suspense: -400, cash: 400 });
    assert.deepEqual(await reasonsOf(player), []);
    const refund = await sandbox.refund(money);
    assert.equal(refund.amount, 600);
    await moved(paid(refund), reversal(event));
    assert.equal((await sandbox.inSuspense(money)).in_suspense, 400);
  });

  it('leaves nothing to refund again when it crosses a refund that fails', async () => {
    const money = await sandbox.deposit(NOBODY, 1000, 'suspense');
    const refund = await sandbox.refund(money);
    assert.deepEqual(await moved(chargeback(money)), { house: -1000, cash: 1000 });
    assert.deepEqual(await moved(failed(refund)), { house: 1000, withdrawals: -1000 });
    assert.equal(await sandbox.inSuspense(money), undefined);
  });

  it('is reversed while support reinstates its player, without a deadlock', async () => {
    const player = await sandbox.player({ funds: 1000 });
    const event = chargeback(player.funding);
    await sandbox.deliver(event);
    const lock = await sandbox.lock(player);
    const reinstated = reinstate(player);
    await sandbox.database.blocked('staff_suspend');
    const reversed = sandbox.deliver(reversal(event));
    await sandbox.database.blocked('receive_chargeback');
    await Promise.all([lock.release(), reinstated, reversed]);
    assert.deepEqual(await balance(player), [1000, 0]);
  });

  /** Deposits with their chargebacks, which often come to more than the deposit. */
  const drawPlan = (roll) =>
    times(4, (index) => ({
      amount: 1 + roll(1000),
      known: index > 0,
      chargebacks: times(roll(4), () => ({ amount: 1 + roll(800), reversed: roll(3) === 0 })),
    }));

  const eventsOf = (plan, player) =>
    plan.flatMap(({ amount, known, chargebacks }) => {
      const money = deposit(known ? player : NOBODY, amount);
      return chargebacks
        .flatMap((one) => {
          const event = chargeback(money, one.amount);
          return one.reversed ? [event, reversal(event)] : [event];
        })
        .concat(money);
    });

  /** Where a plan must end for a player who begins with a debt. */
  function outcomeOf(plan, debt) {
    const gains = { cash: 0, house: 0, suspense: 0, wallet: 0, owed: 0 };
    for (const { amount, known, chargebacks } of plan) {
      const left = chargebacks.reduce((sum, one) => sum - (one.reversed ? 0 : one.amount), amount);
      gains.cash -= left;
      gains[left < 0 ? 'house' : known ? 'wallet' : 'suspense'] += left;
    }
    gains.owed = Math.min(debt, gains.wallet);
    gains.wallet -= gains.owed;
    const suspended = plan.some(
      ({ known, chargebacks }) => known && chargebacks.some(({ reversed }) => !reversed),
    );
    return [Object.fromEntries(Object.entries(gains).filter(([, gain]) => gain !== 0)), suspended];
  }

  for (const seed of [1, 2, 3, 4, 5, 6]) {
    it(`ends in the same books in every order of events, seed ${seed}`, async () => {
      const roll = rng(seed);
      const plan = drawPlan(roll);
      const debt = 1 + roll(600);
      for (const atOnce of [false, false, false, true]) {
        const player = await sandbox.player();
        const terms = { debit: 'owed', credit: 'house', player_id: player.id, amount: debt };
        await sandbox.postByHand({ kind: 'transfer', ...terms });
        const once = eventsOf(plan, player);
        const events = shuffled([...once, ...once.filter(() => roll(3) === 0)], roll);
        const gains = await (atOnce
          ? sandbox.moved(() => sandbox.sendAtOnce(events))
          : moved(...events));
        const suspended = (await reasonsOf(player)).includes('suspended');
        assert.deepEqual([gains, suspended], outcomeOf(plan, debt));
      }
    });
  }
});
