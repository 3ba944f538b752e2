/** @file `node lint.js FILE...` fails if a script or a style sheet needs a newer Safari. */
import { checkScripts } from './scripts.js';
import { checkStyles } from './styles.js';
import { OLDEST_SAFARI } from './support.js';

const named = (ending) => process.argv.slice(2).filter((file) => file.endsWith(ending));

for (const { file, line, what } of [...checkScripts(named('.js')), ...checkStyles(named('.css'))]) {
  console.error(`${file}:${line}: Safari ${OLDEST_SAFARI.toFixed(1)} lacks ${what}`);
  process.exitCode = 1;
}
