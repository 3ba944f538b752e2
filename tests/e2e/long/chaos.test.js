/** @file The full chaos run. */
import assert from 'node:assert/strict';
import { test } from 'node:test';

import { FULL, isClean, report, runChaos } from '../chaos/chaos.js';

test('100 faults among 200 staked matches cost nobody a move, a game or a cent', async (t) => {
  const outcome = await runChaos(FULL);
  report(outcome)
    .split('\n')
    .forEach((line) => t.diagnostic(line));
  assert(isClean(outcome), report(outcome));
  assert.equal(outcome.figures.faults, 100);
});
