/** @file The month-end guide of docs/finance.md, followed through two months on a real-money server. */
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { statementFile } from './cash-books.js';
import { Key, sealed, succeed } from './chain.js';
import { lose } from '../accounts/helpers.js';
import { addStaff } from '../accounts/staff.js';
import { amended, chargeback, deposit, paid, refunded } from '../payments/events.js';
import { RealMoneySandbox, withdraw } from '../payments/real-money-sandbox.js';
import { Child } from '../support/child.js';
import { barricade } from '../support/program.js';
import { bodyOf, problemOf } from '../support/rest.js';

const SEED = Number(process.env.SEED ?? 1);

const NOVEMBER = statementFile('month.csv');
const [HEADER] = NOVEMBER.split('\n');
const DECEMBER = `${HEADER}
txn_16,2026-12-01 00:20:00,2026-12-03 00:00:00,usd,80.00,2.62,77.38,charge,ch_D1,
txn_17,2026-12-15 09:00:00,2026-12-15 09:00:00,usd,-5.00,0.00,-5.00,fee,,Monthly fee
txn_18,2026-12-20 09:00:00,2026-12-20 09:00:00,usd,-150.00,0.00,-150.00,payout,po_3,sweep
`;
const PERIODS = {
  november: ['--from=2026-11-01', '--to=2026-11-30', '--closing-balance=135.36'],
  december: ['--from=2026-12-01', '--to=2026-12-31', '--closing-balance=57.74'],
};

describe('two month ends', () => {
  const sandbox = new RealMoneySandbox();
  const key = new Key();
  let ada, bob;
  after(() => sandbox.close());

  const command = (args, input) =>
    barricade([...args, '--database-url', sandbox.database.url], { input });
  const output = (...args) => succeed(...args, '--database-url', sandbox.database.url);
  const report = async (...args) =>
    JSON.parse(await output('report', ...args, '--format=json')).items;

  async function reconcile(file, flags) {
    const { code, stdout, stderr } = await command(
      ['ledger', 'reconcile', '-', '--format=json', ...flags],
      file,
    );
    assert(code < 2, stderr);
    return JSON.parse(stdout);
  }

  async function moveTo(time) {
    await sealed(sandbox.database);
    await sandbox.node.stop();
    await sandbox.cluster.restartAt(new Date(time));
    await sandbox.node.start();
    sandbox.finance = await addStaff(sandbox, 'finance');
    sandbox.approver = await addStaff(sandbox, 'finance');
  }

  async function pay(player, reference, amount) {
    const event = amended(deposit(player, amount), { reference });
    await sandbox.deliver(event);
    return event;
  }

  async function checks(through) {
    const { checks } = await sandbox.finance.read(`/v1/staff/periods/checks?through=${through}`);
    return checks.filter(({ passed }) => !passed).map(({ check }) => check);
  }

  async function audit() {
    await sealed(sandbox.database);
    await output('ledger', 'audit', '--public-key', key.publicFile);
  }

  /** Debits less credits, by the trial balance, which hledger must agree with. */
  async function balances(through, next) {
    const items = await report('trial-balance', '--as-of', through);
    const ours = Object.fromEntries(
      items.map(({ account, debit, credit }) => [account, debit - credit]),
    );
    const journal = await output('ledger', 'export', '--format=hledger');
    const hledger = async (...args) => {
      const child = new Child('hledger', ['-f', '-', ...args]);
      child.process.stdin.end(journal);
      assert.equal((await child.ended()).code, 0, child.stderr);
      return child.stdout;
    };
    await hledger('check', '--strict');
    const lines = (await hledger('balance', '--depth', '2', '-e', next, '-N', '-O', 'csv'))
      .trim()
      .split('\n')
      .slice(1);
    const theirs = lines
      .map((line) => JSON.parse(`[${line}]`))
      .map(([account, text]) => [account, Math.round(100 * parseFloat(text))]);
    const moved = Object.entries(ours).filter(
      ([account, amount]) => amount !== 0 && account.includes(':'),
    );
    assert.deepEqual(Object.fromEntries(theirs), Object.fromEntries(moved));
    return ours;
  }

  before(async () => {
    await sandbox.openAt(new Date('2026-11-30T13:36:00Z'), { 'signing-key': key.file });
    let cyd;
    [ada, bob, cyd] = await sandbox.players(3);
    await pay(ada, 'ch_A1', 10000);
    await pay(bob, 'ch_B1', 5000);
    const disputed = await pay(cyd, 'ch_C1', 20000);
    const returned = await pay(bob, 'ch_B2', 2500);
    for (const name of ['kid', 'remy', 'nobody', 'susp', 'cyd']) {
      await pay({ id: 'p_999' }, `ch_${name}`, 3000);
    }
    await lose(ada, bob, 4100);
    await lose(bob, ada, 4100);
    const order = await withdraw(ada, 6000);
    bodyOf(await sandbox.decideWithdrawal(order, true));
    await sandbox.deliver(amended(paid(order), { reference: 'tr_W1' }));
    await sandbox.deliver(amended(chargeback(disputed), { reference: 'dp_C1' }));
    await sandbox.deliver(amended(refunded(returned), { reference: 're_1' }));
    await moveTo('2026-12-01T00:00:03Z');
    await pay(ada, 'ch_late', 4000);
  });

  it("November's statement differs by the fees and the transfers, which it proposes", async () => {
    assert.deepEqual(await checks('2026-11-30'), ['reconciled', 'audited']);
    const first = await reconcile(NOVEMBER, PERIODS.november);
    assert.equal(first.differences, 3);
    const proposals = first.proposals.items;
    assert.deepEqual(
      proposals.map(({ debit, amount, date, reference }) => [debit, amount, date, reference]),
      [
        ['bank', 1000, '2026-11-30', 'po_1'],
        ['bank', 10000, '2026-11-30', 'po_2'],
        ['provider_fees', 3464, '2026-11-30', null],
      ],
    );
    const made = [];
    for (const proposal of proposals) {
      made.push(bodyOf(await sandbox.propose(proposal)));
    }
    const waiting = await reconcile(NOVEMBER, PERIODS.november);
    assert.deepEqual([waiting.differences, waiting.proposals.items], [3, []]);
    for (const proposal of made) {
      bodyOf(await sandbox.decide(proposal));
    }
    const earnings = { debit: 'equity', credit: 'bank', amount: 1000, date: '2026-11-30' };
    await sandbox.postByHand({ kind: 'transfer', ...earnings });
  });

  it("November's cash proves to the provider's balance, with one timing difference", async () => {
    await reconcile(NOVEMBER, []);
    assert((await checks('2026-11-30')).includes('reconciled'), 'with no closing balance');
    const { differences, balance, findings } = await reconcile(NOVEMBER, PERIODS.november);
    assert.deepEqual(
      [differences, balance.cash, balance.timing, balance.closing],
      [0, 9536, 4000, 13536],
    );
    assert.deepEqual(
      findings.items.map((f) => [f.outcome, f.reference]),
      [['timing_difference', 'ch_late']],
    );
  });

  it(`never agrees once a row is changed, dropped or added (SEED=${SEED})`, async () => {
    let state = SEED;
    const below = (bound) => (state = (state * 48271) % 2147483647) % bound;
    const cents = (text) => Math.round(100 * text);
    const text = (amount) => (amount / 100).toFixed(2);
    const withMoney = (row, gross, fee) =>
      Object.assign([...row], { 4: text(gross), 5: text(fee), 6: text(gross - fee) });
    const some = () => (1 + below(5000)) * (below(2) ? 1 : -1);
    const CHANGES = [
      () => [],
      (row) => [row, row],
      (row) => [row, Object.assign([...row], { 0: 'txn_new', 8: below(2) ? 'ch_new' : '' })],
      (row) => [withMoney(row, cents(row[4]) + some(), cents(row[5]))],
      (row) => [withMoney(row, cents(row[4]), cents(row[5]) + some())],
      (row) => [withMoney(row, -cents(row[4]), cents(row[5]))],
      (row) => [Object.assign([...row], { [4 + below(3)]: text(some()) })],
      (row) => [Object.assign([...row], { 3: 'eur' })],
      (row) => [Object.assign([...row], { 8: `${row[8]}x` })],
    ];
    const rows = NOVEMBER.trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
    // Without the closing balance, so that the pairing has to find each by itself.
    const flags = ['ledger', 'reconcile', '-', ...PERIODS.november.slice(0, 2)];
    const fileOf = (changed) => [HEADER, ...changed.map((row) => row.join(',')), ''].join('\n');
    for (const [index, row] of rows.entries()) {
      for (const change of [
        CHANGES[0],
        CHANGES[1 + (index % 8)],
        CHANGES[1 + below(8)],
        CHANGES[1 + below(8)],
      ]) {
        const file = fileOf(rows.flatMap((other) => (other === row ? change(row) : [other])));
        const { code, stdout } = await command(flags, file);
        assert([1, 2].includes(code) && !stdout.includes('agrees'), file);
      }
    }
    assert.equal((await reconcile(fileOf(rows), PERIODS.november)).differences, 0);
  });

  it('closes November only once it is audited and solvent, or with a reason', async () => {
    const close = (...flags) => command(['ledger', 'close', '--through=2026-11-30', ...flags]);
    await audit();
    const refused = await close('--reason=November');
    assert.match(refused.stdout, /^reconciled +yes .*\naudited +yes .*\nsolvent +NO .* fall short/);
    assert.deepEqual([refused.code, /--override/.test(refused.stderr)], [1, true]);
    const body = { through: '2026-11-30', reason: 'November' };
    problemOf(await sandbox.finance.post('/v1/staff/periods', body), 409, 'checks_failed');

    await sandbox.postByHand({
      kind: 'transfer',
      debit: 'bank',
      credit: 'equity',
      amount: 5000,
      date: '2026-11-30',
    });
    assert.deepEqual(await checks('2026-11-30'), ['audited']);
    await audit();
    assert.equal((await close()).code, 2);
    assert.deepEqual(await report('periods'), []);
    assert.equal((await close('--reason=November')).code, 0);

    const books = await balances('2026-11-30', '2026-12-01');
    const figures = [
      'assets:cash',
      'assets:bank',
      'revenue:fees',
      'expenses:provider_fees',
      'equity:owners',
    ];
    assert.deepEqual(
      figures.map((account) => books[account]),
      [9536, 15000, -1312, 3464, -4000],
    );
  });

  it('December agrees too, and a later movement of cash undoes that', async () => {
    await pay(bob, 'ch_D1', 8000);
    await lose(ada, bob, 500);
    await moveTo('2027-01-01T09:00:00Z');
    for (const proposal of (await reconcile(DECEMBER, PERIODS.december)).proposals.items) {
      await sandbox.postByHand(proposal);
    }
    const { differences, balance, findings } = await reconcile(DECEMBER, PERIODS.december);
    assert.deepEqual(
      [differences, balance.opening, balance.cash, balance.timing],
      [0, 13536, 5774, 0],
    );
    assert.deepEqual(
      findings.items.map((f) => [f.outcome, f.reference]),
      [['timing_difference', 'ch_late']],
    );

    const slip = { kind: 'transfer', amount: 100, date: '2026-12-31' };
    const wrong = await sandbox.postByHand({ ...slip, debit: 'bank', credit: 'cash' });
    assert.deepEqual(await checks('2026-12-31'), ['reconciled', 'audited']);
    await sandbox.postByHand({
      ...slip,
      debit: 'cash',
      credit: 'bank',
      corrects: wrong.transaction_id,
    });
    assert.equal((await reconcile(DECEMBER, PERIODS.december)).differences, 0);
    await audit();
    await output('ledger', 'close', '--through=2026-12-31', '--reason=December');

    const books = await balances('2026-12-31', '2027-01-01');
    assert.deepEqual([books['assets:cash'], books['revenue:fees']], [5774, -1312 - 80]);
    const periods = await report('periods');
    assert.deepEqual(
      [...new Set(periods.map(({ status, override }) => `${status} ${override}`))],
      ['same null'],
    );
  });
});
