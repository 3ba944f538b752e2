/** @file A benchmark's options, and its tables in Markdown. */
import os from 'node:os';
import { parseArgs } from 'node:util';

/** The options of every benchmark that loads a server. */
export const SERVER_OPTIONS = {
  set: [[], "one of Barricade's settings, as NAME=VALUE; may be repeated"],
  during: [
    '',
    'a command for the window, given $SERVER_PID $POSTGRES_PIDS $DATABASE_URL $WINDOW_S',
  ],
};

/** The flags that `--set` asks for. */
export const settingsOf = (options) => options.set.map((setting) => `--${setting}`);

export function refuse(message) {
  console.error(message);
  process.exit(2);
}

function parse(spec) {
  const options = { help: { type: 'boolean' } };
  for (const [name, [fallback]] of Object.entries(spec)) {
    options[name] = { type: 'string', multiple: Array.isArray(fallback) };
  }
  try {
    return parseArgs({ options }).values;
  } catch (error) {
    return refuse(`${error.message}; see --help`);
  }
}

/**
 * Reads the command line. An option takes the type of its default.
 * @param {Record<string, [number | string | number[] | string[], string]>} spec default and help
 */
export function readOptions(spec) {
  const given = parse(spec);
  if (given.help) {
    for (const [name, [fallback, help]] of Object.entries(spec)) {
      console.log(`  --${name.padEnd(10)} ${help}${String(fallback) && ` (${fallback})`}`);
    }
    process.exit(0);
  }
  const read = ([name, [fallback]]) => {
    const isNumber = typeof [fallback].flat()[0] === 'number';
    const convert = (text) =>
      !isNumber
        ? text
        : /^[1-9]\d*$/.test(text)
          ? Number(text)
          : refuse(`--${name} takes a whole number above 0`);
    const value = given[name] ?? fallback;
    return [name, Array.isArray(value) ? value.map(convert) : convert(value)];
  };
  return Object.fromEntries(Object.entries(spec).map(read));
}

export function printMachine() {
  const cpus = os.cpus();
  const load = os.loadavg()[0].toFixed(2);
  console.log(`${cpus.length} cores of ${cpus[0].model}, Linux ${os.release()}, load ${load}`);
}

const DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** Whole numbers in full, and others to three digits. */
export const figure = (number) =>
  Number.isInteger(number) ? number.toLocaleString('en') : DIGITS.format(number);

export const percent = (share) => `${Math.round(100 * share)}%`;

export function row(...cells) {
  const texts = cells.map((cell) => (typeof cell === 'number' ? figure(cell) : cell));
  console.log(`| ${texts.join(' | ')} |`);
}

export function heading(...names) {
  console.log();
  row(...names);
  row(...names.map(() => '---'));
}

export const targetHeading = () => heading('What', 'Measured', 'Target', 'Verdict');

const TESTS = {
  'at most': (value, bound) => value <= bound,
  under: (value, bound) => value < bound,
  'at least': (value, bound) => value >= bound,
};

/** @param {keyof TESTS} test */
export function target(what, value, test, bound) {
  row(what, value, `${test} ${bound}`, TESTS[test](value, bound) ? 'met' : 'MISSED');
}
