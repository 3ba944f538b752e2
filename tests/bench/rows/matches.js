/** @file Whole matches on Barricade and in a Colyseus room, in turn. */
import assert from 'node:assert/strict';

import { driveWholeMatches } from '../rig/drive.js';
import { startBarricade, startPeer } from '../rig/servers.js';
import * as out from '../rig/terminal.js';

const SERVERS = ['barricade', 'colyseus'];

const options = out.readOptions({
  server: [SERVERS, 'a server to run; may be repeated'],
  tables: [100, 'matches at a time'],
  matches: [4000, 'matches that are measured'],
  'warm-up': [1000, 'matches before those'],
  runs: [3, 'runs of each server'],
  ...out.SERVER_OPTIONS,
});
if (!options.server.every((name) => SERVERS.includes(name))) {
  out.refuse(`--server is one of ${SERVERS.join(', ')}`);
}

/** The cost means nothing unless every match was staked, rated and won. */
async function assertAllWhole({ database }) {
  const whole = await database.value(`
    select count(*) from matches m join match_events e on e.match_id = m.id
    where m.stake > 0 and m.rated and e.reason = 'goal'`);
  assert.equal(whole, options['warm-up'] + options.matches);
}

async function measure(name) {
  const server = await (name === 'barricade'
    ? startBarricade(out.settingsOf(options))
    : startPeer(name));
  const matches = options.tables;
  await driveWholeMatches(server, { matches, whole: options['warm-up'] });
  const run = await driveWholeMatches(server, { matches, whole: options.matches }, options);
  if (server.database) {
    await assertAllWhole(server);
  }
  await server.stop();
  const { server: own, postgres, total, idleClass } = run.perMatch;
  const ms = (us) => (server.database ? us / 1000 : '');
  out.row(
    name,
    run.started / run.window_s,
    run.moves.offered / run.started,
    own / 1000,
    ms(postgres),
    total / 1000,
    ms(idleClass),
    run.latency_ms.p50,
    run.latency_ms.p99,
    run.seating_ms.p50,
  );
  return total;
}

out.printMachine();
console.log(`${out.figure(options.matches)} matches, ${options.tables} at a time`);
out.heading(
  'Server',
  'Matches/s',
  'Moves/match',
  'ms/match',
  "PostgreSQL's",
  'Both',
  'Idle-class',
  'Move p50 ms',
  'p99 ms',
  'Start p50 ms',
);
const ratios = [];
for (let run = 0; run < options.runs; run++) {
  const totals = {};
  for (const name of options.server) {
    totals[name] = await measure(name);
  }
  ratios.push(totals.barricade / totals.colyseus);
}
if (SERVERS.every((name) => options.server.includes(name))) {
  out.targetHeading();
  ratios.forEach((ratio) =>
    out.target("Our CPU with PostgreSQL's, over Colyseus's", ratio, 'at most', 1.5),
  );
}
