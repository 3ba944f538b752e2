/** @file A node's own histograms, from its metrics. */
import assert from 'node:assert/strict';

/** @typedef {{bound: number, count: number}[]} Buckets cumulative, and in rising order */

/** @returns {Promise<Buckets>} */
export async function scrapeHistogram({ opsUrl }, name) {
  const text = await (await fetch(`${opsUrl}/metrics`)).text();
  const lines = [...text.matchAll(new RegExp(`^${name}_bucket\\{le="(.+)"\\} (\\d+)$`, 'gm'))];
  assert(lines.length > 0, `The node has no histogram ${name}`);
  return lines.map(([, le, count]) => ({
    bound: le === '+Inf' ? Infinity : Number(le),
    count: Number(count),
  }));
}

/** The upper bound of the bucket with that percentile of what came between two scrapes. */
export function percentileBound(before, after, percentile) {
  const counts = after.map(({ count }, i) => count - before[i].count);
  assert(counts.at(-1) > 0, 'Nothing was counted between the scrapes');
  return after[counts.findIndex((count) => count >= (counts.at(-1) * percentile) / 100)].bound;
}
