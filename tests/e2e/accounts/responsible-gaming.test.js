/** @file Budgets, breaks, blocks and a player's own figures. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import {
  accountOf,
  postOk,
  ageBreaks,
  assertAhead,
  DAY_MS,
  lose,
  reasonsOf,
  refusedSeat,
} from './helpers.js';
import { rowId } from '../support/database.js';
import { DRAW_BY_REPETITION, Match } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';

describe('safeguards', () => {
  const sandbox = Sandbox.forSuite(NO_TIMEOUTS);
  const setBudgets = (player, budgets) => postOk(player, '/v1/me/budgets', budgets);
  const budgetsOf = (player) => player.read('/v1/me/budgets');
  const ageBudgets = ({ id }, interval) =>
    sandbox.database
      .run(`update budget_settings set loosens_at = loosens_at - interval '${interval}'
                          where player_id = ${rowId(id)}`);
  const startedAgo = ({ id }, interval) =>
    sandbox.database.run(`update appearances set started_at = now() - interval '${interval}'
                          where match_id = ${rowId(id)}`);

  async function assertMayStake(player, most) {
    assert.deepEqual(await reasonsOf(player, most), []);
    assert.deepEqual(await reasonsOf(player, most + 1), ['over_budget']);
  }

  it('tightens a budget at once, and leaves the others alone', async () => {
    const player = await sandbox.player();
    await setBudgets(player, { stake: 500, deposit_day: 0 });
    await assertMayStake(player, 500);
    const budgets = await setBudgets(player, { stake: 100 });
    await assertMayStake(player, 100);
    assert.deepEqual(budgets.stake, { limit: 100, used: null, pending: null });
    assert.deepEqual(budgets.deposit_day, { limit: 0, used: 0, pending: null });
    assert.deepEqual(budgets.loss_day, { limit: null, used: 0, pending: null });
    assert.deepEqual(await budgetsOf(player), budgets);
  });

  for (const [how, limit] of Object.entries({ loosens: 1000, removes: null })) {
    it(`${how} a budget only after 24 hours`, async () => {
      const player = await sandbox.player();
      await setBudgets(player, { stake: 100 });
      const askedMs = Date.now();
      const { stake } = await setBudgets(player, { stake: limit });
      assert.deepEqual([stake.limit, stake.pending.limit], [100, limit]);
      assertAhead(stake.pending.from, DAY_MS, askedMs);

      await ageBudgets(player, '23:50');
      const waiting = await budgetsOf(player);
      assert.deepEqual(await setBudgets(player, { stake: limit }), waiting);
      await assertMayStake(player, 100);
      await ageBudgets(player, '00:10');
      assert.deepEqual((await budgetsOf(player)).stake, { limit, used: null, pending: null });
      assert.deepEqual(await reasonsOf(player, 1000), []);
      await setBudgets(player, { stake: 500 });
      await assertMayStake(player, 500);
    });
  }

  it('starts the wait again for another figure, and cancels it on tightening', async () => {
    const player = await sandbox.player();
    await setBudgets(player, { stake: 100 });
    await setBudgets(player, { stake: 200 });
    await ageBudgets(player, '23:50');
    await setBudgets(player, { stake: 5000 });
    await ageBudgets(player, '23:50');
    await assertMayStake(player, 100);
    assert.equal((await setBudgets(player, { stake: 100 })).stake.pending, null);
    await ageBudgets(player, '48:00');
    await assertMayStake(player, 100);
  });

  for (const [kind, hours] of Object.entries({ loss_day: 24, loss_week: 168, loss_month: 720 })) {
    it(`holds ${kind} to the net loss of ${hours} hours`, async () => {
      const [player, other] = await sandbox.players(2);
      const lost = await lose(player, other, 500);
      await lose(other, player, 100);
      assert.equal((await setBudgets(player, { [kind]: 1000 }))[kind].used, 500 - 84);
      await startedAgo(lost, `${hours - 1}:50`);
      await assertMayStake(player, 1000 - 416);

      await startedAgo(lost, `${hours}:00`);
      assert.equal((await budgetsOf(player))[kind].used, 0);
      await assertMayStake(player, 1000 + 84);
    });
  }

  it('refuses a bad budget, break or block, and changes nothing', async () => {
    const player = await sandbox.player();
    const refusals = [
      ...[{}, { loss_dya: 5 }, { stake: 5, other: 5 }].map((body) => [
        'me/budgets',
        body,
        400,
        'bad_field',
      ]),
      ...[-1, 1.5, '5', 2 ** 53].map((loss_day) => [
        'me/budgets',
        { stake: 5, loss_day },
        400,
        'bad_amount',
      ]),
      ...[undefined, 0, 43, 1.5, '7'].map((days) => ['me/cool-off', { days }, 400, 'bad_field']),
      ...[undefined, 5, -6, 1201].map((months) => [
        'me/self-exclusion',
        { months },
        400,
        'bad_field',
      ]),
      ['me/terms', {}, 400, 'bad_field'],
      [`players/${player.id}/block`, {}, 409, 'own_account'],
      ...['p_999999', 'm_1', 'ada'].map((id) => [`players/${id}/block`, {}, 404, 'unknown_player']),
    ];
    await sandbox.assertUnchangedBy(async () => {
      for (const [path, body, status, code] of refusals) {
        problemOf(await player.post(`/v1/${path}`, body), status, code);
      }
    });
  });

  it('lengthens a break, lets nobody shorten it, and ends it on time', async () => {
    const player = await sandbox.player();
    const coolOff = async (days) =>
      (await postOk(player, '/v1/me/cool-off', { days })).cooling_off_until;
    const exclude = async (months) =>
      (await postOk(player, '/v1/me/self-exclusion', { months })).self_excluded_until;
    const askedMs = Date.now();
    assertAhead(await coolOff(1), DAY_MS, askedMs);
    const [cooling, excluded] = [await coolOff(42), await exclude(48)];
    assertAhead(cooling, 42 * DAY_MS, askedMs);
    assertAhead(excluded, 1461 * DAY_MS, askedMs);
    assert.deepEqual([await coolOff(1), await exclude(6)], [cooling, excluded]);
    for (const column of ['cooling_until', 'excluded_until']) {
      const shorten = `update players set ${column} = now() where id = ${rowId(player.id)}`;
      await assert.rejects(sandbox.database.run(shorten), /nobody can shorten/);
    }

    await ageBreaks(sandbox.database, player, '41 days 23:50');
    assert.deepEqual(await reasonsOf(player), ['self_excluded', 'cooling_off']);
    await ageBreaks(sandbox.database, player, '00:10');
    assert.deepEqual(await reasonsOf(player), ['self_excluded']);
    await ageBreaks(sandbox.database, player, '1419 days');
    assert.deepEqual(await reasonsOf(player), []);
    assert.equal((await accountOf(player)).self_excluded_until, null);
  });

  it('lets a live match finish and pay out', async () => {
    const match = await sandbox.match();
    const [mover, other] = match.seats;
    await postOk(mover, '/v1/me/self-exclusion', { months: 6 });
    await postOk(mover, `/v1/players/${other.id}/block`);
    await postOk(other, '/v1/me/cool-off', { days: 1 });
    assert.equal((await setBudgets(other, { loss_day: 0 })).loss_day.used, 500);
    await mover.socket.drop();
    await mover.attach(match.id);
    await match.play('e2', 'e8');
    await match.resign(1);
    assert.deepEqual(await match.money(), [
      [10_420, 0],
      [9500, 0],
    ]);
  });

  it('keeps a pair apart whichever of them hosts, until the blocker lifts it', async () => {
    const [ada, bob] = await sandbox.players(2);
    assert.deepEqual(await postOk(ada, `/v1/players/${bob.id}/block`), {
      id: bob.id,
      blocked: true,
    });
    await postOk(ada, `/v1/players/${bob.id}/block`);
    await postOk(bob, `/v1/players/${ada.id}/unblock`);
    for (const [host, guest] of [
      [ada, bob],
      [bob, ada],
    ]) {
      const lobby = await host.host();
      assert.deepEqual(await refusedSeat(guest, lobby), ['opponent_blocked']);
      await host.leave(lobby);
    }
    assert.deepEqual((await bob.read('/v1/me/blocks')).items, []);
    await postOk(ada, `/v1/players/${bob.id}/unblock`);
    await Match.start([ada, bob]);
  });

  it('lists blocks by the page', async () => {
    const player = await sandbox.player();
    const blocked = [];
    for (let i = 0; i < 3; i++) {
      const { id, username } = await sandbox.player();
      await postOk(player, `/v1/players/${id}/block`);
      blocked.unshift({ id, username });
    }
    assert.deepEqual(await player.pages('/v1/me/blocks', 2), [
      blocked.slice(0, 2),
      blocked.slice(2),
    ]);
  });

  it('shows time played and net result by period', async () => {
    const [player, other] = await sandbox.players(2);
    const nothing = { matches: 0, played_ms: 0, staked: 0, net: 0, in_play: 0 };
    assert.deepEqual((await player.read('/v1/me/activity')).all, nothing);

    const [lost, won] = [await lose(player, other, 500), await lose(other, player, 100)];
    const drawn = await Match.start([player, other], { stake: 50 });
    await drawn.play(...DRAW_BY_REPETITION);
    await drawn.ended();
    // Each now lasts for its age in days, and a little more.
    for (const [match, days] of [
      [lost, 31],
      [won, 8],
      [drawn, 2],
    ]) {
      await sandbox.database.run(`
        update appearances set started_at = started_at - interval '${days} days'
        where match_id = ${rowId(match.id)};
        update appearances set played_ms_before = played_ms_before + ${days * 86_400_000}
        where match_id > ${rowId(match.id)} and player_id = ${rowId(player.id)}`);
    }
    await Match.start([player, other], { stake: 25 });

    const figures = Object.entries(await player.read('/v1/me/activity')).map(
      ([period, { matches, played_ms, staked, net }]) => [
        period,
        matches,
        Math.floor(played_ms / DAY_MS),
        staked,
        net,
      ],
    );
    assert.deepEqual(figures, [
      ['day', 1, 0, 25, 0],
      ['week', 2, 2, 75, 0],
      ['month', 3, 10, 175, 84],
      ['all', 4, 41, 675, -416],
    ]);
  });

  it('acts once for an Idempotency-Key, repeated at once or later', async () => {
    const [player, other] = await sandbox.players(2);
    const version = () =>
      sandbox.database.value(`select version from players where id = ${rowId(player.id)}`);
    const requests = {
      '/v1/me/terms': { version: '1' },
      '/v1/me/budgets': { stake: 100 },
      '/v1/me/cool-off': { days: 1 },
      '/v1/me/self-exclusion': { months: 6 },
      [`/v1/players/${other.id}/block`]: {},
      [`/v1/players/${other.id}/unblock`]: {},
    };
    let expected = await version();
    for (const [path, body] of Object.entries(requests)) {
      const post = (sent = body) => player.post(path, sent, { key: path });
      const lock = await sandbox.database.hold('lock remembered_replies in exclusive mode');
      const racing = [post(), post()];
      await sandbox.database.blocked('with_idempotency(', 2);
      await lock.release();
      const replies = [...(await Promise.all(racing)), await post()];

      replies.forEach((reply) => assert.deepEqual(bodyOf(reply), replies[0].body));
      assert.equal(replies.filter(({ headers }) => headers['idempotency-replayed']).length, 2);
      assert.equal(await version(), ++expected, path);
      problemOf(await post({ ...body, stake: 1 }), 422, 'key_reused');
    }
  });

  it('remembers a refusal under its key', async () => {
    const player = await sandbox.player();
    const lobby = await player.host();
    problemOf(await player.post('/v1/me/close', {}, { key: 'first' }), 409, 'account_in_use');
    await player.leave(lobby);
    problemOf(await player.post('/v1/me/close', {}, { key: 'first' }), 409, 'account_in_use');
    bodyOf(await player.post('/v1/me/close', {}, { key: 'second' }));
  });
});
