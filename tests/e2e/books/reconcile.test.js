/** @file `barricade ledger reconcile`, run by a database user who may only read. */
import assert from 'node:assert/strict';
import { before, describe, it } from 'node:test';
import { fileURLToPath } from 'node:url';

import { Cluster } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { barricade } from '../support/program.js';

const BOOKS = `
  insert into installation (currency, sandbox) values ('EUR', false);
  select receive_deposit('dep_001', 'nobody', null, 2500, '{"*": 18}');
  select receive_deposit('000123', 'nobody', null, 123450, '{"*": 18}');
  select receive_deposit('123456789012', 'nobody', null, 725, '{"*": 18}');
  select receive_deposit('dep_004', 'nobody', null, 900, '{"*": 18}');
  select receive_chargeback('cb_7', '000123', 1000, true);
  select receive_chargeback('cb_8', 'dep_late', 300, false);
  insert into staff (name, role, token_sha256, expires_at)
  values ('fin', 'finance', sha256('fin'), 'infinity');
  select staff_refund_deposit(1, 'unknown player', 3);
  select staff_refund_deposit(1, 'unknown player', 4);
  select receive_outcome(1, true, 725, 'po_9');
  select post_one('manual', 'fee', array[transfer('house', 'cash', 150)], 'fee_1', 'monthly fee');
  select post_one('manual', 'no reference', array[transfer('house', 'cash', 1)], null, 'rounding');

  create role reader login in role pg_read_all_data;
  alter role reader set default_transaction_read_only = on;`;

const AGREEING = [
  'dep_001,25.00',
  '000123,1234.50',
  '123456789012,7.25',
  'dep_004,9.00',
  'cb_7,-10.00',
  'cb_7,10.00',
  'po_9,-7.25',
  'fee_1,-1.50',
];
const PAST = ['--from=2020-01-01', '--to=2020-01-31'];
const EVER = ['--from=2020-01-01', '--to=2199-01-01'];

const statement = (rows) => ['reference,amount', ...rows, ''].join('\n');

describe('barricade ledger reconcile', () => {
  let url;
  before(async () => {
    const database = await Database.migrated(await Cluster.shared());
    await database.run(BOOKS);
    url = `${database.url}${database.url.includes('?') ? '&' : '?'}user=reader`;
    assert.equal(await new Database(url).value('select current_user'), 'reader');
  });

  const reconcile = (input, ...args) =>
    barricade(['ledger', 'reconcile', '-', ...args, '--database-url', url], { input });

  it('exits with 0 when every line matches, even outside the period', async () => {
    const { code, stdout, stderr } = await reconcile(statement(AGREEING), ...PAST);
    assert.equal(code, 0, stdout + stderr);
    assert.match(stdout, /^matched +8 +1267\.00 +1267\.00 +0\.00$/m);
    assert.match(stdout, /^Period +2020-01-01 \(--from\) to 2020-01-31 \(--to\)/m);
    assert.doesNotMatch(stdout, /dep_001/);
  });

  it('lists each difference, and totals both sides', async () => {
    const rows = ['DEP_001,25', 'dep_001,25', '123,1234.05', '1.23457E+11,7.25', 'cb_7,-10'];
    rows.push('cb_8,-3', 'w_1,-7.25', 'fee_1,-1.50', 'dep_004,$9', 'stray,1');
    const { code, stdout } = await reconcile(
      statement(rows),
      ...EVER,
      '--format=json',
      '--show=all',
    );
    assert.equal(code, 1);
    const { differences, findings, summary } = JSON.parse(stdout);
    assert.deepEqual(
      findings.items.map((f) => [f.outcome, f.reference, f.line, f.statement, f.books, f.kind]),
      [
        ['different_amount', '123', 4, 123405, 123450, 'deposit'],
        ['different_currency', 'dep_004', 10, null, 900, 'deposit'],
        ['duplicated', 'DEP_001', 2, 2500, null, 'deposit'],
        ['missing_from_books', 'stray', 11, 100, null, null],
        ['missing_from_statement', 'cb_7', null, null, 1000, 'chargeback_reversal'],
        ['not_yet_booked', 'cb_8', 7, -300, null, 'chargeback'],
        ['pending', 'w_2', null, null, null, 'withdrawal'],
        ['matched', 'dep_001', 3, 2500, 2500, 'deposit'],
        ['matched', '1.23457E+11', 5, 725, 725, 'deposit'],
        ['matched', 'cb_7', 6, -1000, -1000, 'chargeback'],
        ['matched', 'w_1', 8, -725, -725, 'withdrawal'],
        ['matched', 'fee_1', 9, -150, -150, 'manual'],
      ],
    );
    assert.equal(differences, 6);
    assert.match(findings.items[5].note, /waits for its deposit/);
    assert.match(findings.items[6].note, /outcome is unknown/);
    assert.deepEqual(summary.items.at(-1), {
      outcome: 'total',
      count: 12,
      statement: 127055,
      books: 126700,
      difference: 355,
    });
  });

  it('takes the period from a file as a spreadsheet saved it', async () => {
    const file = new URL('../../unit/statement/samples/german-1252.csv', import.meta.url);
    const args = ['ledger', 'reconcile', fileURLToPath(file), '--database-url', url, '--show=all'];
    const { stdout, stderr } = await barricade([...args, '--format=csv']);
    assert.match(stdout, /^matched,000123,6,2026-03-15,1234\.50,1234\.50,0\.00,deposit,t_\d+,/m);
    assert.match(stderr, /2026-03-02 \(the statement's first date\) to 2026-03-31/);
    assert.match(stderr, /^Skipped +1 .* line 10$/m);
  });

  it('exits with 2 and no report when it cannot tell, and says why', async () => {
    for (const [input, args, message] of [
      [statement(['a,1.234']), PAST, /line 2: "1\.234" .* --decimal-mark/],
      [statement(['a,1']), [], /no dates .* --from and --to/],
      [statement([]), ['--from=2020-02-30'], /--from must be a date/],
      [statement([]), ['--from=2020-02-02', '--to=2020-02-01'], /period .* is empty/],
      [statement([]), ['--format=xml'], /--format must be one of/],
      ['PK\x03\x04', PAST, /workbook/],
    ]) {
      const { code, stdout, stderr } = await reconcile(input, ...args);
      assert.deepEqual([code, stdout], [2, '']);
      assert.match(stderr, message);
    }
    const options = ['--decimal-mark', 'comma', '--units', 'minor'];
    const settled = await reconcile(statement(['dep_001,2.500']), ...PAST, ...options);
    assert.equal(settled.code, 0, settled.stdout + settled.stderr);
  });
});
