/** @file Changing the schema under nodes, and telling which version they run. */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { playOut, SHORT_LEASE } from '../faults/helpers.js';
import { Match } from '../support/match.js';
import { NO_INCIDENTS } from '../support/node.js';
import { barricade, flags } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const run = (command, { url }) => barricade([command, '--database-url', url]);

/** As this program sees a database that another build migrated. */
const outdate = (database) => database.run("update schema_functions set checksum = 'other'");

test('serve refuses the functions of another build, and migrate loads its own', async (t) => {
  const { database, node } = await Sandbox.start(t);
  await node.stop();
  await outdate(database);
  const refused = await barricade([
    'serve',
    ...flags({ ...NO_INCIDENTS, 'database-url': database.url }),
  ]);
  assert.equal(refused.code, 1);
  assert.match(refused.stderr, /functions of another build.*barricade migrate/);

  assert.match((await run('migrate', database)).stdout, /0 migrations applied, and the functions/);
  await node.start();
});

test('migrate changes nothing under a lease, and a stop and a start lose no time', async (t) => {
  const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
  const { database, node } = sandbox;
  const match = await sandbox.match({ stake: 500, clock: '5m' });
  await match.play('e2');
  assert.equal((await run('migrate', database)).code, 0, 'With nothing to change, nodes may run');

  // The node stands still, and so keeps its lease without learning of the change.
  node.signal('SIGSTOP');
  const checksum = await database.value('select checksum from schema_functions');
  await outdate(database);
  const refused = await run('migrate', database);
  assert.equal(refused.code, 1);
  assert(refused.stderr.includes(node.socketUrl), refused.stderr);
  assert.match(refused.stderr, /Stop every node with SIGTERM/);
  assert.equal(await database.value('select checksum from schema_functions'), 'other');
  await database.run(`update schema_functions set checksum = '${checksum}'`);

  await node.stop();
  const stored = await database.value(
    "select remaining_ms from match_events where kind = 'paused'",
  );
  await outdate(database);
  await database.migrate();
  await node.start();
  for (const player of match.seats) {
    await player.attach(match.id);
  }
  const resumed = await until('the resumption', () =>
    database.value("select remaining_ms from match_events where kind = 'resumed'"),
  );
  assert.equal(resumed, stored);
  assert.deepEqual(
    await database.value('select array_remove(array_agg(cause), null) from match_events'),
    ['handover'],
  );
  assert.deepEqual((await match.resign(1)).settlement.payouts, [{ seat: 0, amount: 920 }]);
});

test('a node that was frozen through a migration writes nothing more, and exits', async (t) => {
  const sandbox = await Sandbox.start(t, SHORT_LEASE);
  const { database, node } = sandbox;
  const match = await sandbox.match();
  node.signal('SIGSTOP');
  await until('its lease to end', () =>
    database.value('select max(lease_until) < now() from nodes'),
  );
  await outdate(database);
  await database.migrate();
  await outdate(database);

  match.send('e2');
  node.signal('SIGCONT');
  assert.equal((await node.child.ended()).code, 1);
  assert.match(node.child.stderr, /migrated to another version/);
  await node.kill();
  assert.equal(await database.value('select count(*) from match_events'), 1);

  await database.migrate();
  await node.start();
  await Promise.all(match.seats.map((player) => player.attach(match.id)));
  await until('the resumption', async () => (await match.read()).status === 'playing');
  await playOut(new Match(match.id, match.seats));
});

test('--version, status and barricade_info name the same build', async (t) => {
  const { database, node } = await Sandbox.start(t);
  const { stdout } = await barricade(['--version']);
  const [, build, version, commit = ''] =
    /^barricade ((\d+\.\d+\.\d+)(?: \(([0-9a-f]{12,}(?:-dirty)?)\))?)\n$/.exec(stdout);

  const status = (await run('status', database)).stdout;
  assert(status.startsWith(stdout) && status.includes(`  ${build}\n`), status);
  const metrics = await (await fetch(`http://${node.opsAddress}/metrics`)).text();
  assert(metrics.includes(`version="${version}",commit="${commit}"} 1`));
});
