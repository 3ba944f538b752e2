/** @file The cost of a move and of a join, with ten times the live matches or the history. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';

import { Child } from '../../e2e/support/child.js';
import { postgresProgram } from '../../e2e/support/cluster.js';
import { until } from '../../e2e/support/wait.js';
import { drive } from '../rig/drive.js';
import { LONG_MS, benchFile, benchProgram, startBarricade } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const options = out.readOptions({
  matches: [900, 'live matches, before they are multiplied'],
  transfers: [10_000, 'stored transfers, likewise; each comes with about 10 match events'],
  rate: [5000, 'moves offered each second'],
  seconds: [5, 'the window'],
  ...out.SERVER_OPTIONS,
});
if (options.transfers < 2000) {
  out.refuse('--transfers is 2000 or more');
}
const games = execFileSync(benchProgram('audit_games'));

/** Leaves nothing for the sealer, autovacuum or the checkpointer to do in the window. */
async function fill(database, transfers) {
  const variables = ['-v', 'ON_ERROR_STOP=1', '-v', `transfers=${transfers}`];
  const psql = new Child(postgresProgram('psql'), [
    '-Xq',
    ...variables,
    '-f',
    benchFile('audit_fill.sql'),
    database.url,
  ]);
  psql.process.stdin.end(games);
  assert.equal((await psql.ended(LONG_MS)).code, 0, String(psql));
  await until('the seal', () => database.value('not exists (select from seal_queue)'), LONG_MS);
  await database.run('vacuum analyze');
  await database.run('checkpoint');
}

async function measure(matches, transfers) {
  const server = await startBarricade(out.settingsOf(options));
  await fill(server.database, transfers);
  const { rate, seconds } = options;
  const run = await drive(server, { matches, rate, seconds, 'warm-up': 2 }, options);
  await server.stop();
  const { perMove, perJoin } = run;
  out.row(
    matches,
    transfers,
    Math.round(run.achieved_rate),
    perMove.server,
    perMove.postgres,
    perJoin.server,
    perJoin.postgres,
    out.percent(run.noise),
  );
  return run;
}

out.printMachine();
out.heading(
  'Live matches',
  'Stored transfers',
  'Moves/s',
  'µs/move',
  "PostgreSQL's",
  'µs/join',
  "PostgreSQL's",
  'Noise',
);
const base = await measure(options.matches, options.transfers);
const grown = {
  'live matches': await measure(10 * options.matches, options.transfers),
  history: await measure(options.matches, 10 * options.transfers),
};

out.targetHeading();
for (const [what, { perMove, perJoin }] of Object.entries(grown)) {
  out.target(
    `A move, with 10 times the ${what}`,
    perMove.total / base.perMove.total,
    'at most',
    1.3,
  );
  out.target(
    `A join, with 10 times the ${what}`,
    perJoin.total / base.perJoin.total,
    'at most',
    1.3,
  );
}
