/** @file Running totals equal their plain definitions: as kept, as migrated, and as audited. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { before, describe, it } from 'node:test';

import { Cluster } from '../support/cluster.js';
import { Database } from '../support/database.js';
import { giveHistory } from '../support/history.js';
import { barricade } from '../support/program.js';
import { PATIENCE_MS } from '../support/wait.js';

const SEED = Number(process.env.SEED ?? 1);
const STEPS = 1000;

const read = (name) => fs.readFileSync(new URL(name, import.meta.url), 'utf8');

describe(`after random play (SEED=${SEED})`, () => {
  let database, endedAt;

  before(async () => {
    database = await Database.migrated(await Cluster.shared());
    const printed = await database.run(
      `
      ${['clock', 'definitions', 'random_play'].map((name) => read(`totals/${name}.sql`)).join('')}
      set jit = off;
      set timezone = 'UTC';
      select setseed(1.0 / ${SEED}), play_at_random(${STEPS});
      select now()`,
      { patienceMs: 10 * PATIENCE_MS },
    );
    endedAt = printed.split('\n').at(-1);
  });

  it('every figure and flag has been right at each step, and every rule has been met', async () => {
    assert.deepEqual(await database.value('select array_agg(distinct kind) from flags'), [
      'one_way',
      'early_resignations',
      'shared_address',
      'outside_help',
    ]);
    assert.equal(await database.value('select count(distinct kind) from payment_totals'), 5);
  });

  it('the migration gives the totals that were kept', async () => {
    const copied = `players matches appearances match_events transactions transfers deposits
                    withdrawals flags suspicions unseatings jobs`.split(/\s+/);
    await database.run(`
      create schema migrated;
      set search_path = migrated, test, public, pg_catalog;
      set test.now = '${endedAt}';
      ${copied.map((table) => `create table ${table} as table public.${table};`).join('\n')}
      alter table players add primary key (id), add rating integer default 0,
                          add staked_rating integer default 0;
      alter table appearances drop matches_before, drop played_ms_before, drop staked_before,
                              drop net_before;
      alter table suspicions drop staked;
      create index appearances_by_time on appearances (player_id);
      create table screening as select timestamptz 'infinity' as up_to;
      ${read('../../../migrations/0030_running_totals.sql')}`);

    for (const query of [
      `select player_id, match_id, matches_before, played_ms_before, staked_before, net_before
       from appearances`,
      'select * from pair_games',
      'select * from funded_wins',
      'select * from payment_totals where amount <> 0',
      'select * from evidence',
      'select player_id, other_id, kind, games, cited, staked, staked_squares, won from evidence_totals',
      'select accused_id, match_id, reporter_id, staked from suspicions',
    ]) {
      const rowsOf = (schema) =>
        database.run(`set search_path = ${schema}; select q::text from (${query}) q order by 1`);
      const kept = await rowsOf('public');
      assert.notEqual(kept, '', query);
      assert.equal(await rowsOf('migrated'), kept, query);
    }
    const wrong = await database.value(`
      select count(*) from migrated.evidence_totals t
      where due <> meets_rule(t::text::public.evidence_totals)`);
    assert.equal(wrong, 0);
  });
});

it('the audit finds each total that is wrong', async () => {
  const database = await Database.migrated(await Cluster.shared());
  await database.run(`insert into installation (currency, sandbox) values ('USD', true);
                      select open_account(sha256('ada'), 'ada', 1000)`);
  await giveHistory(database, { id: 'p_1' }, 12, { opponents: 2, payments: true });
  await database.audit();

  for (const [table, column, checks] of [
    ['appearances', 'net_before', ['activity_totals']],
    ['appearances', 'staked_before', ['activity_totals']],
    ['pair_games', 'number', ['pair_games']],
    ['payment_totals', 'amount', ['payment_totals']],
    ['funded_wins', 'amount', ['funded_wins', 'payment_totals']],
    ['evidence', 'won', ['evidence']],
    ['evidence_totals', 'won', ['evidence']],
    ['wallet_checkpoints', 'available', ['wallet_checkpoints']],
  ]) {
    const shift = (by) =>
      database.run(`set session_replication_role = replica;
                    update ${table} set ${column} = ${column} + ${by}`);
    await shift(100);
    const { stdout } = await barricade(['ledger', 'audit', '--database-url', database.url]);
    assert.deepEqual([...new Set(stdout.match(/(?<=\[)\w+(?=\]$)/gm))], checks, table);
    await shift(-100);
  }
});
