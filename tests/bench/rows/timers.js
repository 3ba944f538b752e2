/** @file Many live matches with a move every 5 s each, of which one in ten runs out of time. */
import { drive } from '../rig/drive.js';
import { percentileBound, scrapeHistogram } from '../rig/histogram.js';
import { startBarricade } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const MOVE_EVERY_S = 5;
const TURN_S = 7;
const LATENESS = 'barricade_timer_lateness_seconds';

const options = out.readOptions({ matches: [9000, 'live matches'], ...out.SERVER_OPTIONS });
const { matches } = options;
const plan = {
  matches,
  rate: Math.ceil(matches / MOVE_EVERY_S),
  expire: Math.ceil(matches / 10),
  'warm-up': 0,
  seconds: MOVE_EVERY_S + TURN_S + 1,
};

out.printMachine();
const server = await startBarricade([`--turn-ms=${TURN_S * 1000}`, ...out.settingsOf(options)]);
const scrapes = {};
const onPhase = (phase) => {
  if (['measuring', 'draining'].includes(phase)) {
    scrapes[phase] = scrapeHistogram(server, LATENESS);
  }
};
const run = await drive(server, plan, { during: options.during, onPhase });
const lateMs = 1000 * percentileBound(await scrapes.measuring, await scrapes.draining, 99);
await server.stop();

out.heading('Milliseconds', 'Count', 'Least', 'p50', 'p99', 'Most');
for (const [name, { count, min, p50, p99, max }] of [
  ['Move due to opponent told', run.latency_ms],
  ['Deadline to payout told', run.expiry_ms],
]) {
  out.row(name, count, min, p50, p99, max);
}
out.targetHeading();
out.target('Turns that ended early', run.errors.early_timeouts, 'at most', 0);
out.target("Timers late, p99 ms: the bound of the node's bucket", lateMs, 'at most', 10);
out.target('KiB per seated socket', run.socketKib, 'at most', 4);
console.log(`\n${out.figure(matches)} matches. Noise: ${out.percent(run.noise)}`);
