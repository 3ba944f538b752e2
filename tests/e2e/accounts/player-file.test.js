/** @file A player's file for staff, and the decisions that are made from it. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { accountOf, lose, postOk, reasonsOf } from './helpers.js';
import { verify } from './provider.js';
import { addStaff } from './staff.js';
import { chargeback, reversal, amended } from '../payments/events.js';
import { RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { rowId } from '../support/database.js';
import { Match } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';

describe("a player's file", () => {
  const sandbox = RealMoneySandbox.forSuite();
  let support, auditor, ops;
  before(async () => {
    [support, auditor, ops] = await Promise.all(
      ['support', 'auditor', 'ops'].map((role) => addStaff(sandbox, role)),
    );
  });

  const fileOf = ({ id }, member = support) => member.read(`/v1/staff/players/${id}`);
  const blocksOf = async (player) => (await fileOf(player)).blocks;
  const act = ({ id }, deed, body, member = support) =>
    member.post(`/v1/staff/players/${id}/${deed}`, { reason: `Why ${deed}`, ...body });
  const found = async ({ username }, member) =>
    (await member.read(`/v1/staff/players?q=${username}`)).items[0];
  const changesTo = async ({ id }) =>
    (await auditor.read(`/v1/staff/log?kind=change&subject=${id}`)).items
      .reverse()
      .map(({ actor, action }) => [actor, action]);

  async function twins(options) {
    const pair = [await sandbox.player(options), await sandbox.player()];
    for (const account of pair) {
      await verify(account, { person_id: pair[0].id });
    }
    return pair;
  }

  it('names each block apart, with who decided it and why', async () => {
    const player = await sandbox.player();
    assert.deepEqual(await blocksOf(player), []);

    bodyOf(await act(player, 'verification', { verified: false }));
    const revoked = await fileOf(player);
    assert.deepEqual([revoked.blocks, revoked.age], [['unverified'], null]);
    assert.equal(revoked.decisions.verification.by, support.name);

    const birth_date = `${new Date().getUTCFullYear() - 15}-01-01`;
    bodyOf(await act(player, 'verification', { verified: true, birth_date, region: 'FR' }));
    bodyOf(await act(player, 'suspension', { suspended: true }));
    await postOk(player, '/v1/me/cool-off', { days: 1 });
    await postOk(player, '/v1/me/budgets', { stake: 1 });
    await postOk(player, '/v1/me/close');
    await sandbox.database.run(`
      update players set terms_version = '0' where id = ${rowId(player.id)};
      insert into silences (player_id, until) values (${rowId(player.id)}, now() + interval '1 day')`);
    const file = await fileOf(player, sandbox.finance);
    assert.deepEqual(file.blocks, [
      ...['closed', 'suspended', 'silenced', 'cooling_off', 'underage', 'region_blocked'],
      ...['terms_not_accepted', 'over_budget'],
    ]);
    const { by, reason } = file.decisions.suspension;
    assert.deepEqual([by, reason, file.budgets.stake.limit], [support.name, 'Why suspension', 1]);
  });

  it("credits the provider's later verdict to no member", async () => {
    const player = await sandbox.player({ verified: false });
    const verdict = { verified: true, birth_date: '1980-01-01', region: 'GB' };
    bodyOf(await act(player, 'verification', verdict));
    await verify(player);
    const { birth_date, decisions } = await fileOf(player);
    assert.deepEqual([birth_date, decisions.verification], ['1990-12-10', null]);
  });

  it('shows a chargeback on every account of the person, and reinstating leaves it', async () => {
    const [player, twin] = await twins({ funds: 4000 });
    await lose(player, await sandbox.player({ funds: 500 }), 500);
    const event = chargeback(player.funding);
    await sandbox.deliver(event);

    bodyOf(await act(player, 'suspension', { suspended: true }));
    assert.equal((await fileOf(twin)).decisions.suspension.by, support.name);
    bodyOf(await act(twin, 'suspension', { suspended: false }));

    for (const account of [player, twin]) {
      const file = await fileOf(account);
      assert.deepEqual(file.blocks, ['charged_back']);
      assert.deepEqual(
        file.chargeback_block.items.map(({ reference, blocks }) => [reference, blocks]),
        [[event.data.reference, player.id]],
      );
      assert.equal(file.balance.owed_by_person, 500);
      assert.equal((await found(account, sandbox.finance)).charged_back, true);
      assert((await reasonsOf(account)).includes('suspended'));
    }
    const [other] = (await fileOf(twin)).other_accounts;
    assert.deepEqual([other.player.id, other.owed], [player.id, 500]);
  });

  it('lifts a chargeback block by itself, for the person, and only as it was seen', async () => {
    const [player, twin] = await twins({ funds: 4000 });
    const lift = (amount) => act(twin, 'lift-chargeback-block', { amount }, sandbox.finance);
    problemOf(await lift(), 409, 'not_charged_back');
    const first = chargeback(player.funding, 1000);
    await sandbox.deliver(first);
    const seen = (await fileOf(twin)).chargeback_block.amount;
    await sandbox.deliver(chargeback(player.funding, 700));
    await sandbox.deliver(amended(reversal(first), { amount: 400 }));
    bodyOf(await act(twin, 'suspension', { suspended: true }));

    problemOf(await lift(seen), 409, 'chargebacks_changed');
    problemOf(await lift('1300'), 400, 'bad_amount');
    const { blocks, chargeback_block: block } = await fileOf(player);
    assert.deepEqual([blocks, block.count, block.amount], [['suspended', 'charged_back'], 2, 1300]);

    bodyOf(await lift(1300));
    assert.deepEqual(
      [await blocksOf(player), await blocksOf(twin)],
      [['suspended'], ['suspended']],
    );
    assert.deepEqual(await changesTo(twin), [
      [support.name, 'player.suspend'],
      [sandbox.finance.name, 'chargeback_block.lift'],
    ]);
    problemOf(await act({ id: 'p_999999' }, 'lift-chargeback-block'), 404, 'unknown_player');
  });

  it('records a self-exclusion for the person, and never shortens one', async () => {
    const [player, twin] = await twins();
    for (const months of [undefined, 5, 1201, '6', 6.5]) {
      problemOf(await act(player, 'self-exclusion', { months }), 400, 'bad_field');
    }
    problemOf(await act(player, 'self-exclusion', { months: 6, reason: ' ' }), 400, 'bad_field');
    problemOf(
      await act({ id: 'p_999999' }, 'self-exclusion', { months: 6 }),
      404,
      'unknown_player',
    );
    assert.deepEqual(await blocksOf(player), []);

    const until = bodyOf(await act(player, 'self-exclusion', { months: 12 })).self_excluded_until;
    assert.equal(new Date(until).getUTCFullYear(), new Date().getUTCFullYear() + 1);
    bodyOf(await act(player, 'self-exclusion', { months: 6 }));
    assert.equal((await accountOf(twin)).self_excluded_until, until);
    assert.deepEqual(await reasonsOf(twin, 0), ['self_excluded']);
    assert.equal((await fileOf(twin)).decisions.self_exclusion.by, support.name);
    assert.deepEqual(await changesTo(player), Array(2).fill([support.name, 'player.exclude']));

    assert.equal((await found(twin, support)).on_break, true);
    assert(!('on_break' in (await found(twin, ops))));
  });

  it("has their money, with a withdrawal's holds as they are today", async () => {
    const player = await sandbox.player();
    const credited = await sandbox.deposit(player, 3000);
    const held = await withdraw(player, 1000);
    await sandbox.deliver(chargeback(credited, 2500));
    await postOk(player, '/v1/me/cool-off', { days: 1 });
    const stray = await sandbox.deposit(player, 700, 'suspense');
    const order = await sandbox.refund(stray);

    const { balance, deposits, withdrawals } = await fileOf(player, sandbox.finance);
    assert.deepEqual(balance, {
      available: 0,
      in_play: 0,
      withdrawing: 1000,
      owed: 500,
      owed_by_person: 500,
    });
    assert.deepEqual(
      deposits.map((each) => [
        each.amount,
        each.cause,
        each.chargebacks.map(({ amount }) => amount),
        each.refund_orders.map(({ id }) => id),
      ]),
      [
        [700, 'cooling_off', [], [order.id]],
        [3000, null, [2500], []],
      ],
    );
    assert.deepEqual(withdrawals, [await sandbox.order(held)]);
    assert(withdrawals[0].holds.includes('debt'));
  });

  it('keeps a deposit in suspense in sight behind many later ones', async () => {
    const player = await sandbox.player({ verified: false });
    await sandbox.deposit(player, 700, 'suspense');
    await verify(player);
    await Promise.all(Array.from({ length: 22 }, () => sandbox.deposit(player, 100)));
    const { deposits } = await fileOf(player);
    assert.deepEqual([deposits.length, deposits.at(-1).in_suspense], [21, 700]);
  });

  it('links goodwill and its match both ways, and offers only what a seat lost', async () => {
    const [loser, winner] = await sandbox.players(2, { funds: 2000 });
    const match = await Match.start([loser, winner], { stake: 500 });
    const path = `/v1/staff/matches/${match.id}`;
    async function left() {
      const { goodwill_left } = await sandbox.finance.read(`${path}/goodwill`);
      assert.deepEqual((await support.read(`${path}/timeline`)).goodwill_left, goodwill_left);
      return [loser, winner].map((player) => goodwill_left[match.seats.indexOf(player)]);
    }
    assert.deepEqual(await left(), [0, 0]);
    await match.resign(match.seats.indexOf(loser));
    assert.deepEqual(await left(), [500, 0]);

    const terms = { kind: 'goodwill', player_id: loser.id, match_id: match.id };
    const paid = await sandbox.postByHand({ ...terms, amount: 200 });
    const waiting = bodyOf(await sandbox.propose({ ...terms, amount: 50 }));
    assert.deepEqual(await left(), [250, 0]);
    const rejected = bodyOf(await sandbox.decide(waiting, false));
    assert.deepEqual(await left(), [300, 0]);

    assert.deepEqual((await support.read(`${path}/goodwill`)).items, [rejected, paid]);
    assert.deepEqual((await fileOf(loser)).goodwill, [rejected, paid]);
    const posted = await auditor.read(`/v1/staff/transactions/${paid.transaction_id}`);
    assert.equal(posted.goodwill_match_id, match.id);
    const [entry] = (await auditor.read(`/v1/staff/log?subject=${paid.id}`)).items;
    assert.deepEqual([entry.player_id, entry.match_id], [loser.id, match.id]);
    problemOf(await support.get('/v1/staff/matches/m_999999/goodwill'), 404, 'not_found');
  });

  it("has the person's standing flags, on either side", async () => {
    const [player, twin] = await twins();
    const [own, other] = [player, await sandbox.player()].map(({ id }) => rowId(id));
    await sandbox.database.run(`
      select raise_flag(kind::flag_kind, one, two, '{}', '{"games": 1}')
      from (values ('one_way', ${own}, ${other}), ('one_way', ${other}, ${own})) f (kind, one, two)`);
    const { flags } = await fileOf(twin);
    assert.equal(flags.length, 2);
    const clearing = { confirmed: false, reason: 'Friends' };
    await postOk(support, `/v1/staff/flags/${flags[0].id}/decision`, clearing);
    assert.deepEqual((await fileOf(twin)).flags, [flags[1]]);
  });
});
