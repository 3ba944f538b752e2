/** @file /metrics, and the alerts and pages that go with it. long/ has the real Prometheus. */
import assert from 'node:assert/strict';
import { after, before, describe, it } from 'node:test';

import { addStaff } from '../accounts/staff.js';
import {
  assertPromtoolIsContent,
  metricsReach,
  projectPath,
  projectText,
  scrape,
} from './scrape.js';
import { output } from '../support/child.js';
import { rowId } from '../support/database.js';
import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { bodyOf, problemOf } from '../support/rest.js';
import { Sandbox, NO_TIMEOUTS } from '../support/sandbox.js';
import { sleep, until } from '../support/wait.js';

const RULES = projectText('ops/deploy/alerts.yml');
const captures = (text, pattern) => [...text.matchAll(pattern)].map(([, capture]) => capture);
const ALERTS = captures(RULES, /- alert: (\w+)/g);
const positive = (value) => value > 0;

describe('the alerts', () => {
  it('load with the shipped configuration, and pass their unit tests', async () => {
    await output('promtool', ['check', 'config', projectPath('ops/deploy/prometheus.yml')]);
    await output('promtool', ['test', 'rules', projectPath('ops/deploy/alerts_test.yml')]);
  });

  it('are each tested firing and quiet', () => {
    const tests = projectText('ops/deploy/alerts_test.yml');
    assert.deepEqual(captures(tests, /name: (\w+) fires when/g), ALERTS);
    assert.deepEqual([...new Set(captures(tests, /name: (\w+) is quiet when/g))], ALERTS);
  });

  it('each link to an entry of the runbook', () => {
    assert.deepEqual(captures(projectText('docs/runbook.md'), /^### (\w+)$/gm), ALERTS);
    assert.deepEqual(
      captures(RULES, /runbook: docs\/runbook\.md#(\w+)/g),
      ALERTS.map((alert) => alert.toLowerCase()),
    );
  });
});

describe('/metrics', () => {
  const sandbox = new Sandbox();
  before(() => sandbox.open(NO_TIMEOUTS, { ownCluster: true }));
  after(() => sandbox.close());
  const reach = (wanted) => metricsReach(sandbox.node, wanted);

  it('is on the ops listener alone, and only to be read', async () => {
    const { node } = sandbox;
    problemOf(await node.request('GET', '/metrics'), 404, 'not_found');
    const url = `http://${node.opsAddress}/metrics`;
    const post = await fetch(url, { method: 'POST' });
    assert.deepEqual([post.status, post.headers.get('allow')], [405, 'GET, HEAD']);
    assert.equal((await fetch(url, { method: 'HEAD' })).status, 200);
    await reach({
      'http_responses_total{class="4xx"}': 1,
      'http_responses_total{class="2xx"}': 0,
      cluster_last_audit_timestamp_seconds: 0,
      cluster_last_audit_findings: undefined,
    });
  });

  it('follows a match from its start to its payout', async () => {
    const match = await sandbox.match({ stake: 500 });
    await match.play(...WIN_FOR_SEAT_0.slice(0, -1));
    await reach({
      'matches{state="playing"}': 1,
      'connections{kind="seated_socket"}': 2,
      match_starts_total: 1,
      move_duration_seconds_count: 14,
      cluster_nodes: 1,
      cluster_unsettled_matches: 1,
      cluster_oldest_unsettled_match_age_seconds: positive,
      cluster_longest_match_silence_seconds: positive,
      cluster_escrow_minor_units: 1000,
      cluster_fees_minor_units: 0,
    });

    const lock = await sandbox.database.hold(
      `select from wallets where id = ${rowId(match.seats[0].id)} for update`,
    );
    match.send(WIN_FOR_SEAT_0.at(-1));
    await reach({ oldest_unsettled_result_age_seconds: (age) => age > 0.2 });
    await lock.release();
    await match.ended();
    await reach({
      'matches{state="playing"}': 0,
      'match_endings_total{outcome="win",reason="goal"}': 1,
      turn_duration_seconds_count: 15,
      'turn_duration_seconds_bucket{le="+Inf"}': 15,
      settlement_duration_seconds_count: 1,
      'settlement_duration_seconds_bucket{le="0.2"}': 0,
      settlement_duration_seconds_sum: (sum) => sum > 0.2 && sum < 200,
      'commit_batch_writes_sum{lane="moves"}': 14,
      'commit_duration_seconds_count{lane="money"}': positive,
      round_trip_seconds_count: positive,
      oldest_unsettled_result_age_seconds: 0,
      cluster_unsettled_matches: 0,
      cluster_oldest_unsettled_match_age_seconds: 0,
      cluster_escrow_minor_units: 0,
      cluster_fees_minor_units: 80,
    });
  });

  it('counts refusals by code, whichever layer makes them, and disconnects', async () => {
    const match = await sandbox.match({ stake: 0 });
    const [mover, other] = match.seats;
    await other.socket.refused({ type: 'move', id: match.id, ply: 0, move: 'e8' }, 'not_your_turn');
    await mover.socket.refused('{', 'bad_json');
    problemOf(await sandbox.node.request('GET', '/v1/me'), 401, 'unauthorized');
    problemOf(await mover.post('/v1/lobbies', { stake: 500 }), 403, 'not_eligible');
    assert.equal((await fetch(`http://${sandbox.node.address}/v1/ws`)).status, 426);
    other.socket.drop();
    await reach({
      'refusals_total{transport="socket",code="not_your_turn"}': 1,
      'refusals_total{transport="socket",code="bad_json"}': 1,
      'refusals_total{transport="http",code="unauthorized"}': 1,
      'refusals_total{transport="http",code="not_eligible"}': 1,
      'refusals_total{transport="http",code="upgrade_required"}': 1,
      disconnects_total: 1,
    });
    await match.resign(0);
  });

  it("shows an operator's doings, the backlogs and the last audit", async () => {
    const { database } = sandbox;
    const operator = await addStaff(sandbox, 'ops');
    const reason = 'A drill';
    const incident = bodyOf(await operator.post('/v1/staff/incidents', { reason }));
    await database.audit();
    bodyOf(await (await sandbox.player()).post('/v1/queue', { stake: 0 }), 202);
    await database.run(`
      update controls set staking_paused = true;
      insert into audits (started_at, transactions, matches, findings, first_findings)
      values (now(), 0, 0, 3, '{}');
      with w as (insert into withdrawals (player_id, amount, status, ended_at)
                 values (1, 1, 'failed', now()) returning id)
      insert into outbox (withdrawal_id, body, queued_at)
      select id, '{}', now() - interval '1 hour' from w`);
    await reach({
      incident_active: 1,
      'incidents_total{cause="operator"}': 1,
      cluster_staking_paused: 1,
      cluster_unsealed_entries: await database.value('select count(*) from seal_queue'),
      cluster_oldest_unsealed_age_seconds: positive,
      cluster_waiting_tickets: 1,
      cluster_outbox_orders: 1,
      cluster_oldest_order_age_seconds: (age) => age >= 3600 && age < 7200,
      cluster_last_audit_findings: 3,
      cluster_last_audit_timestamp_seconds: (at) => Math.abs(at - Date.now() / 1000) < 3600,
    });
    bodyOf(await operator.post(`/v1/staff/incidents/${incident.id}/clear`, { reason }));
    await database.run(`
      update controls set staking_paused = false;
      delete from outbox;
      set session_replication_role = replica;
      delete from withdrawals`);
    await reach({ incident_active: 0 });
  });

  it('counts a freeze as lag', async () => {
    const slow = ({ values }) =>
      values.barricade_event_loop_lag_seconds_count -
      values['barricade_event_loop_lag_seconds_bucket{le="0.2"}'];
    const before = slow(await scrape(sandbox.node));
    sandbox.node.signal('SIGSTOP');
    await sleep(1000);
    sandbox.node.signal('SIGCONT');
    await until('a slow turn', async () => slow(await scrape(sandbox.node)) > before);
  });

  it('satisfies promtool, and names no player or match', async () => {
    await assertPromtoolIsContent(sandbox.node);
    assert.doesNotMatch((await scrape(sandbox.node)).text, /="([pm]_\d|player_\d)/);
  });

  it('has all that the alerts and the runbook name, and just what its page lists', async () => {
    const { text, values } = await scrape(sandbox.node);
    const families = captures(text, /^# TYPE (\w+)/gm);
    const series = Object.keys(values);
    const named = (RULES + projectText('docs/runbook.md')).matchAll(
      /\b((?:barricade|process)_\w*[a-z])\b(?:\{(\w+="[^"]*")\})?/g,
    );
    for (const [whole, name, label] of named) {
      const fits = (one) => one.split('{')[0] === name && one.includes(label ?? '');
      const ofPrometheus = label?.startsWith('job=') ?? true;
      assert(series.some(fits) || (ofPrometheus && families.includes(name)), whole);
    }
    const [table] = projectText('docs/configuration.md').match(/^\| Of \| Metrics \|\n(\|.*\n)+/m);
    const listed = captures(table, /`(\w+)`/g);
    assert.deepEqual(listed.sort(), families.sort());
  });

  it("answers while PostgreSQL is away, without the cluster's gauges", async () => {
    const { cluster, node } = sandbox;
    await node.restart({ 'database-silence-ms': 500 });
    await reach({ database_up: 1, gauges_fresh: 1 });
    cluster.signal('SIGSTOP');
    await reach({ database_up: 0, ready: 0, gauges_fresh: 0, cluster_fees_minor_units: undefined });
    await assertPromtoolIsContent(node);
    cluster.signal('SIGCONT');
    await reach({ database_up: 1, gauges_fresh: 1, cluster_fees_minor_units: 80 });
  });

  describe('the tally of fees', () => {
    const post = (debit, credit, amount) =>
      `select post_one('manual', gen_random_uuid()::text, array[transfer('${debit}', '${credit}', ${amount})])`;
    const tally = (most = 1000) => sandbox.database.value(`(own_balances(${most})).fees`);
    const caughtUp = (most) =>
      until('the tally to catch up', async () => {
        await tally(most);
        return sandbox.database.value(
          'select through = (select max(id) from transactions) from own_totals',
        );
      });
    before(() => sandbox.node.stop());
    // The postings have no proposals, so the audit would object.
    after(() =>
      sandbox.database.run(`
        set session_replication_role = replica;
        with gone as (delete from transactions where kind = 'manual' returning id),
             unqueued as (delete from seal_queue where transaction_id in (select id from gone))
        delete from transfers where transaction_id in (select id from gone)`),
    );

    it('misses no posting that commits after a later one', async () => {
      const { database } = sandbox;
      const late = await database.hold(post('house', 'fees', 1000));
      await database.run(post('fees', 'house', 30));
      for (let round = 0; round < 3; round++) {
        assert.equal(await tally(), 50);
      }
      await late.release();
      assert.equal(await tally(), 1050);
      await caughtUp();
      assert.equal(await tally(), 1050);
    });

    it('catches up a bounded step at a time, also after a restore', async () => {
      await sandbox.database.run(`
        ${post('house', 'fees', 1)} from generate_series(1, 7);
        update own_totals set next_xid = '99999999999'`);
      assert.equal(await tally(2), null);
      await caughtUp(2);
      assert.equal(await tally(2), 1057);
    });
  });
});
