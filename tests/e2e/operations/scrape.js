/** @file Reading a node's /metrics, and the files that go with it. */
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { fileURLToPath } from 'node:url';

import { Child } from '../support/child.js';
import { until } from '../support/wait.js';

export const projectPath = (name) => fileURLToPath(new URL(`../../../${name}`, import.meta.url));
export const projectText = (name) => fs.readFileSync(projectPath(name), 'utf8');

/** `values` maps each series, such as `barricade_matches{state="open"}`, to its value. */
export async function scrape(node) {
  const response = await fetch(`http://${node.opsAddress}/metrics`);
  const text = await response.text();
  assert.equal(response.status, 200, text);
  assert.equal(response.headers.get('content-type'), 'text/plain; version=0.0.4; charset=utf-8');
  const samples = [...text.matchAll(/^([^#]\S*) (\S+)$/gm)];
  const values = Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
  assert.equal(Object.keys(values).length, samples.length, 'A series is there twice');
  return { text, values };
}

/** Scrapes until each series, named without `barricade_`, has its value or passes its check. */
export async function metricsReach(node, wanted) {
  let wrong;
  const fits = (value, want) => (typeof want === 'function' ? want(value) : value === want);
  try {
    return await until('metrics', async () => {
      const { values } = await scrape(node);
      wrong = Object.entries(wanted)
        .map(([series, want]) => [series, values[`barricade_${series}`], want])
        .filter(([, value, want]) => !fits(value, want));
      return wrong.length === 0 && values;
    });
  } catch (cause) {
    const lines = wrong?.map(([series, value, want]) => `${series} is ${value}, not ${want}`);
    throw new Error(lines?.join('\n') || cause.message, { cause });
  }
}

/** Asserts that `promtool check metrics` has nothing to say of the node's. */
export async function assertPromtoolIsContent(node) {
  const promtool = new Child('promtool', ['check', 'metrics']);
  promtool.process.stdin.end((await scrape(node)).text);
  const { code, stdout, stderr } = await promtool.ended();
  assert.deepEqual([code, stdout + stderr], [0, '']);
}
