/** @file The time of `barricade rules perft 4` from the start, process and all. */
import { barricade } from '../../e2e/support/program.js';
import { now } from '../../e2e/support/wait.js';
import * as out from '../rig/terminal.js';

const { runs } = out.readOptions({ runs: [3, 'the median of this many counts'] });

out.printMachine();
const seconds = [];
let stdout;
while (seconds.length < runs) {
  const startMs = now();
  ({ stdout } = await barricade(['rules', 'perft', '4'], { input: '\n' }));
  seconds.push((now() - startMs) / 1000);
}
seconds.sort((a, b) => a - b);
out.targetHeading();
out.target(`Perft 4, ${out.figure(Number(stdout))} sequences, s`, seconds[runs >> 1], 'at most', 1);
