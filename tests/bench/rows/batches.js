/** @file Escrow and settlement through the node's own statement, in batches and one at a time. */
import assert from 'node:assert/strict';

import { Child } from '../../e2e/support/child.js';
import { postgresProgram } from '../../e2e/support/cluster.js';
import { Sandbox } from '../../e2e/support/sandbox.js';
import { LONG_MS, assertDurable, benchFile } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

/** Planned as in ledger/pg/connect.c. */
const SESSION = `set jit = off; set enable_seqscan = off; set enable_hashjoin = off;
  set enable_mergejoin = off; set plan_cache_mode = force_generic_plan;
  prepare commit_it(json) as select * from commit_batch($1);`;

const { size, rounds } = out.readOptions({
  size: [128, 'matches in a batch'],
  rounds: [10, 'batches; as many matches again commit one at a time'],
});

async function psql(url, script) {
  const child = new Child(postgresProgram('psql'), ['-XqAt', '-v', 'ON_ERROR_STOP=1', url]);
  child.process.stdin.end(script);
  const { code, stdout } = await child.ended(LONG_MS);
  assert.equal(code, 0, String(child));
  return stdout.trim().split('\n');
}

/** Each statement is a transaction of its own, and prints only the writes that did not commit. */
function statements(batches) {
  const commit = (step) => (batch) =>
    `execute commit_it('${JSON.stringify(batch.map((writes) => writes[step]))}');`;
  return [...batches.map(commit('start')), ...batches.map(commit('end'))];
}

out.printMachine();
const sandbox = await new Sandbox().open();
await sandbox.node.stop();
const { database } = sandbox;
await assertDurable(database);

// The two ways alternate, so that they meet the same disk. The first round only warms up.
const matches = 2 * size * (rounds + 1);
const fill = `\\set matches ${matches}\n\\i '${benchFile('batches_fill.sql')}'`;
const writes = (await psql(database.url, fill)).map((line) => JSON.parse(line));
const script = [SESSION, '\\timing on'];
while (writes.length > 0) {
  script.push(...statements([writes.splice(0, size)]));
  script.push(...statements(writes.splice(0, size).map((one) => [one])));
}
const times = (await psql(database.url, script.join('\n'))).map((line) =>
  Number(line.match(/^Time: ([\d.]+) ms/)?.[1] ?? assert.fail(`Did not commit: ${line}`)),
);
assert.equal(await database.value("select count(*) from matches where status = 'ended'"), matches);
await sandbox.close();

const perRound = 2 + 2 * size;
const perMatchUs = (wanted) =>
  (1000 *
    times
      .slice(perRound)
      .filter((_, i) => wanted(i % perRound))
      .reduce((a, b) => a + b)) /
  (size * rounds);
const batchedUs = perMatchUs((place) => place < 2);
const singleUs = perMatchUs((place) => place >= 2);

out.heading('Matches in a transaction', 'µs per match', 'Matches/s');
out.row(1, singleUs, 1e6 / singleUs);
out.row(size, batchedUs, 1e6 / batchedUs);
out.targetHeading();
out.target('Batched over single', singleUs / batchedUs, 'at least', 6);
