/** @file Waiting on conditions. The patience is generous because it only ever ends a failing test. */
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

export const PATIENCE_MS = 30_000;
/** Polling slows down, since a probe often starts psql and a backend. */
const POLL_FIRST_MS = 25;
const POLL_MAX_MS = 200;

/** Monotonic milliseconds. */
export const now = () => performance.now();

/** Lets the clock pass `atMs`, for a test whose subject is the time itself. */
export const sleepUntil = (atMs) => sleep(Math.max(0, atMs - now()));

/** Asserts that at least `leastMs` lie between two times. The server counts whole milliseconds. */
export function assertNotEarly(fromMs, toMs, leastMs) {
  assert(toMs - fromMs >= leastMs - 1, `Came after ${toMs - fromMs} ms, before ${leastMs} ms`);
}

/**
 * Polls until `probe` gives something truthy, and returns that.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} probe
 * @returns {Promise<T>}
 */
export async function until(what, probe, patienceMs = PATIENCE_MS) {
  const deadline = now() + patienceMs;
  for (let pollMs = POLL_FIRST_MS; ; pollMs = Math.min(1.3 * pollMs, POLL_MAX_MS)) {
    const found = await probe();
    if (found) {
      return found;
    }
    if (now() > deadline) {
      throw new Error(`Waited ${patienceMs} ms in vain for ${what}`);
    }
    await sleep(pollMs);
  }
}

/**
 * Like `until`, but looks again whenever `emitter` emits 'change'.
 * @template T
 * @param {import('node:events').EventEmitter} emitter
 * @param {() => string} describe what was awaited and what came instead
 * @param {() => T} probe may throw, to give up at once
 * @returns {Promise<T>}
 */
export function onChange(emitter, describe, probe, patienceMs = PATIENCE_MS) {
  return new Promise((resolve, reject) => {
    const finish = (settle, value) => {
      clearTimeout(timer);
      emitter.off('change', look);
      settle(value);
    };
    const look = () => {
      try {
        const found = probe();
        if (found) {
          finish(resolve, found);
        }
      } catch (error) {
        finish(reject, error);
      }
    };
    const giveUp = () => finish(reject, new Error(`Waited in vain for ${describe()}`));
    const timer = setTimeout(giveUp, patienceMs);
    emitter.on('change', look);
    look();
  });
}
