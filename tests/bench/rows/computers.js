/** @file The latency of staked moves, without and with games against the computer on the node. */
import { startComputerGames } from '../rig/computers.js';
import { drive } from '../rig/drive.js';
import { startBarricade } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const options = out.readOptions({
  games: [50, 'games against the top level'],
  rate: [5000, 'staked moves offered each second'],
  matches: [1500, 'staked matches'],
  seconds: [15, 'the window'],
  ...out.SERVER_OPTIONS,
});

async function measure(games) {
  const server = await startBarricade(out.settingsOf(options));
  const stop = await startComputerGames(server, games);
  const { matches, rate, seconds } = options;
  const run = await drive(server, { matches, rate, seconds, 'warm-up': 3 }, options);
  const { searched, glanced, seconds: thought } = await stop();
  await server.stop();
  const { p50, p99, max } = run.latency_ms;
  const moves = searched + glanced;
  const meanMs = moves && (1000 * thought) / moves;
  out.row(
    games,
    Math.round(run.achieved_rate),
    p50,
    p99,
    max,
    moves,
    glanced,
    meanMs,
    out.percent(run.noise),
  );
  return p99;
}

out.printMachine();
console.log(`${out.figure(options.matches)} staked matches, over windows of ${options.seconds} s`);
out.heading(
  'Computer games',
  'Staked moves/s',
  'p50 ms',
  'p99 ms',
  'Max ms',
  "Computer's moves",
  'At a glance',
  'Their mean ms',
  'Noise',
);
await measure(0);
const p99 = await measure(options.games);
out.targetHeading();
out.target(`Staked move, p99 ms, beside ${options.games} computer games`, p99, 'under', 20);
