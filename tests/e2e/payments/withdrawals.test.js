/** @file Asking for a withdrawal, its holds and its outcome, and its race with a match's start. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import { postOk, lose, toldOfUnseating } from '../accounts/helpers.js';
import { deliver, revoked } from '../accounts/provider.js';
import { amended, AMOUNT_MAX, failed, paid } from './events.js';
import {
  balance,
  repeatWithKey,
  statement,
  times,
  RealMoneySandbox,
  verdicts,
  withdraw,
} from './real-money-sandbox.js';
import { Match, seat } from '../support/match.js';
import { problemOf } from '../support/rest.js';
import { sleep, until } from '../support/wait.js';

const LARGE = 10_000;
const RACES = 24;

describe('a withdrawal', () => {
  const sandbox = RealMoneySandbox.forSuite({ 'large-withdrawal': LARGE, 'recent-days': 3 });
  before(() => sandbox.addNode());

  const ask = (player, amount, node = sandbox.node) =>
    node.request('POST', '/v1/withdrawals', { token: player.token, body: { amount } });

  async function holdsOn(player, amount) {
    const { holds, status } = await sandbox.order(await withdraw(player, amount));
    assert.equal(status === 'held', holds.length > 0);
    return holds;
  }

  it('leaves the balance at once, is sent, and ends paid', async () => {
    const player = await sandbox.player({ funds: 3000 });
    const asked = await withdraw(player, 1200);
    assert.deepEqual([asked.status, asked.ended_at], ['approved', null]);
    assert.deepEqual(await balance(player), [1800, 0]);

    const { order } = await sandbox.provider.received(asked);
    const data = { id: asked.id, amount: 1200, currency: 'USD', sandbox: false };
    assert.deepEqual(order, {
      type: 'withdrawal.requested',
      timestamp: asked.requested_at,
      data: { ...data, player_id: player.id, deposit_references: [player.funding.data.reference] },
    });
    await sandbox.sent(asked);
    const moved = await sandbox.moved(async () => {
      const replies = await sandbox.sendAtOnce(times(6, () => paid(asked)));
      assert.deepEqual(verdicts(replies), Array(6).fill('paid'));
    });
    assert.deepEqual(moved, { withdrawals: -1200, cash: 1200 });
    assert.equal((await sandbox.order(asked)).reference, `out_${asked.id}`);
    assert.equal((await player.read('/v1/withdrawals')).items[0].status, 'paid');
  });

  it('is returned once if it fails, and keeps the account open until then', async () => {
    const player = await sandbox.player({ funds: 3000 });
    const asked = await withdraw(player, 3000);
    problemOf(await player.post('/v1/me/close'), 409, 'balance_not_empty');
    const replies = await sandbox.sendAtOnce(times(6, () => failed(asked)));
    assert.deepEqual(verdicts(replies), Array(6).fill('failed'));
    assert.deepEqual(await statement(player), [
      ['deposit', 3000],
      ['withdrawal', -3000],
      ['withdrawal_returned', 3000],
    ]);
  });

  it('keeps the first of outcomes that contradict each other', async () => {
    const player = await sandbox.player({ funds: 3000 });
    const [gone, back, raced] = await Promise.all(times(3, () => withdraw(player, 1000)));
    problemOf(await sandbox.send(amended(paid(gone), { amount: 999 })), 409, 'conflict');
    await sandbox.deliver(paid(gone));
    await sandbox.deliver(failed(back));
    for (const event of [failed(gone), paid(back), amended(paid(gone), { reference: 'twice' })]) {
      problemOf(await sandbox.send(event), 409, 'conflict');
    }
    await until('a warning', () =>
      sandbox.node.log.some(
        ({ type, subject, code }) =>
          type === 'withdrawal.paid' && subject === back.id && code === 'conflict',
      ),
    );
    problemOf(await sandbox.send(paid({ id: 'w_999999', amount: 1 })), 404, 'unknown_withdrawal');

    const replies = await sandbox.sendAtOnce([paid(raced), failed(raced)]);
    const { status } = await sandbox.order(raced);
    assert.deepEqual(verdicts(replies), ['conflict', status]);
    assert.deepEqual(await balance(player), [status === 'paid' ? 1000 : 2000, 0]);
  });

  it('is refused for a bad amount, or more than there is', async () => {
    const player = await sandbox.player({ funds: 1000 });
    const version = () => sandbox.database.value('select sum(version) from account_versions');
    const was = await version();
    for (const amount of [0, -1, 0.5, '5', null, AMOUNT_MAX + 1]) {
      problemOf(await ask(player, amount), 400, 'bad_amount');
    }
    for (const amount of [1001, AMOUNT_MAX]) {
      problemOf(await ask(player, amount), 409, 'insufficient_funds');
    }
    assert.equal(await version(), was);
  });

  it('never overdraws with others on two nodes, and is listed to its player alone', async () => {
    const [player, other] = await sandbox.players(2, { funds: 1000 });
    const replies = await Promise.all(times(12, (i) => ask(player, 300, sandbox.nodes[i % 2])));
    assert.deepEqual(verdicts(replies), [
      ...Array(3).fill('approved'),
      ...Array(9).fill('insufficient_funds'),
    ]);
    assert.deepEqual(await balance(player), [100, 0]);
    const sizes = (await player.pages('/v1/withdrawals', 2)).map(({ length }) => length);
    assert.deepEqual(sizes, [2, 1]);
    assert.deepEqual((await other.read('/v1/withdrawals')).items, []);
  });

  for (const funds of [1000, 5000]) {
    it(`of 1000 from ${funds} happens once under an Idempotency-Key`, async () => {
      const player = await sandbox.player({ funds });
      await repeatWithKey(player, '/v1/withdrawals', { amount: 1000 });
      assert.deepEqual(await balance(player), [funds - 1000, 0]);
    });
  }

  it('stays open during self-exclusion and cooling off', async () => {
    const player = await sandbox.player({ funds: 1000 });
    await postOk(player, '/v1/me/self-exclusion', { months: 6 });
    await postOk(player, '/v1/me/cool-off', { days: 1 });
    assert.deepEqual(await holdsOn(player, 1000), []);
  });

  it('is held when large, whole or split up', async () => {
    const [whole, split] = await sandbox.players(2, { funds: 3 * LARGE });
    assert.deepEqual(await holdsOn(whole, LARGE), ['large']);
    await sandbox.deliver(failed(await withdraw(split, LARGE - 1)));
    await sandbox.deliver(paid(await withdraw(split, LARGE / 2)));
    assert.deepEqual(await holdsOn(split, LARGE / 2 - 1), []);
    assert.deepEqual(await holdsOn(split, 1), ['large']);
  });

  it("is held when it draws on the player's recent deposits", async () => {
    const player = await sandbox.player({ funds: 1000 });
    await sandbox.deposit(player, 500);
    await sandbox.ageDeposits(player, '71 hours');
    assert.deepEqual(await holdsOn(player, 1000), []);
    assert.deepEqual(await holdsOn(player, 1), ['recent_deposits']);
    await sandbox.ageDeposits(player, '1 hour');
    assert.deepEqual(await holdsOn(player, 499), []);
  });

  it("is held when it draws on winnings from an opponent's recent deposit", async () => {
    const [winner, regular] = await sandbox.players(2, { funds: 1000 });
    const newcomer = await sandbox.player();
    await sandbox.deposit(newcomer, 500);
    await lose(regular, winner, 500);
    await sandbox.deposit(regular, 500);
    await lose(newcomer, winner, 500);
    assert.deepEqual(await holdsOn(winner, 1420), []);
    assert.deepEqual(await holdsOn(winner, 1), ['recent_deposits']);
    await sandbox.ageDeposits(newcomer, '3 days');
    assert.deepEqual(await holdsOn(winner, 419), []);
  });

  it('lists every reason for its hold', async () => {
    const player = await sandbox.player();
    await sandbox.deposit(player, LARGE);
    await deliver(sandbox.node, revoked(player));
    const body = { suspended: true, reason: 'Collusion' };
    await postOk(
      await addStaff(sandbox, 'support'),
      `/v1/staff/players/${player.id}/suspension`,
      body,
    );
    const holds = await holdsOn(player, LARGE);
    assert.deepEqual(holds, ['large', 'recent_deposits', 'unverified', 'suspended']);
  });

  it('is sent only once approved, and returned if rejected', async () => {
    const player = await sandbox.player();
    await sandbox.deposit(player, 1000);
    const [good, bad] = [await withdraw(player, 600), await withdraw(player, 400)];
    const listed = async (status) =>
      (await sandbox.finance.read(`/v1/staff/withdrawals?status=${status}`)).items
        .filter(({ player_id }) => player_id === player.id)
        .map(({ id }) => id);
    assert.deepEqual(await listed('held'), [bad.id, good.id]);
    problemOf(await sandbox.finance.get('/v1/staff/withdrawals?status=odd'), 400, 'bad_field');
    problemOf(await sandbox.send(paid(good)), 409, 'conflict');

    const target = `/v1/staff/withdrawals/${good.id}/decision`;
    problemOf(await sandbox.finance.post(target, { approved: true }), 400, 'bad_field');
    problemOf(await sandbox.finance.post(target, { reason: 'Known' }), 400, 'bad_field');
    await repeatWithKey(sandbox.finance, target, { approved: true, reason: 'Known' });
    await sandbox.sent(good);
    assert.deepEqual(
      [await listed('held'), await listed('pending')],
      [[bad.id], [bad.id, good.id]],
    );

    const replies = await Promise.all(times(2, () => sandbox.decideWithdrawal(bad, false)));
    assert.deepEqual(verdicts(replies), ['already_decided', 'rejected']);
    problemOf(await sandbox.decideWithdrawal(good, false), 409, 'already_decided');
    problemOf(await sandbox.decideWithdrawal({ id: 'w_999999' }, true), 404, 'unknown_withdrawal');
    assert.deepEqual(await balance(player), [400, 0]);
    assert.deepEqual(sandbox.provider.of(bad), []);
    assert.deepEqual(
      await sandbox.database.rows(`select action, subject, reason from staff_log
                                 where subject in ('${good.id}', '${bad.id}') order by id`),
      [
        { action: 'withdrawal.approve', subject: good.id, reason: 'Known' },
        { action: 'withdrawal.reject', subject: bad.id, reason: 'Looked into' },
      ],
    );
  });

  const confirm = (id, players) =>
    players.forEach(({ socket }) => socket.send({ type: 'ready', id }));

  it('unseats its player if it commits while the start waits for a lock', async () => {
    const players = await sandbox.players(2, { funds: 500 });
    const id = await seat(players);
    const lock = await sandbox.database.hold('lock matches in exclusive mode');
    confirm(id, players);
    await sandbox.database.blocked('commit_batch');
    await withdraw(players[1], 1);
    await lock.release();
    assert.equal((await toldOfUnseating(players, players[1]))[1], 'insufficient_funds');
    assert.deepEqual(await players[0].money(), [500, 0]);
    assert.deepEqual(await players[1].money(), [499, 0]);
  });

  it('is refused if it waits for a start that has the wallet', async () => {
    const players = await sandbox.players(2, { funds: 500 });
    const id = await seat(players);
    const lock = await sandbox.database.hold('lock pots in exclusive mode');
    confirm(id, players);
    await sandbox.database.blocked('commit_batch');
    const reply = ask(players[1], 1);
    await sandbox.database.blocked('request_withdrawal');
    await lock.release();
    problemOf(await reply, 409, 'insufficient_funds');
    const match = await Match.started(id, players);
    assert.deepEqual(await match.money(), Array(2).fill([0, 500]));
  });

  it('races a start for the same money, and exactly one of them gets it', async (t) => {
    let starts = 0;
    // The withdrawal is later after each of its wins, and earlier after each loss, so that the
    // rounds gather where the two meet.
    let delayMs = 0;
    for (let round = 0; round < RACES; round++) {
      const players = await sandbox.players(2);
      await Promise.all(players.map((player) => sandbox.deposit(player, 500)));
      const racer = players[round % 2];
      const id = await seat(players);
      const [reply] = await Promise.all([
        sleep(Math.max(0, delayMs)).then(() => ask(racer, 500, sandbox.nodes[(round >> 1) % 2])),
        sleep(Math.max(0, -delayMs)).then(() => confirm(id, players)),
      ]);
      const told = await racer.socket.next(['started', 'unseated']);
      const started = told.type === 'started';
      assert.deepEqual(
        [reply.body.code, told.code, await racer.money()],
        started
          ? ['insufficient_funds', undefined, [0, 500]]
          : [undefined, 'insufficient_funds', [0, 0]],
      );
      starts += started;
      delayMs += started ? -4 : 4;
    }
    t.diagnostic(`The start won ${starts} of ${RACES}`);
  });
});
