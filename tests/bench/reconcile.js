/**
 * @file Times `ledger reconcile` on generated books and statements, in a PostgreSQL of its own.
 *
 *     BARRICADE=build/release/barricade node tests/bench/reconcile.js 1000000
 *
 * Needs GNU time.
 */
import { execFileSync, spawnSync } from 'node:child_process';

import { unguarded } from '../e2e/books/ledger.js';
import { Cluster, postgresProgram } from '../e2e/support/cluster.js';
import { Database } from '../e2e/support/database.js';

const LINES = Number(process.argv[2] ?? 100_000);
const dayOf = (n) => `2024-04-${String(1 + (n % 30)).padStart(2, '0')}`;

/** Every tenth movement is a transfer to the bank, all of one amount and with no reference. */
const BOOKS = unguarded(`
  insert into installation values (true, 'USD', false);
  insert into transactions (id, kind, key, reference, memo, posted_at)
  select n, case n % 10 when 0 then 'manual' else 'deposit' end::transaction_kind, 'bench:' || n,
         case when n % 10 > 0 then 'ch_' || n end, 'Bench', timestamptz '2024-04-01Z' + n % 30 * interval '1 day'
  from generate_series(1, ${LINES}) n;
  insert into transfers (transaction_id, line, debit_kind, credit_kind, amount)
  select n, 1, case n % 10 when 0 then 'bank' else 'cash' end::account_kind,
         case n % 10 when 0 then 'cash' else 'suspense' end::account_kind, 500
  from generate_series(1, ${LINES}) n`);

/** Each statement's exit code, and its rows. */
const STATEMENTS = {
  'Every line matches': [0, (n) => (n % 10 > 0 ? `ch_${n},charge,5.00` : `po_${n},payout,-5.00`)],
  'No line matches': [1, (n) => (n % 10 > 0 ? `py_${n},charge,6.00` : `po_${n},payout,-6.00`)],
};

const database = await Database.migrated(await Cluster.create());
const psql = ['-Xq', '-v', 'ON_ERROR_STOP=1', database.url, '-c', BOOKS, '-c', 'vacuum analyze'];
execFileSync(postgresProgram('psql'), psql);

console.log('| Statement | Lines | Wall s | CPU s | Peak MiB |');
for (const [name, [code, row]] of Object.entries(STATEMENTS)) {
  const rows = Array.from({ length: LINES }, (_, i) => `${dayOf(i + 1)},${row(i + 1)}\n`);
  const command = ['ledger', 'reconcile', '-', '--database-url', database.url];
  const { status, stderr } = spawnSync(
    'time',
    ['-qf', '%e %U %S %M', process.env.BARRICADE, ...command],
    {
      input: `date,reference,type,amount\n${rows.join('')}`,
      stdio: ['pipe', 'ignore', 'pipe'],
      encoding: 'utf8',
    },
  );
  if (status !== code) {
    throw new Error(`${name}: exit code ${status}: ${stderr}`);
  }
  const [wallS, userS, systemS, peakKib] = stderr.split(' ').map(Number);
  const figures = [wallS, userS + systemS, peakKib / 1024].map((figure) => figure.toFixed(1));
  console.log(`| ${[name, LINES, ...figures].join(' | ')} |`);
}
