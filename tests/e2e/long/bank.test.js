/** @file A bank of three true minutes runs out. */
import assert from 'node:assert/strict';
import { it } from 'node:test';

import { Sandbox } from '../support/sandbox.js';
import { sleep } from '../support/wait.js';

const BANK_MS = 180_000;
const TURN_MS = 90_000;
const THOUGHT_MS = 50_000;

it('a bank runs out, and with a stake the earlier deadline counts', async (t) => {
  const sandbox = await Sandbox.start(t);
  const [free, staked] = await Promise.all(
    [0, 500].map((stake) => sandbox.match({ stake, clock: '3m' })),
  );
  let moved;
  for (const moves of [
    ['e2', 'e8'],
    ['e3', 'e7'],
  ]) {
    await sleep(THOUGHT_MS);
    moved = await staked.play(...moves);
  }
  assert(moved.remaining_ms <= BANK_MS - 2 * THOUGHT_MS && moved.remaining_ms < TURN_MS);
  assert.equal((await free.read()).status, 'playing');

  for (const match of [free, staked]) {
    const { result } = await match.ended(BANK_MS);
    assert.deepEqual(result, { outcome: 'win', reason: 'timeout', winners: [1] });
  }
});
