/** @file Each level of the computer against the one below, and the top one against a plain search. */
import { execFileSync } from 'node:child_process';

import { benchProgram } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const TOP = 5;
const TWO_PLY = 0;

const { mode, format, games, ms } = out.readOptions({
  mode: ['classic', 'the mode'],
  format: ['duel', 'the format; each level takes alternate seats'],
  games: [100, 'for each pair; each opening is played from both sides'],
  ms: [100, 'the most for a move'],
});

const pairs = [2, 3, 4, TOP].map((level) => [level, level - 1, 70]);
if (format === 'duel') {
  pairs.push([TOP, TWO_PLY, 95]);
}

out.printMachine();
out.heading('Level', 'Against', 'Won', 'Drawn', 'Lost', 'Longest game', 'Target', 'Verdict');
for (const [level, rival, percent] of pairs) {
  const words = [mode, format, level, rival, games, ms].map(String);
  const { wins, draws, losses, longest } = JSON.parse(
    execFileSync(benchProgram('computer_match'), words),
  );
  const verdict = 100 * wins >= percent * games ? 'met' : 'MISSED';
  out.row(
    level,
    rival === TWO_PLY ? 'two-ply search' : rival,
    wins,
    draws,
    losses,
    longest,
    `${percent}% won`,
    verdict,
  );
}
