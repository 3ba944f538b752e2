/** @file The company's own money, and postings by hand that are dated back. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { lose } from '../accounts/helpers.js';
import { RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { rowId } from '../support/database.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { until } from '../support/wait.js';
import { audit, Key, recompute, sealed, succeed, tamperedCopy } from './chain.js';
import { closed } from './ledger.js';

const transfer = (debit, credit, amount, more) => ({
  kind: 'transfer',
  debit,
  credit,
  amount,
  ...more,
});
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10);

async function balances({ finance }, query = '') {
  const { items } = await finance.read(`/v1/staff/reports/trial-balance${query}`);
  return Object.fromEntries(items.map(({ account, debit, credit }) => [account, debit - credit]));
}

describe('our own money', () => {
  const sandbox = RealMoneySandbox.forSuite();
  const revenue = async () => -(await balances(sandbox))['revenue:fees'];

  it('moves without changing revenue, and is cover while it is in the bank', async () => {
    const [loser, winner] = await sandbox.players(2, { funds: 500 });
    await lose(loser, winner, 500);
    for (const [terms, surplus] of [
      [transfer('provider_fees', 'cash', 30), 50],
      [transfer('bank', 'cash', 900), 50],
      [transfer('equity', 'bank', 45), 5],
      [transfer('equity', 'cash', 10), -5],
      [transfer('cash', 'bank', 100), -5],
      [transfer('bank', 'equity', 25), 20],
    ]) {
      await sandbox.postByHand(terms);
      assert.equal(await revenue(), 80);
      const { items } = await sandbox.finance.read('/v1/staff/reports/solvency');
      assert.deepEqual(items.at(-1), { item: 'surplus', amount: surplus });
      assert.equal(await sandbox.database.value('select surplus from own_balances()'), surplus);
    }
    await until('the running total to take them in', () =>
      sandbox.database.value(`select (own_balances()).surplus = 20 and surplus = 20
                                     and through = (select max(id) from transactions) from own_totals`),
    );
    const now = await balances(sandbox);
    assert.deepEqual(
      ['assets:cash', 'assets:bank', 'expenses:provider_fees', 'equity:owners'].map(
        (name) => now[name],
      ),
      [160, 780, 30, 30],
    );
    const { total } = await sandbox.finance.read('/v1/staff/transactions?account=surplus');
    assert.equal(total.debits - total.credits, 20);
    const { stdout, findings } = await audit(sandbox.database);
    assert.deepEqual(findings, []);
    assert.match(stdout, /^Bank +780\n.*^Provider fees +30\n.*^Equity +-30$/ms);
  });

  it('is never set against fees, though a fee can go back to a player', async () => {
    const payout = await sandbox.database.value(
      "select 't_' || id from transactions where kind = 'payout'",
    );
    for (const own of ['cash', 'bank', 'equity', 'provider_fees']) {
      for (const corrects of [null, payout]) {
        problemOf(
          await sandbox.propose(transfer('fees', own, 1, { corrects })),
          409,
          'changes_revenue',
        );
        problemOf(
          await sandbox.propose(transfer(own, 'fees', 1, { corrects })),
          409,
          'changes_revenue',
        );
      }
    }
    const { id } = await sandbox.player();
    await sandbox.postByHand(transfer('fees', 'wallet', 5, { player_id: id, corrects: payout }));
    assert.equal(await revenue(), 75);
  });

  it('can be taken back out of fees, once, where 0.1.0 booked it there', async () => {
    const { database } = sandbox;
    await database.run(`insert into proposals (kind, reason, proposer, debit, credit, amount)
                        select 'transfer', 'Earnings', min(id), 'fees', 'cash', 60 from staff`);
    const id = await database.value('select max(id) from proposals');
    problemOf(await sandbox.decide({ id: `a_${id}` }), 409, 'changes_revenue');
    await database.run(`
      update proposals set decider = (select max(id) from staff), decided_at = now(),
        transaction_id = post_one('manual', 'proposal:${id}', array[transfer('fees', 'cash', 60)])
      where id = ${id}`);
    const old = `t_${await database.value('select max(id) from transactions')}`;
    const undo = (amount) => transfer('equity', 'fees', amount, { corrects: old });
    problemOf(await sandbox.propose(undo(61)), 409, 'changes_revenue');
    problemOf(
      await sandbox.propose(transfer('fees', 'cash', 1, { corrects: old })),
      409,
      'changes_revenue',
    );
    await sandbox.postByHand(undo(20));
    const twins = [
      bodyOf(await sandbox.propose(undo(40))),
      bodyOf(await sandbox.propose(undo(40))),
    ];
    const replies = await Promise.all(twins.map((proposal) => sandbox.decide(proposal)));
    assert.deepEqual(replies.map(({ body }) => body.code ?? body.status).sort(), [
      'approved',
      'changes_revenue',
    ]);
    assert.equal(await revenue(), 75);
  });
});

describe('a posting by hand with a date', () => {
  const key = new Key();
  const sandbox = RealMoneySandbox.forSuite({ 'signing-key': key.file });
  const fee = (amount, date) => transfer('provider_fees', 'cash', amount, { date });
  const feesBy = async (day) =>
    (await balances(sandbox, `?as_of=${day}`))['expenses:provider_fees'];
  const close = (through) =>
    succeed(
      'ledger',
      'close',
      '--override=Made up',
      '--through',
      through,
      '--reason',
      'Month end',
      '--database-url',
      sandbox.database.url,
    );
  const frozen = (through) =>
    sandbox.database.value(
      `select balance from period_totals where through = '${through}' and kind = 'provider_fees'`,
    );

  it('counts on that day, even before the first posting, and shows both dates', async () => {
    await sandbox.postByHand(transfer('bank', 'equity', 1000, { date: '2019-12-31' }));
    const done = await sandbox.postByHand(fee(7, '2020-01-31'));
    assert.equal(done.date, '2020-01-31');
    const shown = await sandbox.finance.read(`/v1/staff/transactions/${done.transaction_id}`);
    assert.deepEqual([shown.date, shown.posted_at], ['2020-01-31', done.decided_at]);
    assert.deepEqual([await feesBy('2020-01-30'), await feesBy('2020-01-31')], [undefined, 7]);
    const listed = async (query) =>
      (await sandbox.finance.read(`/v1/staff/transactions?${query}`)).items.map(({ id }) => id);
    assert.deepEqual(await listed('from=2020-01-31&to=2020-01-31'), [shown.id]);
    assert.deepEqual(await listed('from=2020-02-01'), []);
  });

  it('is refused if that is no day, or has not begun', async () => {
    for (const date of [
      '2020-02-30',
      '31.01.2020',
      '2020-01-31T10:00:00Z',
      '0020-01-31',
      '',
      20200131,
    ]) {
      problemOf(await sandbox.propose(fee(1, date)), 400, 'bad_field');
    }
    problemOf(await sandbox.propose(fee(1, daysAgo(-2))), 409, 'future_date');
    await sandbox.postByHand(fee(1, daysAgo(0)));
  });

  it('is refused if its period is closed, when proposed or by the time of its approval', async () => {
    const waiting = bodyOf(await sandbox.propose(fee(1, '2020-01-31')));
    await sandbox.database.run(closed('2020-01-31'));
    problemOf(await sandbox.decide(waiting), 409, 'period_closed');
    problemOf(await sandbox.propose(fee(1, '2019-06-01')), 409, 'period_closed');
    await assert.rejects(
      sandbox.database.run(
        "select post_one('manual', 'x', array[transfer('bank', 'cash', 1)], dated_on => '2020-01-31')",
      ),
      /the books are closed for 2020-01-31/,
    );
    assert.equal(bodyOf(await sandbox.decide(waiting, false)).status, 'rejected');
    await sandbox.postByHand(fee(10, '2020-02-01'));
  });

  it('is waited for by a close, however far back it lies', async () => {
    const proposal = bodyOf(await sandbox.propose(fee(100, '2020-02-01')));
    const lock = await sandbox.database.hold('lock table proposals in share mode');
    const approval = sandbox.decide(proposal);
    await sandbox.database.blocked('staff_decide_proposal');
    const closing = close('2021-01-31');
    await sandbox.database.blocked('close_period');
    await lock.release();
    bodyOf(await approval);
    await closing;
    assert.equal(await frozen('2021-01-31'), 117);
  });

  it('waits for a close that has begun, and is then refused', async () => {
    const proposal = bodyOf(await sandbox.propose(fee(100, '2021-02-01')));
    const lock = await sandbox.database.hold('lock table period_totals in share mode');
    const closing = close('2022-01-31');
    await sandbox.database.blocked('close_period');
    const approval = sandbox.decide(proposal);
    await sandbox.database.blocked('staff_decide_proposal');
    await lock.release();
    await closing;
    problemOf(await approval, 409, 'period_closed');
    assert.equal(await frozen('2022-01-31'), 117);
  });

  it('leaves no wallet or debt below zero on any day since', async () => {
    const { id } = await sandbox.player();
    const move = (debit, credit, amount, date) =>
      transfer(debit, credit, amount, { player_id: id, date });
    for (const [up, down] of [
      [
        ['house', 'wallet'],
        ['wallet', 'house'],
      ],
      [
        ['owed', 'house'],
        ['house', 'owed'],
      ],
    ]) {
      await sandbox.postByHand(move(...up, 50, '2023-01-10'));
      await sandbox.postByHand(move(...down, 30, '2023-01-20'));
      await sandbox.postByHand(move(...up, 500, '2023-01-30'));
      problemOf(await sandbox.propose(move(...down, 1, '2023-01-09')), 409, 'insufficient_funds');
      problemOf(await sandbox.propose(move(...down, 21, '2023-01-10')), 409, 'insufficient_funds');
      await sandbox.postByHand(move(...down, 20, '2023-01-10'));
    }
    const { items } = await sandbox.finance.read(`/v1/staff/reports/player-days?player=${id}`);
    assert.deepEqual(
      items.map(({ day, closing }) => [day, closing]),
      [
        ['2023-01-10', 30],
        ['2023-01-20', 0],
        ['2023-01-30', 500],
      ],
    );
  });

  it("can be a withdrawal's outcome, from the day of its request", async () => {
    const player = await sandbox.player({ funds: 100 });
    for (const outcome of ['paid', 'failed']) {
      const order = await withdraw(player, 40);
      await sandbox.sent(order);
      await sandbox.database.run(
        `update withdrawals set requested_at = '2023-03-01Z' where id = ${rowId(order.id)}`,
      );
      const terms = { kind: 'withdrawal_outcome', withdrawal_id: order.id, outcome };
      problemOf(await sandbox.propose({ ...terms, date: '2023-02-28' }), 409, 'date_too_early');
      const { transaction_id } = await sandbox.postByHand({ ...terms, date: '2023-03-01' });
      assert.equal(
        (await sandbox.finance.read(`/v1/staff/transactions/${transaction_id}`)).date,
        '2023-03-01',
      );
    }
  });

  it('is sealed with both dates, so the audit finds one that is changed, removed or added', async () => {
    const { database } = sandbox;
    const [dated, plain] = [
      await sandbox.postByHand(fee(1, '2023-05-31')),
      await sandbox.postByHand(fee(1)),
    ];
    await sealed(database);
    await sandbox.node.stop();
    assert.deepEqual(
      await recompute(database),
      await database.rows('select * from seals order by seq'),
    );
    const checks = async (books) => (await audit(books, { 'public-key': key.publicFile })).checks;
    await database.run(
      `alter database ${await database.value('current_database()')} set datestyle = 'German'`,
    );
    assert.deepEqual(await checks(database), []);

    const redate = ({ transaction_id }, date) =>
      `update transactions set dated_on = ${date} where id = ${rowId(transaction_id)}`;
    assert.deepEqual(await checks(await tamperedCopy(sandbox, redate(dated, "'2023-06-01'"))), [
      'posting_date',
      'seal',
    ]);
    for (const [proposal, date] of [
      [dated, "'2023-06-01'"],
      [dated, 'null'],
      [plain, "'2023-06-01'"],
    ]) {
      const both = `${redate(proposal, date)}; update proposals set dated_on = ${date} where id = ${rowId(proposal.id)}`;
      assert.deepEqual(await checks(await tamperedCopy(sandbox, both)), ['seal']);
    }
  });
});
