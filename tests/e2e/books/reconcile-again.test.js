/** @file Reconciling with days beyond the period, after other runs, and after corrections. */
import assert from 'node:assert/strict';
import { describe, it } from 'node:test';

import { byHand, CashBooks, deposit, fee, payout } from './cash-books.js';
import { unguarded } from './ledger.js';

const days = (from, to) => [`--from=2025-${from}`, `--to=2025-${to}`];
const MARCH = days('03-01', '03-31');
const APRIL = days('04-01', '04-30');

const file = (...rows) =>
  ['date,reference,type,amount,fee', ...rows.map((row) => `2025-${row}`), ''].join('\n');
const SALE = '03-03,a_1,charge,50.00,0';
const open = (more = {}) => CashBooks.open({ '2025-03-03': [deposit('a_1', 5000)], ...more });

async function agrees(books, ...args) {
  const { differences, found } = await books.reconcile(...args);
  assert.equal(differences, 0, JSON.stringify(found));
}

const proposed = async (books, ...args) => (await books.reconcile(...args)).proposed;

const failure = (books, through) =>
  books.database.value(`select coalesce(max(detail), '') from period_checks('2025-${through}')
                        where name = 'reconciled' and not passed`);

describe('a row from beyond the period', () => {
  it('may be a fee that its own period booked in a total', async () => {
    const books = await open({ '2025-03-31': [fee(1300)], '2025-04-01': [fee(300)] });
    const rows = ['03-10,,fee,-10.00,0', '03-30,,fee,-3.00,0', '04-28,,fee,-3.00,0'];
    const april = await books.reconcile(file(...rows.slice(1)), ...APRIL, '--closing-balance=34');
    assert.deepEqual([april.differences, april.found], [0, [['other_period', '', -300, null]]]);
  });

  it('may be a withdrawal that was paid without a reference', async () => {
    const books = await open({ '2025-03-30': [payout('', 700)], '2025-04-01': [payout('', 800)] });
    const rows = ['03-30,po_1,payout,-7.00,0', '03-31,po_2,payout,-8.00,0'];
    await agrees(books, file(SALE, ...rows), ...MARCH, '--closing-balance=50');
    await agrees(books, file(...rows), ...APRIL, '--closing-balance=50');
  });

  it('may be in parts, or have been corrected', async () => {
    const books = await open({
      '2025-03-30': [
        ...[deposit('a_2', 900), deposit('a_3', 500), byHand('suspense', 'cash', 100, '', 1)],
        ...[byHand('bank', 'cash', 750), byHand('cash', 'bank', 50, '', 1)],
      ],
    });
    const rows = ['03-30,a_2,charge,4.00,0', '03-30,a_2,charge,5.00,0', '03-30,a_3,charge,4.00,0'];
    rows.push('03-30,po_1,payout,-7.00,0');
    await agrees(books, file(SALE, ...rows), ...MARCH, '--closing-balance=56');
    await agrees(books, file(...rows), ...APRIL, '--closing-balance=56');
  });

  it('is proposed once, though its day is closed', async () => {
    const books = await open();
    await books.close('2025-03-31');
    const args = [file('03-30,,payout,-7.00,0'), ...APRIL, '--closing-balance=43'];
    assert.equal((await proposed(books, ...args)).length, 1);
    await books.post({ '2025-05-03': [byHand('bank', 'cash', 700)] });
    await agrees(books, ...args);
  });
});

describe('nothing is proposed', () => {
  const waiting = (debit, amount, reference) => `
    insert into proposals (kind, debit, credit, amount, reference, reason, proposer)
    values ('transfer', '${debit}', 'cash', ${amount}, '${reference}', 'By hand', 1);`;

  it('for what waits for approval in other sums, or under another reference', async () => {
    const books = await open({
      '2025-04-01': [waiting('provider_fees', 1400, 'all'), waiting('bank', 700, 'mine')],
      '2025-04-02': [byHand('bank', 'cash', 800, 'undated')],
    });
    const rows = ['03-03,a_1,charge,50.00,1.50', '03-20,,fee,-12.50,0'];
    rows.push('03-21,po_1,payout,-7.00,0', '03-22,po_2,payout,-8.00,0');
    const report = await books.reconcile(file(...rows), ...MARCH);
    assert.deepEqual([report.differences, report.proposed], [4, []]);
    assert(report.findings.items.every(({ note }) => /not proposed/.test(note)));
  });

  it("for a player's withdrawal that came back", async () => {
    const books = await open({ '2025-03-10': [payout('po_1', 700)] });
    const rows = ['03-10,po_1,payout,-7.00,0', '03-14,po_1,payout,7.00,0'];
    const report = await books.reconcile(file(SALE, ...rows), ...MARCH);
    assert.deepEqual([report.differences, report.proposed], [1, []]);
  });

  it("for a payout while an equal withdrawal's row may be beyond the file", async () => {
    const books = await open({ '2025-04-03': [payout('', 700)] });
    assert.deepEqual(await proposed(books, file(SALE, '03-30,po_1,payout,-7.00,0'), ...MARCH), []);
  });

  it("for some days' fees, once their month has booked them in a total", async () => {
    const books = await open({ '2025-03-31': [fee(150)] });
    const march = file('03-03,a_1,charge,50.00,1.50');
    await books.reconcile(march, ...MARCH, '--closing-balance=1');
    assert.deepEqual(await proposed(books, march, ...days('03-01', '03-07')), []);
    const late = file('04-02,,fee,-0.10,0', '04-03,,fee,-0.10,0');
    assert.deepEqual(await proposed(books, late, ...days('03-29', '04-04')), []);
  });
});

it('a fee is proposed without the reference of a deposit, which would be refused', async () => {
  assert.deepEqual(await proposed(await open(), file(SALE, '03-03,a_1,fee,-1.00,0'), ...MARCH), [
    ['provider_fees', 'cash', 100, '2025-03-03', null],
  ]);
});

it('a payout is not taken for a withdrawal that was requested after it', async () => {
  const books = await open({ '2025-04-20': [payout('', 700)] });
  assert.deepEqual(await proposed(books, file(SALE, '03-30,po_1,payout,-7.00,0'), ...MARCH), [
    ['bank', 'cash', 700, '2025-03-30', 'po_1'],
  ]);
});

it('equal withdrawals without references each find a row from their request on', async () => {
  const books = await open({ '2025-03-31': [payout('', 700)], '2025-04-01': [payout('', 701)] });
  await books.database.run(
    unguarded(`update transfers set amount = 700 where amount = 701;
               update withdrawals set requested_at = '2025-03-28Z' where id = 1`),
  );
  const rows = ['03-28,po_1,payout,-7.00,0', '04-01,po_2,payout,-7.00,0'];
  await agrees(books, file(SALE, ...rows), ...MARCH, '--closing-balance=57');
  await agrees(books, file(...rows), ...APRIL, '--closing-balance=50');
});

it('a posting may be reversed in parts', async () => {
  const back = (amount, corrects) => byHand('cash', 'bank', amount, '', corrects);
  const books = await open({
    '2025-03-10': [byHand('bank', 'cash', 750), back(500, 1), back(250, 2)],
  });
  await agrees(books, file(SALE), ...MARCH, '--closing-balance=50');
});

it('a run in the wrong time zone does not put a deposit in a closed period for good', async () => {
  const books = await open({ '2025-04-01': [deposit('night', 500)] });
  await books.close('2025-03-31');
  const args = [file('04-01 00:30:00,night,charge,5.00,0'), ...APRIL, '--closing-balance=55'];
  await books.reconcile(...args, '--time-zone=Europe/Berlin');
  await agrees(books, ...args);
  assert.equal(await failure(books, '04-30'), '');
});

describe("the close's check", () => {
  it('passes with an opening balance from before the first statement', async () => {
    const books = await open({ '2025-02-28': [byHand('cash', 'equity', 2000)] });
    await agrees(books, file(SALE), ...MARCH, '--closing-balance=70');
    assert.equal(await failure(books, '03-31'), '');
  });

  it('fails for days with no statement, or whose differences cancel out', async () => {
    const books = await open();
    await agrees(books, file(SALE), ...days('03-01', '03-10'));
    await agrees(books, file(), ...days('03-21', '03-31'), '--closing-balance=50');
    assert.match(await failure(books, '03-31'), /2025-03-11/);
    const unbooked = file('03-12,a_2,charge,9.00,0', '03-13,po_1,payout,-9.00,0');
    await books.reconcile(unbooked, ...days('03-11', '03-20'));
    assert.match(await failure(books, '03-31'), /2025-03-11/);
    await books.post({ '2025-03-12': [deposit('a_2', 900), byHand('bank', 'cash', 900)] });
    await agrees(books, unbooked, ...days('03-11', '03-20'));
    assert.equal(await failure(books, '03-31'), '');
  });
});
