/** @file A real Prometheus on loopback, with the shipped configuration and alerts. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

import { Child } from '../support/child.js';
import { until } from '../support/wait.js';
import { projectPath, projectText } from './scrape.js';

export class Prometheus {
  /** Scrapes the nodes every second, until the test ends. */
  static async start(t, nodes) {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'barricade-prometheus-'));
    const config = projectText('ops/deploy/prometheus.yml')
      .replaceAll('15s', '1s')
      .replace(/targets: .*/, `targets: ${JSON.stringify(nodes.map((node) => node.opsAddress))}`);
    fs.writeFileSync(path.join(folder, 'prometheus.yml'), config);
    fs.copyFileSync(projectPath('ops/deploy/alerts.yml'), path.join(folder, 'alerts.yml'));

    const child = new Child('prometheus', [
      `--config.file=${folder}/prometheus.yml`,
      `--storage.tsdb.path=${folder}/data`,
      '--web.listen-address=127.0.0.1:0',
    ]);
    t.after(async () => {
      child.signal('SIGKILL');
      await child.ended();
      fs.rmSync(folder, { recursive: true });
    });
    const [, address] = await until('Prometheus to be ready', () => {
      assert(!child.ending, String(child));
      const ready = child.stderr.includes('Server is ready');
      return ready && child.stderr.match(/Listening on" address=(\S+)/);
    });
    return Object.assign(new Prometheus(), { address });
  }

  async #get(target) {
    const reply = await (await fetch(`http://${this.address}/api/v1/${target}`)).json();
    assert.equal(reply.status, 'success', reply.error);
    return reply.data;
  }

  /** What a query gives now, each as `{metric, value: [time, text]}`. */
  async series(query) {
    return (await this.#get(`query?${new URLSearchParams({ query })}`)).result;
  }

  /** The one value of a query, if it has any. */
  async value(query) {
    const result = await this.series(query);
    assert(result.length <= 1, `${query} has several values`);
    return result.length === 1 ? Number(result[0].value[1]) : undefined;
  }

  /** Waits until a query has a value. */
  holds(query) {
    return until(query, async () => (await this.value(query)) !== undefined);
  }

  /** The alerts that are firing. Asserts that every rule evaluates. */
  async firing() {
    const rules = (await this.#get('rules')).groups.flatMap((group) => group.rules);
    rules.forEach((rule) => assert.notEqual(rule.health, 'err', rule.lastError));
    return rules.flatMap((rule) => rule.alerts).filter(({ state }) => state === 'firing');
  }
}
