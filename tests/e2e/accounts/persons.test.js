/** @file What the accounts of one verified person share, and that they never play each other. */
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import { before, describe, it } from 'node:test';

import { HOUR_MS, lose, postOk, reasonsOf, refusedSeat, toldOfUnseating } from './helpers.js';
import { verify } from './provider.js';
import { addStaff } from './staff.js';
import { chargeback } from '../payments/events.js';
import { RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { rowId } from '../support/database.js';
import { Match, seat } from '../support/match.js';
import { bodyOf, problemOf, reasonCodes } from '../support/rest.js';
import { until } from '../support/wait.js';

const MIGRATIONS = new URL('../../../migrations/', import.meta.url);

const budgetsOf = (player) => player.read('/v1/me/budgets');
const setBudgets = (player, limits) => postOk(player, '/v1/me/budgets', limits);

async function link(...accounts) {
  const person_id = randomUUID();
  for (const account of accounts) {
    await verify(account, { person_id });
  }
  return accounts;
}

describe('the accounts of one person', () => {
  const sandbox = RealMoneySandbox.forSuite({ 'pair-cap': 2 });
  let far;
  before(async () => (far = await sandbox.addNode()));

  const strangers = (count) => sandbox.players(count, { funds: 2000 });
  const person = async () => link(...(await strangers(2)));

  it('share limits, what is pending and what is used, as the activity shows', async () => {
    const [[one, two], [rival]] = await Promise.all([person(), strangers(1)]);
    await setBudgets(one, { loss_day: 700, stake: 600 });
    await setBudgets(two, { stake: 900 });
    await lose(one, rival, 300);
    const live = await Match.start([two, rival], { stake: 100 });

    const budgets = await budgetsOf(one);
    assert.deepEqual(await budgetsOf(two), budgets);
    assert.deepEqual(budgets.loss_day, { limit: 700, used: 400, pending: null });
    assert.deepEqual([budgets.stake.limit, budgets.stake.pending.limit], [600, 900]);
    for (const account of [one, two]) {
      const { matches, staked, net, in_play } = (await account.read('/v1/me/activity')).day;
      assert.deepEqual([matches, staked, net, in_play], [2, 400, -300, 100]);
    }
    assert.deepEqual([await reasonsOf(one, 300), await reasonsOf(one, 301)], [[], ['over_budget']]);
    await live.resign(0);

    await setBudgets(two, { deposit_day: 100 });
    await sandbox.deposit(two, 100);
    assert.deepEqual((await budgetsOf(one)).deposit_day, { limit: 100, used: 100, pending: null });
    await sandbox.deposit(one, 1, 'suspense');
  });

  it('withdraw a pending looser limit together, and only that', async () => {
    const [one, two] = await person();
    const cancel = (kind) => two.post('/v1/me/budgets/cancel-pending', { kind });
    await setBudgets(one, { stake: 100, loss_day: 200, loss_week: 300 });
    await setBudgets(one, { stake: null, loss_day: 900, loss_week: 1000 });
    await sandbox.database
      .run(`update budget_settings set loosens_at = now() where kind = 'loss_week'
                                and player_id in (${rowId(one.id)}, ${rowId(two.id)})`);
    for (const kind of ['stake', 'stake', 'loss_week', 'loss_month']) {
      assert.deepEqual(bodyOf(await cancel(kind)), await budgetsOf(one));
    }
    const { stake, loss_day, loss_week, loss_month } = await budgetsOf(one);
    assert.deepEqual([stake.limit, stake.pending, loss_day.pending.limit], [100, null, 900]);
    assert.deepEqual([loss_week.limit, loss_month.limit], [1000, null]);
    for (const kind of [undefined, 'loss', 7, ['stake']]) {
      problemOf(await cancel(kind), 400, 'bad_field');
    }
  });

  /** By kind: two accounts' settings and the person's, each a limit, a looser one and its hours to go. */
  const MERGES = {
    stake: [[100], [300], [100]],
    loss_day: [[100, 500, 5], [300], [100, 300, 5]],
    loss_week: [
      [100, 500, 5],
      [200, null, 9],
      [100, 500, 9],
    ],
    loss_month: [[100, null, 5], null, [100, null, 5]],
    deposit_day: [[300, 500, 5], [100], [100]],
    deposit_week: [
      [100, 800, -1],
      [600, 700, 3],
      [600, 700, 3],
    ],
    deposit_month: [[100, null, -1], [null], [null]],
  };

  async function assertMergedBy(merge) {
    const accounts = await Promise.all([sandbox.player(), sandbox.player()]);
    const nowMs = Date.now();
    const at = (hours) => new Date(nowMs + hours * 3_600_000).toISOString();
    const rows = Object.entries(MERGES).flatMap(([kind, settings]) =>
      accounts.flatMap(({ id }, index) => {
        const [limit, looser = null, hours] = settings[index] ?? [];
        const from = hours ? `'${at(hours)}'` : null;
        return settings[index] ? `(${rowId(id)}, '${kind}', ${limit}, ${looser}, ${from})` : [];
      }),
    );
    await sandbox.database.run(`insert into budget_settings values ${rows}`);
    await merge(accounts);
    for (const account of accounts) {
      const budgets = await budgetsOf(account);
      for (const [kind, [, , [limit, looser, hours]]] of Object.entries(MERGES)) {
        const pending = hours ? { limit: looser, from: at(hours) } : null;
        assert.deepEqual([budgets[kind].limit, budgets[kind].pending], [limit, pending], kind);
      }
    }
  }

  it('get the tightest limits when they are linked, and none loosens sooner', () =>
    assertMergedBy((accounts) => link(...accounts)));

  it('get the same from the migration, if they were linked before it', () =>
    assertMergedBy((accounts) => {
      const name = fs.readdirSync(MIGRATIONS).find((file) => file.endsWith('_persons.sql'));
      const [merge] = fs.readFileSync(new URL(name, MIGRATIONS), 'utf8').split(/;$/m);
      const ids = accounts.map(({ id }) => rowId(id));
      return sandbox.database.run(
        `update players set person = 'old' where id in (${ids}); ${merge}`,
      );
    }));

  it('meet in no staked or rated game, but may in a free unrated one', async () => {
    const [one, two] = await strangers(2);
    const earlier = await lose(one, two, 100);
    await link(one, two);

    const rematch = await one.post(`/v1/matches/${earlier.id}/rematch`);
    assert.deepEqual(reasonCodes(problemOf(rematch, 403, 'not_eligible')), ['opponent_blocked']);
    for (const terms of [{ stake: 100 }, { stake: 0 }]) {
      const lobby = await one.host(terms);
      assert.deepEqual(await refusedSeat(two, lobby), ['opponent_blocked']);
      await one.leave(lobby);
    }
    const invited = await one.host({ stake: 100, private: true });
    problemOf(await two.post('/v1/invite/join', { code: invited.code }), 403, 'not_eligible');
    await one.leave(invited);

    const free = await Match.start([one, two], { stake: 0, private: true });
    await free.resign(0);
    await postOk(one, `/v1/matches/${free.id}/rematch`);
    await postOk(two, `/v1/matches/${free.id}/rematch`);
  });

  /** The two come first and have equal ratings, so only their link keeps them apart. */
  async function assertPassedOver(enter) {
    const [one, two] = await person();
    const [other] = await strangers(1);
    for (const player of [one, two, other]) {
      await enter(player);
    }
    const id = await until('a pairing', async () => (await one.seatedAt()) ?? two.seatedAt());
    assert.deepEqual(await Promise.all([one, two, other].map((player) => player.seatedAt())), [
      id,
      null,
      id,
    ]);
    assert.notEqual((await two.read('/v1/queue')).ticket, null);
  }

  for (const stake of [123, 0]) {
    it(`are not paired by the queue for a stake of ${stake}`, () =>
      assertPassedOver(async (player) => bodyOf(await player.post('/v1/queue', { stake }), 202)));
  }

  it('are not paired in an arena', async () => {
    const plan = { name: 'Arena', duration_ms: HOUR_MS, reason: 'Trying' };
    const { id } = await postOk(await addStaff(sandbox, 'ops'), '/v1/staff/arenas', plan);
    await assertPassedOver(async (player) => {
      await player.connect();
      await postOk(player, `/v1/arenas/${id}/join`);
    });
  });

  it('share the pair cap, which the queue passes over', async () => {
    const [[one, two], [rival, twin], [other]] = await Promise.all([
      person(),
      person(),
      strangers(1),
    ]);
    await lose(one, rival, 100);
    await lose(twin, one, 100);
    const lobby = await two.host({ stake: 100 });
    assert.deepEqual(await refusedSeat(rival, lobby), ['opponent_blocked']);
    await two.leave(lobby);

    // The two who are capped come first, and their ratings are the nearest.
    await sandbox.database.run(
      `update ratings set staked_rating = 1000 where player_id = ${rowId(rival.id)}`,
    );
    for (const player of [two, rival, other]) {
      bodyOf(await player.post('/v1/queue', { stake: 111 }), 202);
    }
    const id = await until('a pairing', () => other.seatedAt());
    assert.equal(await two.seatedAt(), id);
    await sandbox.database.run(
      `update ratings set staked_rating = rating where player_id = ${rowId(rival.id)}`,
    );
  });

  /** Confirms each lobby's ready check, and lets their starts go on together once all are decided. */
  async function startTogether(pairs, meanwhile) {
    const ids = [];
    for (const [index, pair] of pairs.entries()) {
      pair.forEach((player) => (player.node = [sandbox.node, far][index]));
      ids.push(await seat(pair));
    }
    const lock = await sandbox.database.hold('lock matches in exclusive mode');
    pairs.forEach((pair, index) =>
      pair.forEach(({ socket }) => socket.send({ type: 'ready', id: ids[index] })),
    );
    await sandbox.database.blocked('commit_batch', pairs.length);
    await meanwhile?.();
    await lock.release();
    return ids;
  }

  async function outcomes(pairs) {
    const ids = await startTogether(pairs);
    const told = await Promise.all(
      pairs.map(([{ socket }], index) => socket.next(['started', 'unseated'], { id: ids[index] })),
    );
    return told.map(({ type, code }) => code ?? type).sort();
  }

  it('cannot pass a loss budget by starting at once on two nodes', async () => {
    const [[one, two], rivals] = await Promise.all([person(), strangers(2)]);
    await setBudgets(one, { loss_day: 999 });
    const pairs = [
      [one, rivals[0]],
      [two, rivals[1]],
    ];
    assert.deepEqual(await outcomes(pairs), ['over_budget', 'started']);
    assert.equal((await budgetsOf(two)).loss_day.used, 500);
  });

  it('cannot pass the pair cap so either', async () => {
    const [[one, two], [rival, twin]] = await Promise.all([person(), person()]);
    await lose(one, rival, 100);
    assert.deepEqual(
      await outcomes([
        [one, rival],
        [two, twin],
      ]),
      ['opponent_blocked', 'started'],
    );
  });

  // Which of these a race comes to is chance, so each is set up here.
  it('decide a start again if another is in its batch, under way, or committed since', async () => {
    const [[one, two], rivals] = await Promise.all([person(), strangers(2)]);
    const ids = [await seat([one, rivals[0]]), await seat([two, rivals[1]])];
    const [first, second] = await sandbox.database.rows(`
      select id as match_id, epoch, 'playing' as status, version, players,
             '[{"seq": 1}]'::json as events, '[{"kind": "stake"}]'::json as postings,
             array(select (select version from account_versions where id = p)
                   from unnest(players) p) as account_versions
      from matches where id in (${ids.map(rowId)}) order by id`);
    const check = (...starts) => `select check_transitions(array(
      select t from json_populate_recordset(null::transition, '${JSON.stringify(starts)}') t))`;
    const verdicts = (...starts) => sandbox.database.value(check(...starts));

    assert.deepEqual(await verdicts(second), ['new']);
    assert.deepEqual(await verdicts(second, first), ['busy', 'new']);
    const underWay = await sandbox.database.hold(check(first));
    assert.deepEqual(await verdicts(second), ['busy']);
    await underWay.release();
    await Match.confirm(ids[0], [one, rivals[0]]);
    await until('the verdict', async () => (await verdicts(second))[0] === 'stale');
    await Match.confirm(ids[1], [two, rivals[1]]);
  });

  it('do not start if they are linked while the start waits for a lock', async () => {
    const pair = await strangers(2);
    await startTogether([pair], () => link(...pair));
    assert.deepEqual(await toldOfUnseating(pair, pair[1]), [
      'opponent_blocked',
      'opponent_blocked',
    ]);
    assert.deepEqual(await pair[0].money(), [2000, 0]);
  });

  it('are all locked by whoever waited while they were linked', async () => {
    const [one, two] = await Promise.all([sandbox.player(), sandbox.player()]);
    const linking = await sandbox.database.hold(
      [one, two]
        .map(({ id }) => `select verify_player(${rowId(id)}, now(), null, null, 'waited')`)
        .join(';'),
    );
    const locking = sandbox.database.hold(`select lock_person(${rowId(two.id)})`);
    await sandbox.database.blocked('lock_person');
    await linking.release();
    const lock = await locking;
    const free = `select id from players where id = ${rowId(one.id)} for no key update skip locked`;
    assert.equal(await sandbox.database.run(free), '');
    await lock.release();
  });

  /** Something done on one account, and the code with which the other loses its place. */
  const CAUSES = {
    'a break': ['cooling_off', (one) => postOk(one, '/v1/me/cool-off', { days: 1 })],
    'a tighter limit': ['over_budget', (one) => setBudgets(one, { stake: 499 })],
    'a chargeback': ['suspended', (one) => sandbox.deliver(chargeback(one.funding))],
    'a suspension': [
      'suspended',
      async ({ id }) =>
        postOk(await addStaff(sandbox, 'support'), `/v1/staff/players/${id}/suspension`, {
          suspended: true,
          reason: 'Abuse',
        }),
    ],
    'a start that uses up the budget': [
      'over_budget',
      async (one) => {
        await setBudgets(one, { loss_week: 599 });
        await Match.start([one, ...(await strangers(1))], { stake: 100 });
      },
    ],
  };

  for (const [name, [code, cause]] of Object.entries(CAUSES)) {
    it(`lose a lobby and a ticket on another node after ${name}`, async () => {
      const [one, host, seeker] = await link(...(await strangers(3)));
      host.node = seeker.node = far;
      const sockets = await Promise.all([host.connect(), seeker.connect()]);
      const { id } = await host.host();
      bodyOf(await seeker.post('/v1/queue', { stake: 500 }), 202);
      await cause(one);
      assert.equal((await sockets[0].next('unseated', { id })).code, code);
      assert.equal((await sockets[1].next('unqueued')).code, code);
      assert.deepEqual(
        [await host.seatedAt(), (await seeker.read('/v1/queue')).ticket],
        [null, null],
      );
    });
  }

  it('keep a seat while a withdrawal leaves the stake, and lose it when one does not', async () => {
    const [player] = await strangers(1);
    const [socket, { id }] = [await player.connect(), await player.host()];
    await withdraw(player, 1500);
    await until('the recheck', () =>
      sandbox.database.value(`select judged_version = version from engagements e
                              join account_versions v on v.id = player_id where match_id = ${rowId(id)}`),
    );
    await withdraw(player, 1);
    assert.equal((await socket.next('unseated', { id })).code, 'insufficient_funds');
  });
});
