/** @file The chaos run's command line. */
import { parseArgs } from 'node:util';

import { isClean, report, runChaos } from './chaos.js';

const USAGE = 'Usage: tests/e2e/chaos/run [--seed 1] [--faults 100] [--matches 200]';
const DEFAULTS = { seed: 1, faults: 100, matches: 200 };

function readOptions() {
  const options = Object.fromEntries(Object.keys(DEFAULTS).map((key) => [key, { type: 'string' }]));
  const chosen = { ...DEFAULTS };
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
