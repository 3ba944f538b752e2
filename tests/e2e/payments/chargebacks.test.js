/** @file Chargebacks, their reversals and refunds made at the provider, in any order. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { verify } from '../accounts/provider.js';
import { postOk, lose, reasonsOf } from '../accounts/helpers.js';
import {
  amended,
  chargeback,
  deposit,
  failed,
  paid,
  refunded,
  reversal,
  stamped,
} from './events.js';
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
  /** A refund that has not left yet would be held when its deposit is taken back. */
  async function sentRefund(money) {
    const refund = await sandbox.refund(money);
    await sandbox.sent(refund);
    return refund;
  }
  const liftBlock = ({ id }) =>
    postOk(support, `/v1/staff/players/${id}/lift-chargeback-block`, { reason: 'Explained' });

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
    const gains = await sandbox.moved(async () => {
      for (const change of [{ amount: 601 }, { deposit_reference: 'another' }]) {
        problemOf(await sandbox.send(amended(event, change)), 409, 'conflict');
        problemOf(await sandbox.send(amended(reversal(event), change)), 409, 'conflict');
      }
    });
    assert.deepEqual(gains, {});
    assert.deepEqual(await moved(event, reversal(event), event), { wallet: 600, cash: -600 });
  });

  it('is partly won, in parts, and blocks while any of it stands', async () => {
    const player = await sandbox.player({ funds: 4000 });
    const event = chargeback(player.funding);
    await sandbox.deliver(event);
    const part = reversal(event, 1500);
    assert.deepEqual(await moved(part, part, stamped(event, 0), reversal(event, 1500)), {
      wallet: 1500,
      cash: -1500,
    });
    const equalPart = amended(part, { reversal_reference: 'second' });
    assert.deepEqual(await moved(equalPart, equalPart), { wallet: 1500, cash: -1500 });
    assert.deepEqual(await reasonsOf(player), ['suspended']);
    problemOf(await sandbox.send(reversal(event, 1001)), 409, 'conflict');
    assert.deepEqual(await moved(reversal(event, 1000)), { wallet: 1000, cash: -1000 });
    assert.deepEqual(await reasonsOf(player), []);
  });

  it('is booked again if it is stamped later than its reversal, and only then', async () => {
    const player = await sandbox.player({ funds: 4000 });
    const event = chargeback(player.funding);
    const { type, data } = event;
    const repeats = [stamped(event, 1), stamped(event, 2), { type, data }];
    assert.deepEqual(await moved(repeats[0], stamped(reversal(event), 2), ...repeats), {});
    assert.deepEqual(await reasonsOf(player), []);
    const again = stamped(event, 3);
    assert.deepEqual(await moved(again, again, stamped(reversal(event), 2)), {
      wallet: -4000,
      cash: 4000,
    });
    assert.deepEqual(await reasonsOf(player), ['insufficient_funds', 'suspended']);
    assert.deepEqual(await moved(stamped(reversal(event), 4)), { wallet: 4000, cash: -4000 });
  });

  it('is reversed once under a reversal_reference, whatever its amount or stamp', async () => {
    const player = await sandbox.player({ funds: 4000 });
    const event = chargeback(player.funding);
    const won = amended(reversal(event, 1500), { reversal_reference: 'won' });
    await moved(stamped(event, 1), stamped(won, 2));
    problemOf(await sandbox.send(stamped(amended(won, { amount: 1000 }), 2)), 409, 'conflict');
    const again = stamped(amended(event, { amount: 1500 }), 3);
    assert.deepEqual(await moved(again, stamped(won, 4)), { wallet: -1500, cash: 1500 });
    const wonAgain = stamped(amended(won, { reversal_reference: 'won again' }), 5);
    assert.deepEqual(await moved(wonAgain), { wallet: 1500, cash: -1500 });
  });

  it('leaves the refused events once a later one has it booked', async () => {
    const player = await sandbox.player({ funds: 4000 });
    const event = chargeback(player.funding);
    await moved(stamped(event, 1));
    problemOf(await sandbox.send(stamped(amended(event, { amount: 1500 }), 3)), 409, 'conflict');
    const kept = async () =>
      (await sandbox.finance.read('/v1/staff/refused-events?status=all')).items
        .filter(({ body }) => body.includes(event.data.reference))
        .map(({ status }) => status);
    assert.deepEqual(await kept(), ['open']);
    assert.deepEqual(await moved(stamped(reversal(event, 2000), 2)), { wallet: 500, cash: -500 });
    assert.deepEqual(await kept(), ['taken']);
  });

  it("reaches the person's other account, which then repays the debt", async () => {
    const [first, second, winner] = await sandbox.players(3, { funds: 1000 });
    await Promise.all([first, second].map((one) => verify(one, { person_id: first.id })));
    await lose(first, winner, 600);
    await sandbox.deliver(chargeback(first.funding));
    assert.deepEqual(await reasonsOf(second), ['suspended']);
    assert.deepEqual(await balance(second), [1000, 600]);
    problemOf(await second.post('/v1/withdrawals', { amount: 401 }), 409, 'insufficient_funds');
    const held = await withdraw(second, 400);
    assert.deepEqual((await sandbox.order(held)).holds, ['suspended']);
    await sandbox.deposit(second, 100, 'suspense');

    bodyOf(await sandbox.decideWithdrawal(held, false));
    await liftBlock(second);
    await sandbox.deposit(second, 500);
    assert.deepEqual((await statement(second)).slice(2), [
      ['withdrawal_returned', 400],
      ['debt_repayment', -400],
      ['deposit', 500],
      ['debt_repayment', -200],
    ]);
    assert.deepEqual(
      [await balance(first), await balance(second)],
      [
        [0, 0],
        [900, 0],
      ],
    );
  });

  describe('unlike a refund made at the provider, which', () => {
    it('takes what is available, books the rest as owed, and suspends nobody', async () => {
      const [player, winner] = await sandbox.players(2, { funds: 1000 });
      await lose(player, winner, 300);
      const event = refunded(player.funding, 900);
      assert.deepEqual(await moved(event, event), { wallet: -700, owed: -200, cash: 900 });
      problemOf(await sandbox.send(amended(event, { amount: 901 })), 409, 'conflict');
      problemOf(await sandbox.send(amended(event, { deposit_reference: 'x' })), 409, 'conflict');
      await sandbox.deposit(player, 1200);
      assert.deepEqual([await balance(player), await reasonsOf(player)], [[1000, 0], []]);
      assert.deepEqual((await statement(player))[2], ['deposit_refund', -700]);
    });

    it('waits for its deposit, and leaves suspense nothing to refund twice', async () => {
      const money = deposit(NOBODY, 1000);
      const event = refunded(money);
      assert.equal(await sandbox.deliver(event), 'waiting');
      assert.deepEqual(await moved(money), {});
      assert.equal(await sandbox.deliver(event), 'booked');
      assert.equal(await sandbox.inSuspense(money), undefined);
    });

    for (const order of ['refunded, paid', 'paid, refunded', 'paid unnamed, refunded']) {
      it(`is our own order when that is reported twice: ${order}`, async () => {
        const money = await sandbox.deposit(NOBODY, 1000, 'suspense');
        const refund = await sentRefund(money);
        const events = {
          paid: paid(refund),
          'paid unnamed': amended(paid(refund), { reference: undefined }),
          refunded: amended(refunded(money), { reference: paid(refund).data.reference }),
        };
        const twice = `${order}, ${order}`.split(', ').map((name) => events[name]);
        assert.deepEqual(await moved(...twice), { withdrawals: -1000, cash: 1000 });
        assert.deepEqual(await moved(refunded(money)), { house: -1000, cash: 1000 });
      });
    }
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

    await sandbox.deposit(loser, 200, 'suspense');
    await liftBlock(loser);
    await sandbox.deposit(loser, 200);
    assert.deepEqual(await balance(loser), [0, 300]);
    await sandbox.deposit(loser, 900);
    assert.deepEqual(await balance(loser), [600, 0]);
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
    const refund = await sentRefund(money);
    assert.deepEqual(await moved(chargeback(money)), { house: -1000, cash: 1000 });
    assert.deepEqual(await moved(failed(refund)), { house: 1000, withdrawals: -1000 });
    assert.equal(await sandbox.inSuspense(money), undefined);
  });

  it('is reversed while support lifts its block, without a deadlock', async () => {
    const player = await sandbox.player({ funds: 1000 });
    const event = chargeback(player.funding);
    await sandbox.deliver(event);
    const lock = await sandbox.lock(player);
    const lifted = liftBlock(player);
    await sandbox.database.blocked('staff_lift_chargeback_block');
    const reversed = sandbox.deliver(reversal(event));
    await sandbox.database.blocked('receive_chargeback');
    await Promise.all([lock.release(), lifted, reversed]);
    assert.deepEqual(await balance(player), [1000, 0]);
  });

  /** What is taken and given back under one reference, in turn. Every other step is a reversal. */
  function drawDispute(roll) {
    const steps = [];
    for (let standing = 0, left = 1 + roll(4); left > 0; left--) {
      const back = roll(2) === 0 ? standing : 1 + roll(standing || 1);
      steps.push(steps.length % 2 === 0 ? 1 + roll(800) : -back);
      standing += steps.at(-1);
    }
    return steps;
  }

  /** Deposits with their refunds and disputes, which often come to more than the deposit. */
  const drawPlan = (roll) =>
    times(4, (index) => ({
      amount: 1 + roll(1000),
      known: index > 0,
      refunds: times(roll(3), () => 1 + roll(300)),
      disputes: times(roll(3), () => drawDispute(roll)),
    }));

  function eventsOf({ refunds, disputes }, money) {
    const disputed = disputes.flatMap((steps) => {
      const first = chargeback(money);
      return steps.map((amount, minute) =>
        stamped(amount > 0 ? amended(first, { amount }) : reversal(first, -amount), minute),
      );
    });
    return [...disputed, ...refunds.map((amount) => refunded(money, amount))];
  }

  const sum = (amounts) => amounts.reduce((total, amount) => total + amount, 0);

  /** Where a plan must end for a player who begins with a debt. */
  function outcomeOf(plan, debt) {
    const gains = { cash: 0, house: 0, suspense: 0, wallet: 0, owed: 0 };
    for (const { amount, known, refunds, disputes } of plan) {
      const left = amount - sum(refunds) - sum(disputes.flat());
      gains.cash -= left;
      gains[left < 0 ? 'house' : known ? 'wallet' : 'suspense'] += left;
    }
    gains.owed = Math.min(debt, gains.wallet);
    gains.wallet -= gains.owed;
    const suspended = plan.some(({ known, disputes }) => known && sum(disputes.flat()) > 0);
    return [Object.fromEntries(Object.entries(gains).filter(([, gain]) => gain !== 0)), suspended];
  }

  /** One that is refused has come too early. It must count without a repeat, and be taken in one. */
  async function deliverAll(events, atOnce) {
    const replies = [];
    for (const some of atOnce ? [events] : events.map((event) => [event])) {
      replies.push(...(await sandbox.sendAtOnce(some)));
    }
    const refused = events.filter((_, index) => replies[index].status !== 200);
    assert.deepEqual(await moved(...refused), {});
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
        const deposits = plan.map(({ amount, known }) => deposit(known ? player : NOBODY, amount));
        // A deposit that follows another's chargeback goes to suspense, so the player's last two
        // are disputed only once all three have come.
        const phases = [
          [0, 1],
          [2, 3],
        ].map((pair) => pair.flatMap((i) => eventsOf(plan[i], deposits[i])));
        phases[0].push(...deposits.slice(0, 2));
        const gains = await sandbox.moved(async () => {
          await deliverAll(deposits.slice(2), atOnce);
          for (const once of phases.filter(({ length }) => length > 0)) {
            await deliverAll(
              shuffled([...once, ...once.filter(() => roll(3) === 0)], roll),
              atOnce,
            );
          }
        });
        const suspended = (await reasonsOf(player)).includes('suspended');
        assert.deepEqual([gains, suspended], outcomeOf(plan, debt));
      }
    });
  }
});
