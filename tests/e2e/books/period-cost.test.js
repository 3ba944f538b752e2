/** @file What a report of one period reads does not grow with the periods before and after it. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { bulk, closed, Ledger, unguarded } from './ledger.js';
import { Cluster } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { until } from '../support/wait.js';

const GROWTH_MAX = 1.5;
const DUELS_A_DAY = 100;
const PERIOD_DAYS = 3;
/** A step that reads fewer would show the dozen totals of each period. */
const ROWS_LEAST = 1000;

const dayOf = (number) => new Date(Date.UTC(2024, 3, 1 + number)).toISOString().slice(0, 10);

const commandsFor = (from, to) => [
  ...['trial-balance', 'solvency'].map((name) => `report ${name} --as-of ${to}`),
  ...[
    ...['fees', 'summary-journal', 'player-days', 'player-days --player p_100001'],
    ...['wallets', 'wallets:p_100001', 'escrow:m_100001'].map(
      (account) => `statement --account liabilities:${account}`,
    ),
  ].map((name) => `report ${name} --from ${from} --to ${to}`),
  ...['hledger', 'csv'].map(
    (format) => `ledger export --format ${format} --from ${from} --to ${to}`,
  ),
];

/** The rows and index entries that sessions have read. Each tells of its own as it ends. */
async function rowsRead(database) {
  const others = `select count(*) from pg_stat_activity
                  where datname = current_database() and pid <> pg_backend_pid()`;
  return until('the sessions to end', async () => {
    const [busy, rows] = (
      await database.run(`${others};
        select 1 + sum(pg_stat_get_tuples_returned(oid)) from pg_class
        where relnamespace = 'public'::regnamespace`)
    ).split('\n');
    return busy === '0' && Number(rows);
  });
}

/** All periods but the last are closed. The middle one has a posting that was dated back from the last. */
async function costsWith(periods) {
  const database = await Database.migrated(await Cluster.shared());
  const ledger = Object.assign(new Ledger(), { database });
  const [days, middle] = [periods * PERIOD_DAYS, Math.floor(periods / 2) * PERIOD_DAYS];
  const ends = Array.from({ length: periods - 1 }, (_, i) => dayOf((i + 1) * PERIOD_DAYS - 1));
  await database.run(`
    insert into installation values (true, 'USD', true);
    ${bulk(days * DUELS_A_DAY, 50, days)}
    ${unguarded(`
      insert into transactions (id, kind, key, posted_at, dated_on)
      values (1e6, 'manual', 'late', '${dayOf(days - 1)} 23:00Z', '${dayOf(middle + 1)}');
      insert into transfers (transaction_id, line, debit_kind, credit_kind, amount)
      values (1e6, 1, 'provider_fees', 'cash', 1)`)}
    ${ends.map(closed).join(';')}`);
  await database.run('vacuum analyze');

  const steps = [
    ...commandsFor(dayOf(middle), dayOf(middle + PERIOD_DAYS - 1)),
    ...commandsFor(dayOf(middle + 1), dayOf(middle + 1)),
    ...commandsFor(dayOf(days - 2), dayOf(days - 2)),
    'report aged',
    `ledger close --through ${dayOf(days - 1)} --reason test --override test`,
  ].map((command) => [command, () => ledger.output(...command.split(' '))]);
  for (const kinds of ['wallet', 'fees']) {
    const range = `'${dayOf(middle)} 00:00Z', '${dayOf(middle + PERIOD_DAYS)} 00:00Z'`;
    const sql = `select find_transactions('{${kinds}}', null, ${range}, null, 50)`;
    steps.push([sql, () => database.run(sql)]);
  }

  const costs = [];
  let before = await rowsRead(database);
  for (const [name, step] of steps) {
    await step();
    const after = await rowsRead(database);
    costs.push([name, after - before]);
    before = after;
  }
  return costs;
}

it('no report of a period or of a day reads much more with ten times the periods', async (t) => {
  const [few, many] = await Promise.all([costsWith(3), costsWith(30)]);
  const figures = many.map(([name, rows], index) => [name, few[index][1], rows]);
  t.diagnostic(figures.map(([name, a, b]) => `${name} ${a}/${b}`).join('\n'));
  assert(figures.some(([, , b]) => b > PERIOD_DAYS * DUELS_A_DAY * 4));
  assert.deepEqual(
    figures.filter(([, a, b]) => b > GROWTH_MAX * Math.max(a, ROWS_LEAST)),
    [],
  );
});
