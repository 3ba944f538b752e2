/** @file `barricade ledger reconcile`: how it pairs a statement with the books. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';

import {
  byHand,
  CashBooks,
  chargeback,
  deposit,
  fee,
  order,
  payout,
  statementFile,
} from './cash-books.js';
import { barricade } from '../support/program.js';

const MARCH = ['--from=2025-03-01', '--to=2025-03-31'];
const APRIL = ['--from=2025-04-01', '--to=2025-04-30'];

const csv =
  (header) =>
  (...rows) =>
    [header, ...rows, ''].join('\n');
const plain = csv('reference,amount');
const dated = csv('date,reference,type,amount');
const withFees = csv('date,reference,type,amount,fee');

describe("providers' own files, with no flags", () => {
  const run = async (name, currency, postings) =>
    (await CashBooks.open({ '2025-03-14': postings }, currency)).reconcile(statementFile(name));

  it("Adyen's fee and payout are missing from the books, and can be proposed", async () => {
    const postings = [deposit('8810000000000011', 60000), deposit('8810000000000022', 40000)];
    const { differences, found, proposed } = await run('adyen-payout.csv', 'USD', postings);
    assert.equal(differences, 2);
    assert.deepEqual(found.slice(0, 2), [
      ['missing_from_books', 'March processing', -1250, null],
      ['missing_from_books', 'transfer 7', -98750, null],
    ]);
    assert.deepEqual(proposed, [
      ['provider_fees', 'cash', 1250, '2025-03-05', null],
      ['bank', 'cash', 98750, '2025-03-05', null],
    ]);
  });

  it("Adyen's chargeback goes by its own reference, and the deposit by another", async () => {
    const postings = [
      deposit('8810000000000033', 5000),
      chargeback('8830000000000033', '8810000000000033', 5000),
    ];
    assert.deepEqual((await run('adyen-chargeback.csv', 'USD', postings)).found, []);
  });

  it("PayPal's denied payment is a difference", async () => {
    const postings = [
      deposit('7AA00000AA0000001', 3000),
      deposit('7AA00000AA0000002', 50000),
      payout('7AA00000AA0000003', 1000),
    ];
    const { found, findings } = await run('paypal-denied.csv', 'USD', postings);
    assert.deepEqual(found, [['missing_from_statement', '7AA00000AA0000002', null, 50000]]);
    assert.match(findings.items[0].note, /status is "Denied"/);
  });

  for (const [name, postings] of Object.entries({
    'paypal-de.csv': [deposit('7DE00000AA0000001', 120050), deposit('7DE00000AA0000002', 2000)],
    'stripe-itemized.csv': [deposit('ch_x1', 4500), payout('po_x2', 500)],
    'mollie-fee.csv': [deposit('tr_made1', 4000), payout('re_made2', 500), fee(58)],
  })) {
    it(`${name} agrees`, async () =>
      assert.equal((await run(name, 'EUR', postings)).differences, 0));
  }
});

describe('a statement of references and amounts', () => {
  let books;
  before(async () => {
    books = await CashBooks.open(
      {
        '2025-03-10': [
          deposit('dep_001', 2500),
          deposit('000123', 123450),
          deposit('8810000000000017', 725),
          deposit('dep_004', 900),
          chargeback('cb_7', '000123', 1000, true),
          chargeback('cb_8', 'dep_late', 300),
          payout('po_9', 725),
          order(901),
          byHand('house', 'cash', 150, 'fee_1'),
        ],
      },
      'EUR',
    );
  });
  const AGREEING = ['dep_001,25.00', '000123,1234.50', '8810000000000017,7.25', 'dep_004,9.00'];
  AGREEING.push('cb_7,-10.00', 'cb_7,10.00', 'po_9,-7.25', 'fee_1,-1.50');

  it('agrees, and proves the balance only when it is given the right one', async () => {
    const said = async (...args) => {
      const { code, stdout } = await books.run(plain(...AGREEING), ...MARCH, ...args);
      assert.match(stdout, /^matched +8 +1267\.00 +1267\.00 +0\.00$/m);
      assert.doesNotMatch(stdout, /dep_001/);
      return [code, stdout.trim().split('\n').at(-1)];
    };
    const agrees = 'The statement agrees with the books.';
    assert.deepEqual(await said(), [
      0,
      `${agrees} To prove the balance too, give --closing-balance.`,
    ]);
    assert.deepEqual(await said('--closing-balance=1,283.26'), [
      0,
      `${agrees} The balance is proved.`,
    ]);
    assert.deepEqual(await said('--closing-balance=1283.27'), [
      1,
      'The statement and the books differ in 1 place: the balance.',
    ]);
  });

  it('lists each difference, and totals both sides', async () => {
    const rows = ['DEP_001,25', 'dep_001,25', '123,1234.05', '8810000000000017,7.25', 'cb_7,-10'];
    rows.push('cb_8,-3', 'w_1,-7.25', 'fee_1,-1.50', 'dep_004,$9', 'stray,1');
    const { differences, found, findings, summary } = await books.reconcile(
      plain(...rows),
      ...MARCH,
      '--show=all',
    );
    assert.deepEqual(found, [
      ['different_amount', '123', 123405, 123450],
      ['different_currency', 'dep_004', null, 900],
      ['duplicated', 'DEP_001', 2500, null],
      ['missing_from_books', 'stray', 100, null],
      ['missing_from_statement', 'cb_7', null, 1000],
      ['not_yet_booked', 'cb_8', -300, null],
      ['pending', 'w_2', null, null],
      ['matched', 'dep_001', 2500, 2500],
      ['matched', '8810000000000017', 725, 725],
      ['matched', 'cb_7', -1000, -1000],
      ['matched', 'w_1', -725, -725],
      ['matched', 'fee_1', -150, -150],
    ]);
    assert.equal(differences, 6);
    assert.match(findings.items[5].note, /waits for its deposit/);
    assert.match(findings.items[6].note, /outcome is unknown/);
    const total = {
      outcome: 'total',
      count: 12,
      statement: 127055,
      books: 126700,
      difference: 355,
    };
    assert.deepEqual(summary.items.at(-1), total);
  });

  it('takes another letter case and lost zeros, but no rounded reference', async () => {
    const changed = (from, to) => plain(...AGREEING).replace(from, to);
    const respelled = await books.reconcile(
      changed('dep_001', 'DEP_001').replace('000123', '123'),
      ...MARCH,
    );
    assert.deepEqual([respelled.differences, respelled.changed_references], [0, 2]);
    for (const number of [
      '8810000000000017.0',
      '"8,810,000,000,000,017"',
      '8\u00a0810\u00a0000\u00a0000\u00a0000\u00a0017',
    ]) {
      const formatted = await books.reconcile(changed('8810000000000017', number), ...MARCH);
      assert.deepEqual([formatted.differences, formatted.changed_references], [0, 1]);
    }
    const other = await books.reconcile(
      changed('8810000000000017', '8810000000000017.1'),
      ...MARCH,
    );
    assert.equal(other.differences, 2);
    for (const rounded of ['8.81E+15', '8810000000000010', '8810000000000020']) {
      const message = await books.refusal(changed('8810000000000017', rounded), ...MARCH);
      assert.match(message, /line 4: a spreadsheet has rounded the reference "8/);
    }
  });

  it('finds the column of references by the books, or asks', async () => {
    const file = (make) => csv('Reference,Number,Ticket,Amount')(...AGREEING.map(make));
    const inThird = file((row, i) => `order-${i},${i + 120},${row}`);
    assert.equal((await books.reconcile(inThird, ...MARCH)).differences, 0);
    const nowhere = file((row, i) => `order-${i},${i + 120},x${row}`);
    assert.match(await books.refusal(nowhere, ...MARCH), /no column holds .* --reference-column/);
    const hardly = file((row, i) => `order-${i},${i + 120},${i === 0 ? '' : 'x'}${row}`);
    assert.match(
      await books.refusal(hardly, ...MARCH),
      /"Ticket" holds only 1 .* --reference-column/,
    );
    assert.equal(
      (await books.reconcile(hardly, ...MARCH, '--reference-column=Ticket')).differences,
      14,
    );
  });

  it('runs for a user who may only read, and says that nothing is on record', async () => {
    await books.database.run(`create role reader login in role pg_read_all_data;
                              alter role reader set default_transaction_read_only = on`);
    const before = await books.database.value('select count(*) from reconciliations');
    const args = [
      'ledger',
      'reconcile',
      '-',
      ...MARCH,
      '--format=csv',
      '--database-url',
      `${books.database.url}&user=reader`,
    ];
    const { code, stdout, stderr } = await barricade(args, { input: plain(...AGREEING) });
    assert.equal(code, 0, stderr);
    assert.match(stdout, /^pending,w_2,,2025-03-10,/m);
    assert.match(stderr, /not on record/);
    assert.equal(await books.database.value('select count(*) from reconciliations'), before);
  });

  it('exits with 2 and no report when it cannot tell, and says why', async () => {
    for (const [input, args, message] of [
      [plain('a,1.234'), MARCH, /line 2: .*"1\.234" .* --decimal-mark/],
      [plain('a,1'), [], /no dates .* --from and --to/],
      [plain(), ['--from=2020-02-30'], /--from must be a date/],
      [plain(), ['--from=2020-02-02', '--to=2020-02-01'], /period .* is empty/],
      [plain(), ['--format=xml'], /--format must be one of/],
      [plain(), [...MARCH, '--time-zone=UTC+2'], /--time-zone must be an IANA name/],
      [plain(), [...MARCH, '--closing-balance=much'], /"much"/],
      [plain(...Array(200).fill('a,90071992547409.91')), MARCH, /too large/],
    ]) {
      assert.match(await books.refusal(input, ...args), message);
    }
  });
});

describe('an item that the two sides put in different months', () => {
  const open = () =>
    CashBooks.open({
      '2025-03-10': [deposit('early', 1000)],
      '2025-03-31': [deposit('slow', 200)],
      '2025-04-01': [deposit('late', 30)],
    });
  const [EARLY, LATE, SLOW] = [
    '2025-03-10,early,charge,10.00',
    '2025-03-31,late,charge,0.30',
    '2025-04-02,slow,charge,2.00',
  ];

  it('is a timing difference in both, once a statement has shown it', async () => {
    const books = await open();
    const short = await books.reconcile(dated(EARLY, LATE), ...MARCH, '--closing-balance=10.30');
    assert.deepEqual(short.found[0], ['missing_from_statement', 'slow', null, 200]);
    assert.match(short.findings.items[0].note, /export those days too/);

    const march = await books.reconcile(
      dated(EARLY, LATE, SLOW),
      ...MARCH,
      '--closing-balance=10.30',
    );
    assert.deepEqual(
      [march.differences, march.balance.cash, march.balance.timing],
      [0, 1200, -170],
    );
    assert.deepEqual(march.found, [
      ['timing_difference', 'late', 30, 30],
      ['timing_difference', 'slow', 200, 200],
    ]);
    await books.close('2025-03-31');

    // What March was proved with has to arrive, however often April is tried.
    for (let tries = 0; tries < 2; tries++) {
      const { found } = await books.reconcile(dated(), ...APRIL);
      assert.deepEqual(found[0], ['missing_from_statement', 'slow', null, 200]);
    }
    const april = await books.reconcile(dated(SLOW), ...APRIL, '--closing-balance=12.30');
    assert.deepEqual([april.differences, april.balance.opening], [0, 1030]);
    assert.deepEqual(april.found, [
      ['timing_difference', 'slow', 200, 200],
      ['timing_difference', 'late', null, 30],
    ]);
  });

  it('is not taken from two statements', async () => {
    const books = await open();
    await books.reconcile(dated(EARLY, LATE, SLOW), ...MARCH);
    const again = (row) => books.reconcile(dated(SLOW, row.replace(/03-\d\d/, '04-05')), ...APRIL);
    assert.deepEqual((await again(EARLY)).found[0], ['duplicated', 'early', 1000, null]);
    await books.close('2025-03-31');
    const { found, findings } = await again(LATE);
    assert.deepEqual(found[0], ['duplicated', 'late', 30, null]);
    assert.match(findings.items[0].note, /statement for 2025-03-31/);
  });

  it('falls where its time zone puts it, in summer time too', async () => {
    const books = await CashBooks.open({ '2025-03-31': [deposit('night', 500)] });
    const file = dated('2025-04-01 01:30:00,night,charge,5.00');
    const outcome = async (...args) =>
      (await books.reconcile(file, ...MARCH, '--show=all', ...args)).found[0][0];
    assert.equal(await outcome(), 'timing_difference');
    assert.equal(await outcome('--time-zone=Europe/Berlin'), 'matched');
    assert.equal(await outcome('--time-zone=Europe/London'), 'timing_difference');
  });
});

describe('postings by hand', () => {
  const SALES = ['2025-03-03,a_1,charge,50.00,1.00', '2025-03-04,a_2,charge,30.00,0.50'];
  const MONTHLY = '2025-03-20,,fee,-12.50,0';
  const open = (postings, later = []) =>
    CashBooks.open({
      '2025-03-03': [deposit('a_1', 5000), deposit('a_2', 3000)],
      '2025-03-20': postings,
      '2025-04-20': later,
    });

  it('may book the fees in any sums, and what is left is proposed', async () => {
    const file = withFees(...SALES, MONTHLY);
    for (const postings of [
      [fee(1400)],
      [fee(100, 'a_1'), fee(50, 'a_2'), fee(1250, 'mine')],
      [byHand('house', 'cash', 1400)],
    ]) {
      assert.deepEqual(
        (await (await open(postings)).reconcile(file, ...MARCH, '--closing-balance=66'))
          .differences,
        0,
      );
    }
    const books = await open([fee(1000)]);
    assert.deepEqual((await books.reconcile(file, ...MARCH)).proposed, [
      ['provider_fees', 'cash', 400, '2025-03-31', null],
    ]);
    await books.post({ '2025-03-21': [fee(401)] });
    assert.deepEqual((await books.reconcile(file, ...MARCH)).proposed, [
      ['cash', 'provider_fees', 1, '2025-03-31', null],
    ]);
  });

  it("clear a closed month's fees late, and fail no month after", async () => {
    const books = await open([]);
    await books.close('2025-03-31');
    const [{ date }] = (await books.reconcile(withFees(...SALES), ...MARCH)).proposals.items;
    assert(date > '2025-03-31');
    await books.post({ '2025-04-20': [fee(150)] });
    const march = await books.reconcile(withFees(...SALES), ...MARCH, '--closing-balance=78.50');
    assert.deepEqual(
      [march.differences, march.found],
      [0, [['timing_difference', '', -150, -150]]],
    );
    assert.equal(
      (await books.reconcile(withFees(), ...APRIL, '--closing-balance=78.50')).differences,
      0,
    );
  });

  it("do not stand for next month's fee of the same amount", async () => {
    const books = await open([fee(1250)]);
    const { found } = await books.reconcile(withFees(MONTHLY.replace('-03-', '-04-')), ...APRIL);
    assert.deepEqual(found, [['missing_from_books', '', -1250, null]]);
  });

  it('may be corrected, or reversed and made again', async () => {
    const file = withFees(...SALES, '2025-03-20,po_1,payout,-70.00,0');
    const sweep = (amount) => byHand('bank', 'cash', amount, 'po_1');
    for (const postings of [
      [sweep(7500), byHand('cash', 'bank', 500, '', 1)],
      [byHand('equity', 'cash', 7000, 'po_1'), byHand('cash', 'equity', 7000, '', 1), sweep(7000)],
    ]) {
      const { differences } = await (
        await open([fee(150), ...postings])
      ).reconcile(file, ...MARCH, '--closing-balance=8.50');
      assert.equal(differences, 0);
    }
  });

  it('are missing from a statement that lacks them, with a reference or none', async () => {
    const books = await open([fee(150), byHand('bank', 'cash', 700)]);
    assert.deepEqual((await books.reconcile(withFees(...SALES), ...MARCH)).found, [
      ['missing_from_statement', '', null, -700],
    ]);
  });

  it("are not proposed for a payout that may be a player's", async () => {
    const books = await open([fee(150), order(700), payout('', 800)]);
    const rows = ['2025-03-20,po_1,payout,-7.00,0', '2025-03-20,po_2,payout,-8.00,0'];
    const { found, proposed } = await books.reconcile(withFees(...SALES, ...rows), ...MARCH);
    assert.deepEqual(
      found.map(([outcome, reference]) => [outcome, reference]),
      [
        ['missing_from_books', 'po_1'],
        ['pending', 'w_1'],
      ],
    );
    assert.deepEqual(proposed, []);
  });
});

it('one entry may stand for several rows under its reference', async () => {
  const books = await CashBooks.open({ '2025-03-03': [deposit('pay_1', 5000)] });
  const parts = (last) => dated('2025-03-03,pay_1,charge,30.00', `2025-03-04,pay_1,charge,${last}`);
  assert.deepEqual((await books.reconcile(parts('20.00'))).found, []);
  assert.equal((await books.reconcile(parts('20.01'))).differences, 2);
});

it("a running balance is the provider's word on the opening and the closing", async () => {
  const books = await CashBooks.open({ '2025-03-03': [deposit('pay_1', 5000)] });
  const file = csv('date,reference,amount,balance')('2025-03-03,pay_1,50.00,70.00');
  const { differences, balance } = await books.reconcile(file);
  assert.deepEqual([differences, balance.provider_opening, balance.opening], [1, 2000, 0]);
  await books.post({ '2025-02-01': [byHand('cash', 'equity', 2000)] });
  const after = await books.reconcile(file);
  assert.deepEqual([after.differences, after.balance.provider_closing], [0, 7000]);
});
