/** @file The tools of a client's author, as they come. */
import fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { output } from '../support/child.js';

/** These take seconds of a core, which a busy machine may be slow to give. */
export const TOOL_PATIENCE_MS = 180_000;

export function runTool(name, args, cwd) {
  const program = fileURLToPath(new URL(`../../node_modules/.bin/${name}`, import.meta.url));
  return output(program, args, { cwd, patienceMs: TOOL_PATIENCE_MS });
}

/** Asserts that a TypeScript file of this folder, and `others` in `cwd`, compile there. */
export function assertCompiles(name, cwd, ...others) {
  fs.copyFileSync(new URL(name, import.meta.url), join(cwd, name));
  const options = '--strict --noEmit --checkJs --skipDefaultLibCheck --module nodenext'.split(' ');
  return runTool('tsc', [...options, name, ...others], cwd);
}
