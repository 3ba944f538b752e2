/** @file A later version may add a column to any table, while this version's nodes still serve. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { RealMoneySandbox } from '../payments/real-money-sandbox.js';
import { Match, WIN_FOR_SEAT_0 } from '../support/match.js';
import { openOnFirstDay, runJourney } from './upgrade/journey.js';
import { adopted, readReplies } from './upgrade/replies.js';

async function playToPayout(sandbox) {
  const players = [await sandbox.player({ funds: 1000 }), await sandbox.player({ funds: 1000 })];
  const match = await Match.start(players, { stake: 500 });
  await match.play(...WIN_FOR_SEAT_0);
  await match.ended();
  assert.deepEqual(await match.money(), [
    [1420, 0],
    [500, 0],
  ]);
}

it('everything works after a column is added to every table', async (t) => {
  const sandbox = new RealMoneySandbox();
  // Closing runs the audit.
  t.after(() => sandbox.close());
  await openOnFirstDay(sandbox);
  // So that the node's connections have prepared their statements on the old tables.
  await playToPayout(sandbox);

  const tables = await sandbox.database.value(`
    select array_agg(oid::regclass::text) from pg_class
    where relnamespace = 'public'::regnamespace and relkind in ('r', 'p') and not relispartition`);
  assert(tables.includes('matches'));
  // A transaction each, since one that held several tables could deadlock with the node.
  const alter = (table) => `begin; alter table ${table} add column x integer not null default 0;`;
  await sandbox.database.run(tables.map((table) => `${alter(table)} commit;`).join('\n'));

  await playToPayout(sandbox);
  const record = await runJourney(sandbox);
  await sandbox.node.start();
  await adopted(sandbox, record);
  await readReplies(sandbox, record);
});
