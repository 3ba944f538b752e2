/** @file Deposits by webhook, suspense, and refunds from it. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import {
  deliver as deliverVerdict,
  newSecret,
  revoked,
  SECRET,
  signed,
  verified,
  verify,
} from '../accounts/provider.js';
import { postOk, reasonsOf } from '../accounts/helpers.js';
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
  refunded,
  reversal,
  send,
  stamped,
} from './events.js';
import {
  balance,
  repeatWithKey,
  statement,
  times,
  RealMoneySandbox,
  verdicts,
  withdraw,
} from './real-money-sandbox.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox } from '../support/sandbox.js';

const NOBODY = { id: 'p_999999' };

const bornAgo = (years) =>
  new Date(Date.now() - (years + 0.5) * 365.25 * 86_400_000).toISOString().slice(0, 10);

describe('money in', () => {
  const sandbox = RealMoneySandbox.forSuite({ regions: 'GB,US-NJ:21,CA:19,CA-AB:18' });
  before(() => sandbox.addNode());

  it('credits a reference once, however often and wherever it comes', async () => {
    const player = await sandbox.player();
    const event = deposit(player, 2500);
    const moved = await sandbox.moved(async () => {
      const replies = await sandbox.sendAtOnce(times(20, () => event));
      assert.deepEqual(verdicts(replies), Array(20).fill('credited'));
    });
    assert.deepEqual(moved, { cash: -2500, wallet: 2500 });
    await sandbox.assertUnchangedBy(async () =>
      assert.equal(await sandbox.deliver(event), 'credited'),
    );
    assert.deepEqual(await statement(player), [['deposit', 2500]]);
  });

  it('loses none of many deposits that come at once', async () => {
    const player = await sandbox.player();
    await sandbox.sendAtOnce(times(40, (i) => deposit(player, i + 1)));
    assert.deepEqual(await balance(player), [820, 0]);
  });

  it('calls the same reference with another amount or player a conflict', async () => {
    const [player, other] = await sandbox.players(2);
    const event = await sandbox.deposit(player, 2500);
    await sandbox.assertUnchangedBy(async () => {
      for (const change of [{ amount: 2501 }, { player_id: other.id }]) {
        problemOf(await sandbox.send(amended(event, change)), 409, 'conflict');
      }
    });
  });

  it('takes one of two amounts that race under one reference', async () => {
    const player = await sandbox.player();
    const small = deposit(player, 100);
    const replies = await sandbox.sendAtOnce([small, amended(small, { amount: 200 })]);
    assert.deepEqual(verdicts(replies), ['conflict', 'credited']);
    assert.deepEqual(await balance(player), [replies[0].status === 200 ? 100 : 200, 0]);
  });

  it('refuses a delivery that is unsigned, signed by another, altered or stale', async () => {
    const event = deposit(await sandbox.player(), 2500);
    const good = signed(event, { secret: PAYMENTS_SECRET });
    await sandbox.assertUnchangedBy(async () => {
      const replies = await Promise.all([
        post(sandbox.node, { body: good.body }),
        post(sandbox.node, { ...good, body: good.body.replace('"amount":2500', '"amount":9500') }),
        sandbox.send(event, { secret: newSecret() }),
        sandbox.send(event, { secret: SECRET }),
        sandbox.send(event, { sentAt: new Date(Date.now() - 600_000) }),
        sandbox.send(event, { sentAt: new Date(Date.now() + 600_000) }),
      ]);
      replies.forEach((reply) => problemOf(reply, 401, 'bad_signature'));
    });
    bodyOf(await post(sandbox.node, good));
  });

  it('refuses a wrong currency, amount or reference in any event', async () => {
    const money = deposit(await sandbox.player(), 2500);
    const events = [money, chargeback(money), reversal(chargeback(money))];
    await sandbox.assertUnchangedBy(async () => {
      for (const event of [...events, paid({ id: 'w_1', amount: 5 })]) {
        const refused = async (change, ...problem) =>
          problemOf(await sandbox.send(amended(event, change)), ...problem);
        await refused({ currency: 'EUR' }, 422, 'wrong_currency');
        await refused({ currency: null }, 400, 'bad_field');
        for (const amount of [0, -1, 25.5, '2500', null, AMOUNT_MAX + 1, 1e19]) {
          await refused({ amount }, 400, 'bad_amount');
        }
        for (const reference of ['', 'two\nlines', 'x'.repeat(256), 7]) {
          await refused({ reference }, 400, 'bad_field');
        }
        problemOf(await sandbox.send({ type: event.type, data: [] }), 400, 'bad_field');
      }
      problemOf(await sandbox.send({ data: money.data }), 400, 'bad_field');
      assert.equal(await sandbox.deliver({ ...money, type: 'deposit.pending' }), 'ignored');
    });
  });

  it('keeps a reference as text, and takes the currency in any letter case', async () => {
    const reference = `'"; drop table deposits; -- \\ é`.padEnd(254, 'x');
    const event = amended(deposit(NOBODY, 5), { reference, currency: 'usd' });
    assert.equal(await sandbox.deliver(event), 'suspense');
    assert.equal((await sandbox.inSuspense(event)).in_suspense, 5);
  });

  const CAUSES = [
    ['unknown_player', (player) => Object.assign(player, NOBODY)],
    ['unknown_player', (player) => Object.assign(player, { id: 'customer 12' })],
    ['account_closed', (player) => postOk(player, '/v1/me/close')],
    ['self_excluded', (player) => postOk(player, '/v1/me/self-exclusion', { months: 6 })],
    ['cooling_off', (player) => postOk(player, '/v1/me/cool-off', { days: 1 })],
    ['unverified', (player) => deliverVerdict(sandbox.node, revoked(player))],
    ['underage', (player) => verify(player, { birth_date: bornAgo(14) })],
    ['region_blocked', (player) => verify(player, { region: 'FR' })],
    [
      'suspended',
      async ({ id }) =>
        postOk(await addStaff(sandbox, 'support'), `/v1/staff/players/${id}/suspension`, {
          suspended: true,
          reason: 'Abuse',
        }),
    ],
    ['suspended', async (player) => sandbox.deliver(chargeback(await sandbox.deposit(player, 5)))],
    ['over_budget', (player) => postOk(player, '/v1/me/budgets', { deposit_day: 999 })],
    ['over_budget', (player) => postOk(player, '/v1/me/budgets', { deposit_week: 999 })],
    ['over_budget', (player) => postOk(player, '/v1/me/budgets', { deposit_month: 0 })],
    ['balance_limit', (player) => sandbox.deposit(player, BALANCE_MAX - 999)],
  ];
  for (const [cause, arrange] of CAUSES) {
    it(`puts a deposit in suspense for ${cause}`, async () => {
      const player = await sandbox.player();
      await arrange(player);
      const event = deposit(player, 1000);
      const moved = await sandbox.moved(async () => {
        assert.deepEqual(verdicts(await sandbox.sendAtOnce([event, event])), [
          'suspense',
          'suspense',
        ]);
      });
      assert.deepEqual(moved, { cash: -1000, suspense: 1000 });
      const item = await sandbox.inSuspense(event);
      assert.deepEqual([item.cause, item.player_id, item.in_suspense], [cause, player.id, 1000]);
    });
  }

  it('judges a region and an age as staking does', async () => {
    const player = await sandbox.player({ funds: 1000 });
    const causes = new Set();
    for (const region of ['GB', 'GB-SCT', 'US', 'US-NJ', 'US-NY', 'CA-ON', 'CA-AB']) {
      for (const years of [17, 18, 19, 21]) {
        await verify(player, { region, birth_date: bornAgo(years) });
        const event = deposit(player, 1);
        await sandbox.deliver(event);
        const cause = (await sandbox.inSuspense(event))?.cause;
        assert.equal(cause, (await reasonsOf(player)).at(-1), `${region} at ${years}`);
        causes.add(cause);
      }
    }
    assert.equal(causes.size, 3);
  });

  it('takes an event whatever its other fields hold, but no doubtful amount', async () => {
    const player = await sandbox.player();
    const odd = [
      String.raw`"note": "a\u0000b"`,
      String.raw`"a\u0000b": "half \ud83d, \"}\\"`,
      `"huge": ${'9'.repeat(40)}, "real": 1e999`,
      '"twice": 1, "twice": 2',
      `"deep": ${'[{"amount":'.repeat(2100)}1${'}]'.repeat(2100)}`,
    ];
    const withField = (event, field) =>
      JSON.stringify(event).replace('"data":{', `${field},"data":{${field},`);
    for (const field of odd) {
      assert.equal(await sandbox.deliver(withField(deposit(player, 100), field)), 'credited');
      await deliverVerdict(sandbox.node, withField(verified(player), field));
    }
    for (const amount of ['25.00', '9'.repeat(40), '1,"amount":2', '25 00']) {
      const text = JSON.stringify(deposit(player, 7)).replace('"amount":7', `"amount":${amount}`);
      problemOf(await sandbox.send(text), 400, 'bad_amount');
    }
    problemOf(
      await sandbox.send(amended(deposit(player, 7), { reference: 'a\0b' })),
      400,
      'bad_field',
    );
    assert.deepEqual(await balance(player), [500, 0]);
  });

  it('keeps a refused event for finance, until it is dismissed or taken', async () => {
    const kept = async (text) =>
      (await sandbox.finance.read('/v1/staff/refused-events?status=all')).items.find(
        ({ body }) => body === text,
      );
    const broken = '{"type":"deposit.succeeded","data":{"amount":5';
    for (const text of [broken, broken, 'a\0b']) {
      problemOf(await sandbox.send(text), 400, 'bad_json');
    }
    const { id, code, deliveries, status } = await kept(broken);
    assert.deepEqual([code, deliveries, status], ['bad_json', 2, 'open']);
    assert(await kept('a?b'));
    const target = `/v1/staff/refused-events/${id}/dismiss`;
    assert.equal(
      (await repeatWithKey(sandbox.finance, target, { reason: 'Sent again whole' })).status,
      'dismissed',
    );
    problemOf(await sandbox.approver.post(target, { reason: 'Again' }), 409, 'already_decided');

    const first = chargeback(await sandbox.deposit(NOBODY, 4000, 'suspense'));
    const second = JSON.stringify(stamped(amended(first, { amount: 1500 }), 3));
    await sandbox.deliver(stamped(first, 1));
    problemOf(await sandbox.send(second), 409, 'conflict');
    assert.equal((await kept(second)).status, 'open');
    await sandbox.deliver(stamped(reversal(first, 1500), 2));
    await sandbox.deliver(second);
    assert.equal((await kept(second)).status, 'taken');

    await sandbox.database.run(
      "update refused_events set closed_at = closed_at - interval '91 days'",
    );
    await sandbox.database.runJobs();
    assert.deepEqual(
      [await kept(second), await kept(broken), (await kept('a?b')).status],
      [undefined, undefined, 'open'],
    );
  });

  it('keeps room for money that may come back, and for a debt', async () => {
    const player = await sandbox.player();
    await sandbox.deposit(player, AMOUNT_MAX, 'suspense');
    const all = await sandbox.deposit(player, BALANCE_MAX);
    const away = await withdraw(player, BALANCE_MAX);
    await sandbox.deposit(player, BALANCE_MAX, 'suspense');
    bodyOf(await sandbox.decideWithdrawal(away, false));
    assert.deepEqual(await balance(player), [BALANCE_MAX, 0]);

    const gone = await withdraw(player, BALANCE_MAX);
    bodyOf(await sandbox.decideWithdrawal(gone, true));
    await sandbox.deliver(paid(gone));
    await sandbox.deposit(player, BALANCE_MAX, 'suspense');
    const taken = chargeback(all, AMOUNT_MAX);
    await sandbox.deliver(taken);
    assert.deepEqual(await balance(player), [0, BALANCE_MAX]);
    await sandbox.deliver(reversal(taken));
    assert.deepEqual(await balance(player), [0, 0]);
  });

  it('holds deposits that race to a budget, which then rolls on', async () => {
    const player = await sandbox.player();
    await postOk(player, '/v1/me/budgets', { deposit_day: 1000 });
    const lock = await sandbox.lock(player);
    const replies = sandbox.sendAtOnce(times(12, () => deposit(player, 300)));
    await sandbox.database.blocked('receive_deposit', 4);
    await lock.release();
    assert.equal(verdicts(await replies).lastIndexOf('credited'), 2);

    await sandbox.deposit(player, 101, 'suspense');
    await sandbox.deposit(player, 100);
    assert.equal((await player.read('/v1/me/budgets')).deposit_day.used, 1000);
    await sandbox.ageDeposits(player, '24 hours');
    await sandbox.deposit(player, 1000);
    assert.deepEqual(await balance(player), [2000, 0]);
  });

  it('refunds from suspense once, and again only if that fails', async () => {
    const event = await sandbox.deposit(NOBODY, 700, 'suspense');
    const target = `/v1/staff/deposits/${(await sandbox.inSuspense(event)).id}/refund`;
    problemOf(await sandbox.finance.post(target, {}), 400, 'bad_field');
    const first = await repeatWithKey(sandbox.finance, target, { reason: 'Nobody by that id' });
    problemOf(await sandbox.approver.post(target, { reason: 'Again' }), 409, 'already_decided');
    assert.equal(await sandbox.inSuspense(event), undefined);

    const { order } = await sandbox.provider.received(first);
    assert.equal(order.type, 'refund.requested');
    assert.deepEqual(order.data, {
      id: first.id,
      amount: 700,
      currency: 'USD',
      sandbox: false,
      deposit_reference: event.data.reference,
    });
    const moved = await sandbox.moved(async () => {
      assert.equal(await sandbox.deliver(failed(first)), 'failed');
      assert.equal(await sandbox.deliver(paid(await sandbox.refund(event))), 'paid');
    });
    assert.deepEqual(moved, { withdrawals: -700, cash: 700 });
    assert.equal(await sandbox.deliver(event), 'suspense');
    assert.equal(await sandbox.inSuspense(event), undefined);
  });

  it('refunds no deposit that was credited, and none that it does not know', async () => {
    await sandbox.deposit(await sandbox.player(), 700);
    const id = await sandbox.database.value('select max(id) from deposits');
    const refund = (n) =>
      sandbox.finance.post(`/v1/staff/deposits/i_${n}/refund`, { reason: 'Try' });
    problemOf(await refund(id), 409, 'already_decided');
    problemOf(await refund(id + 1), 404, 'unknown_deposit');
  });

  it('books each event once through a kill -9, repeated and out of order', async () => {
    const [doomed, survivor] = sandbox.nodes;
    const [stuck, free] = await sandbox.players(2);
    const eventsOf = (player) => {
      const deposits = times(10, () => deposit(player, 1000));
      const undone = chargeback(deposits[1]);
      return [reversal(undone), refunded(deposits[0], 400), ...deposits, reversal(undone)];
    };
    const [early, late] = [eventsOf(free), eventsOf(stuck)];
    await Promise.all(early.slice(0, 7).map((event) => deliver(doomed, event)));

    // What waits for the lock goes on after the kill, with nobody to hear the answer.
    const lock = await sandbox.lock(stuck);
    const cutOff = Promise.allSettled(late.map((event) => send(doomed, event)));
    await sandbox.database.blocked('receive_', 2);
    await doomed.kill();
    assert((await cutOff).some(({ status }) => status === 'rejected'));
    const again = Promise.all(late.map((event) => deliver(survivor, event)));
    await lock.release();
    await Promise.all([again, doomed.start()]);
    assert.deepEqual(await balance(free), [4600, 0]);

    const all = [...early, ...late].reverse();
    (await sandbox.sendAtOnce([...all, ...all])).forEach((reply) => bodyOf(reply));
    assert.deepEqual(await balance(free), [9600, 0]);
    assert.deepEqual(await balance(stuck), [9600, 0]);
  });
});

it('has no payments webhook without its secret', async (t) => {
  const { node } = await Sandbox.start(t);
  problemOf(await send(node, deposit(NOBODY, 5)), 404, 'not_found');
});
