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
  rounds: [3, 'runs of each size, in turn; noise only adds, so the cheapest counts'],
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
const SIZES = {
  base: [options.matches, options.transfers],
  'live matches': [10 * options.matches, options.transfers],
  history: [options.matches, 10 * options.transfers],
};
const runs = Object.fromEntries(Object.keys(SIZES).map((what) => [what, []]));
for (let round = 0; round < options.rounds; round++) {
  for (const [what, size] of Object.entries(SIZES)) {
    runs[what].push(await measure(...size));
  }
}

const cheapest = (what, cost) => Math.min(...runs[what].map((run) => run[cost].total));
out.targetHeading();
for (const what of ['live matches', 'history']) {
  for (const [step, cost] of Object.entries({ move: 'perMove', join: 'perJoin' })) {
    const ratio = cheapest(what, cost) / cheapest('base', cost);
    out.target(`A ${step}, with 10 times the ${what}`, ratio, 'at most', 1.3);
  }
}
