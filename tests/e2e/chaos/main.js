/** @file The chaos run's command line. */
import { parseArgs } from 'node:util';

import { FULL, isClean, report, runChaos } from './chaos.js';

const FLAGS = Object.entries(FULL).map(([name, value]) => `[--${name} ${value}]`);
const USAGE = `Usage: tests/e2e/chaos/run ${FLAGS.join(' ')}`;

function readOptions() {
  const options = Object.fromEntries(Object.keys(FULL).map((key) => [key, { type: 'string' }]));
  const chosen = { ...FULL };
  for (const [name, text] of Object.entries(parseArgs({ options }).values)) {
    if (!/^[1-9]\d{0,8}$/.test(text)) {
      throw new Error(`--${name} must be a whole number from 1 to 999999999`);
    }
    chosen[name] = Number(text);
  }
  return chosen;
}

let options;
try {
  options = readOptions();
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exit(2);
}

const outcome = await runChaos(options, console.error);
console.log(`Seed ${options.seed}\n${report(outcome)}`);
process.exitCode = isClean(outcome) ? 0 : 1;
