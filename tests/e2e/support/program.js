/** @file The program under test, which $BARRICADE names. */
import assert from 'node:assert/strict';

import { Child } from './child.js';

export const PROGRAM = process.env.BARRICADE;
assert(PROGRAM, 'Set BARRICADE to the program under test, or use ops/test.');

const SANITIZER_REPORT = /Sanitizer|runtime error:|Assertion .* failed/;

/** `{'turn-ms': 500}` as `['--turn-ms=500']`. A null leaves its setting at the default. */
export function flags(settings) {
  return Object.entries(settings)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => `--${name}=${value}`);
}

/** Starts `barricade ARGS`. */
export function launch(args, options) {
  return new Child(PROGRAM, args, options);
}

/** @param {Child} child */
export function assertNoSanitizerReport(child) {
  assert(!SANITIZER_REPORT.test(child.stderr), String(child));
}

/** Runs `barricade ARGS` to its end, and returns `{code, stdout, stderr}`. */
export async function barricade(args, { input = '', patienceMs } = {}) {
  const child = launch(args);
  child.process.stdin.end(input);
  const ending = await child.ended(patienceMs);
  assertNoSanitizerReport(child);
  return ending;
}

/** Waits for the banner of `serve` or `dev`, and returns the two addresses as HOST:PORT. */
export async function listening(child) {
  const banner = /Barricade is listening on https?:\/\/(\S+) \(ops: http:\/\/(\S+)\)/;
  const [, address, opsAddress] = await child.printed(banner);
  return { address, opsAddress };
}
