/** @file Barricade, a Colyseus room and a `ws` relay, in turn on the same work. */
import { drive } from '../rig/drive.js';
import { startBarricade, startPeer } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const SERVERS = ['barricade', 'colyseus', 'relay'];
const HIGH_RATE = 5000;

const options = out.readOptions({
  server: [SERVERS, 'a server to run; may be repeated'],
  rate: [[1000, HIGH_RATE], 'moves offered each second; may be repeated'],
  matches: [1500, 'live matches'],
  seconds: [15, "the window; 15 holds a whole number of Barricade's and Colyseus's heartbeats"],
  ...out.SERVER_OPTIONS,
});
if (!options.server.every((name) => SERVERS.includes(name))) {
  out.refuse(`--server is one of ${SERVERS.join(', ')}`);
}

async function measure(name, rate) {
  const server = await (name === 'barricade'
    ? startBarricade(out.settingsOf(options))
    : startPeer(name));
  const { matches, seconds } = options;
  const run = await drive(server, { matches, rate, seconds, 'warm-up': 3 }, options);
  await server.stop();
  const { perMove, latency_ms: latency } = run;
  out.row(
    name,
    rate,
    Math.round(run.achieved_rate),
    perMove.server,
    perMove.postgres || '',
    latency.p50,
    latency.p99,
    latency.max,
    run.socketKib,
    run.generatorUs,
    out.percent(run.noise),
  );
  return run;
}

function judge(rate, { barricade, colyseus, relay }) {
  const at = `at ${out.figure(rate)} moves/s`;
  const { server, total } = barricade.perMove;
  if (colyseus) {
    const theirs = colyseus.perMove.server;
    out.target(`Our CPU over Colyseus's, ${at}`, server / theirs, 'at most', 0.5);
    if (rate === HIGH_RATE) {
      out.target(`The same with PostgreSQL's, ${at}`, total / theirs, 'at most', 1);
    } else {
      out.row(`The same with PostgreSQL's, ${at}`, total / theirs, '', '');
    }
  }
  if (relay) {
    out.row(`Our CPU over the relay's, ${at}`, server / relay.perMove.server, '', '');
  }
  if (rate === HIGH_RATE) {
    out.target(`Move due to opponent told, p99 ms, ${at}`, barricade.latency_ms.p99, 'under', 20);
  }
  out.target(`KiB per seated socket, ${at}`, barricade.socketKib, 'at most', 4);
}

out.printMachine();
console.log(`${out.figure(options.matches)} matches, over windows of ${options.seconds} s`);
out.heading(
  'Server',
  'Offered/s',
  'Achieved/s',
  'µs/move',
  "PostgreSQL's",
  'p50 ms',
  'p99 ms',
  'Max ms',
  'KiB/socket',
  "Generator's µs/move",
  'Noise',
);
const byRate = new Map();
for (const rate of options.rate) {
  byRate.set(rate, {});
  for (const name of options.server) {
    byRate.get(rate)[name] = await measure(name, rate);
  }
}
if (options.server.includes('barricade')) {
  out.targetHeading();
  byRate.forEach((runs, rate) => judge(rate, runs));
}
