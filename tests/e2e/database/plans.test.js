/**
 * @file The work of a join or a move must not grow with the live matches. Statistics that were
 * taken while there were none tempt the planner to read a whole index for one row.
 */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { barricade, flags } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const MATCHES = 40;

/** A backend hands in its counters when it exits. */
async function stopCounting({ node, database }) {
  await node.stop();
  await until('the backends to exit', () =>
    database.value(`select count(*) = 1 from pg_stat_activity where datname = current_database()`),
  );
}

it('a move, a join and an ending find their match by its id', async (t) => {
  const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
  const { database, node } = sandbox;
  await database.run(`
    insert into matches (status, version, players, stake, mode, format, clock, seat_count,
                         rules_version, fee_bps, turn_ms, reconnect_ms, ready_ms, rtt_max_ms,
                         silence_ms, return_ms, outage_void_ms)
    select 'closed', 2, '{}', 0, 'classic', 'duel', 'turn', 2, 1, 0, 1, 1, 1, 1, 1, 1, 1
    from generate_series(1, 3000)`);
  await database.run('vacuum analyze matches');

  const plan = { matches: MATCHES, rate: 2 * MATCHES, 'warm-up': 0, seconds: 1 };
  const load = ['load', '--url', `http://${node.address}`, ...flags(plan)];
  const { code, stderr } = await barricade(load, { patienceMs: 120_000 });
  assert.equal(code, 0, stderr);

  await stopCounting(sandbox);
  const scans = (index) =>
    database.value(`select idx_scan from pg_stat_user_indexes where indexrelname = '${index}'`);
  const renewals = await database.value('select sum(beats) from nodes');
  assert((await scans('matches_pkey')) > 2 * MATCHES);
  assert((await scans('live_matches_by_owner')) < 2 * renewals + MATCHES);
  assert((await scans('endings_by_time')) < MATCHES);
});

for (const idlePlayers of [0, 500]) {
  it(`signing in, joining and ending read no other player's rows, after ${idlePlayers} accounts`, async (t) => {
    const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
    const { database } = sandbox;
    await database.run(`
      with opened as (insert into wallets select from generate_series(1, ${idlePlayers}) returning id)
      insert into players (id, username) select id, 'idle_' || id from opened`);
    await database.run('vacuum analyze');

    const matches = [];
    while (matches.length < MATCHES) {
      matches.push(await sandbox.match({ stake: 100 }));
    }
    for (const match of matches) {
      await match.play('e2');
      await match.resign(1);
    }

    await stopCounting(sandbox);
    const readWhole = await database.value(`
      select json_object_agg(indexrelname, idx_tup_read / idx_scan) from pg_stat_user_indexes
      where relname in ('identities', 'players', 'engagements', 'match_events')
        and idx_tup_read > 4 * idx_scan`);
    assert.equal(readWhole, null);
  });
}
