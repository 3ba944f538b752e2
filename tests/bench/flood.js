/**
 * @file Prints a node's resident memory, and how long moves take, before, during and after a flood.
 *
 *     BARRICADE=build/release/barricade node tests/bench/flood.js [SECONDS]
 */
import assert from 'node:assert/strict';
import fs from 'node:fs';

import { Flood, STRANGER_SENDERS } from '../e2e/network/flood.js';
import { Match, WIN_FOR_SEAT_0 } from '../e2e/support/match.js';
import { Sandbox } from '../e2e/support/sandbox.js';
import { now, sleep } from '../e2e/support/wait.js';

const STALLED = 2000;
const STAGE_S = 5;
const THINKING_MS = 20;
const DEFAULTS = { 'stall-ms': null, 'database-silence-ms': null, 'rate-limits': null };

const floodS = Number(process.argv[2] ?? 30);
assert(floodS >= STAGE_S && floodS <= 120, `SECONDS is from ${STAGE_S} to 120`);

function residentMib({ child }) {
  const status = fs.readFileSync(`/proc/${child.pid}/status`, 'utf8');
  return status.match(/^VmRSS:\s*(\d+)/m)[1] / 1024;
}

/** Plays match after match, and yields the time from sending each move until both have it. */
async function* play(players) {
  for (;;) {
    const match = await Match.start(players, { stake: 25 });
    for (const move of WIN_FOR_SEAT_0) {
      await sleep(THINKING_MS);
      const sentMs = now();
      await match.play(move);
      yield now() - sentMs;
    }
    await match.ended();
    await Promise.all(players.map(({ socket }) => socket.close()));
  }
}

const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

async function stage(name, node, moves) {
  const times = [];
  for (const endMs = now() + STAGE_S * 1000; now() < endMs;) {
    times.push((await moves.next()).value);
  }
  times.sort((a, b) => a - b);
  const figures = [residentMib(node), times[times.length >> 1], times.at(-1)];
  row(name, times.length, ...figures.map((figure) => figure.toFixed(1)));
}

const sandbox = await new Sandbox().open(DEFAULTS);
const { node } = sandbox;
const moves = play(await sandbox.players(2));
row('Stage', 'Moves', 'Resident, MiB', 'Median move, ms', 'Slowest move, ms');
row(...Array(5).fill('---'));
await stage('Before', node, moves);

const flood = new Flood(node, { stalled: STALLED, senders: STRANGER_SENDERS });
await flood.underWay(STALLED);
for (let s = STAGE_S; s <= floodS; s += STAGE_S) {
  await stage(`Flood, to ${s} s`, node, moves);
}
await flood.stop();
await stage('After', node, moves);

const pauses = node.sockets.flatMap((socket) => socket.all('paused')).length;
const connections = flood.rounds.reduce((sum, count) => sum + count);
console.log(`\nThe flooder used ${connections} connections. Players saw ${pauses} pauses.`);
await sandbox.close();
