/** @file The Grafana dashboard's queries, in a real Prometheus that scrapes two nodes. */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { WIN_FOR_SEAT_0 } from '../support/match.js';
import { NO_TIMEOUTS, Sandbox } from '../support/sandbox.js';
import { until } from '../support/wait.js';
import { Prometheus } from './prometheus.js';
import { projectText } from './scrape.js';

const { panels, templating } = JSON.parse(projectText('ops/deploy/grafana-dashboard.json'));
const charts = panels.filter(({ type }) => type !== 'row');

test("each of the dashboard's queries gives numbers, with the labels of its legend", async (t) => {
  const sandbox = await Sandbox.start(t, NO_TIMEOUTS);
  const hasty = await sandbox.addNode({ 'turn-ms': 200 });
  const prometheus = await Prometheus.start(t, sandbox.nodes);
  await prometheus.holds('sum(up) == 2');

  const [won, timedOut] = [
    await sandbox.match(),
    await sandbox.match({ stake: 500 }, { node: hasty }),
  ];
  await won.play(...WIN_FOR_SEAT_0);
  await Promise.all([won.ended(), timedOut.ended()]);
  await sandbox.database.audit();

  const { query } = templating.list.find(({ name }) => name === 'job');
  const [, metric, label] = query.match(/^label_values\((\w+), (\w+)\)$/);
  const job = (await prometheus.series(metric))[0].metric[label];
  for (const { title, datasource, targets } of charts) {
    assert.equal(datasource.uid, '${datasource}', title);
    for (const { expr, legendFormat = '' } of targets) {
      const query = expr.replaceAll('$job', job).replaceAll('$__rate_interval', '5m');
      // A quantile of nothing is NaN, which Grafana draws as no data.
      const { metric } = await until(`a number from ${query}`, async () =>
        (await prometheus.series(query)).find(({ value }) => Number.isFinite(Number(value[1]))),
      );
      for (const [, name] of legendFormat.matchAll(/\{\{(\w+)\}\}/g)) {
        assert(name in metric, `${title} has no label ${name}`);
      }
    }
  }
});
