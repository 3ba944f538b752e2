/** @file Wins of scripted players, each with what the screen and the full analysis find in it. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { benchProgram } from './servers.js';

/** Takes the arguments of computer_wins. Playing takes minutes, so they are kept until it changes. */
export function winsOf(...words) {
  const program = benchProgram('computer_wins');
  const file = path.join(path.dirname(program), `wins-${words.join('-')}.jsonl`);
  if (!fs.existsSync(file) || fs.statSync(file).mtimeMs < fs.statSync(program).mtimeMs) {
    fs.writeFileSync(file, execFileSync(program, words.map(String), { maxBuffer: Infinity }));
  }
  return fs.readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
}
