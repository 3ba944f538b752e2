/** @file A real Prometheus watches two nodes through load, an outage and a locked wallet. */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Prometheus } from '../operations/prometheus.js';
import { assertPromtoolIsContent } from '../operations/scrape.js';
import { Key } from '../books/chain.js';
import { rowId } from '../support/database.js';
import { flags, launch } from '../support/program.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { until } from '../support/wait.js';

const MATCHES = 20;
const ALERT_PATIENCE_MS = 120_000;

test('Prometheus follows a cluster, and alerts when it should', async (t) => {
  const settings = { ...NO_TIMEOUTS, 'database-silence-ms': 5000, 'signing-key': new Key().file };
  const sandbox = await Sandbox.start(t, settings, { ownCluster: true });
  await sandbox.addNode();
  const { cluster, database, node, nodes } = sandbox;
  const prometheus = await Prometheus.start(t, nodes);

  /** Waits until these alerts fire, and no other. Each is `[name, node]`. */
  async function alerts(...wanted) {
    const expected = wanted.map(([name, { opsAddress }]) => `${name} ${opsAddress}`).sort();
    const settled = async () => {
      const firing = await prometheus.firing();
      const found = firing.map(({ labels }) => `${labels.alertname} ${labels.instance}`).sort();
      return String(found) === String(expected) && firing;
    };
    return until(`the alerts [${expected}]`, settled, ALERT_PATIENCE_MS);
  }

  await t.test('under load, its figures agree with the database', async () => {
    await prometheus.holds('sum(up) == 2');
    const plan = { url: `http://${node.address}`, matches: MATCHES, rate: 100, seconds: 10 };
    const load = launch(['load', ...flags({ ...plan, 'warm-up': 0 })]);
    await prometheus.holds(`sum(barricade_matches{state="playing"}) == ${MATCHES}`);
    await prometheus.holds('sum(rate(barricade_move_duration_seconds_count[5s])) > 0');
    await prometheus.holds('max(barricade_cluster_escrow_minor_units) > 0');
    await assertPromtoolIsContent(node);
    assert.equal((await load.ended(ALERT_PATIENCE_MS)).code, 0, String(load));

    const moves = await database.value("select count(*) from match_events where kind = 'moved'");
    const ended = await database.value("select count(*) from matches where status = 'ended'");
    const fees = await database.value("select sum(change) from entries where kind = 'fees'");
    assert(moves > 0 && ended >= MATCHES && fees > 0);
    await prometheus.holds(`sum(barricade_move_duration_seconds_count) == ${moves}`);
    await prometheus.holds(`sum(barricade_match_endings_total) == ${ended}`);
    await prometheus.holds(`count(barricade_cluster_fees_minor_units == ${fees}) == 2`);
    await prometheus.holds('max(barricade_cluster_escrow_minor_units) == 0');
    await prometheus.holds('min(barricade_cluster_nodes) == 2');
    await alerts();
  });

  await t.test('stopping PostgreSQL fires one alert a node, until it is back', async () => {
    await cluster.stop();
    const [alert] = await alerts(...nodes.map((each) => ['BarricadeDatabaseAway', each]));
    assert.match(alert.annotations.summary, /^127\.0\.0\.1:\d+ cannot reach PostgreSQL/);
    assert.equal(await prometheus.value('sum(up)'), 2);
    await cluster.start();
    await alerts();
    await prometheus.holds('sum(barricade_ready) == 2');
  });

  await t.test('a locked wallet fires the alert for a stuck settlement', async () => {
    const match = await sandbox.match();
    const winner = rowId(match.seats[1].id);
    const lock = await database.hold(`select from wallets where id = ${winner} for update`);
    match.seats[0].socket.send({ type: 'resign', id: match.id });
    await alerts(['BarricadeSettlementStuck', node]);
    await lock.release();
    await match.ended();
    await alerts();
  });
});
