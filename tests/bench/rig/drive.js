/** @file One run of the load generator, with the server sampled at each line that it prints. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';

import { Child } from '../../e2e/support/child.js';
import { childrenOf } from '../../e2e/support/cluster.js';
import { flags } from '../../e2e/support/program.js';
import { now } from '../../e2e/support/wait.js';
import { LONG_MS } from './servers.js';
import { cpuUs, familyCpuUs, idleClassCpuUs, machineUs, residentKib } from './usage.js';

/** The cost of a join is that of the last matches to start, when nearly all are live. */
const LAST_MATCHES = 500;

/** @typedef {{server: number, postgres: number, total: number, idleClass: number}} Cost microseconds of CPU */

function sample(server, generator) {
  return {
    atMs: now(),
    server: cpuUs(server.pid),
    idleClass: idleClassCpuUs(server.pid),
    postgres: server.postmaster ? familyCpuUs(server.postmaster) : 0,
    generator: generator ? cpuUs(generator.pid) : 0,
    machine: machineUs(),
    residentKib: residentKib(server.pid),
  };
}

/** @returns {Cost} */
function costOf(from, to, count) {
  const used = (part) => (to[part] - from[part]) / count;
  const [server, postgres, idleClass] = ['server', 'postgres', 'idleClass'].map(used);
  return { server, postgres, total: server + postgres, idleClass };
}

/** The share of one core that went to anything but the benchmark. */
function noiseOf(from, to) {
  const { total, idleClass } = costOf(from, to, 1);
  const ours = total + idleClass + to.generator - from.generator;
  return Math.max(0, to.machine - from.machine - ours) / 1000 / (to.atMs - from.atMs);
}

function runBeside(command, server, seconds) {
  const env = {
    ...process.env,
    SERVER_PID: server.pid,
    POSTGRES_PIDS: server.postmaster ? childrenOf(server.postmaster).join() : '',
    DATABASE_URL: server.database?.url ?? '',
    WINDOW_S: seconds,
  };
  return once(spawn(command, { shell: true, stdio: ['ignore', 2, 2], env }), 'close');
}

/**
 * Runs the generator, and returns its report. Errors set the exit code.
 * @param {import('./servers.js').Server} server
 * @param {object} plan options of `barricade load`
 * @param {string | undefined} during a shell command, started as the window opens
 * @param {(line: {phase: string, started?: number}, generator: Child) => void} onLine
 */
async function generate(server, plan, during, onLine) {
  const [program, word] = server.generator;
  const generator = new Child(program, [
    word,
    ...flags({ ...plan, url: server.url, format: 'json' }),
  ]);
  let report, beside;
  for await (const text of readline.createInterface({ input: generator.process.stdout })) {
    const line = JSON.parse(text);
    report = line.phase === 'done' ? line : report;
    onLine(line, generator);
    if (line.phase === 'measuring' && during) {
      beside = runBeside(during, server, plan.seconds);
    }
  }
  const { code, stderr } = await generator.ended(LONG_MS);
  await beside;
  assert(report, `${stderr}The server last logged:\n${server.lastLog()}`);
  if (code !== 0 || report.pauses > 0) {
    console.error(`${stderr}Pauses: ${report.pauses}. Errors:`, report.errors);
    process.exitCode = 1;
  }
  return report;
}

/**
 * Moves at a set rate. Returns the generator's report, with what the server used.
 * @param {import('./servers.js').Server} server
 * @param {object} plan
 * @param {{during?: string, onPhase?: (phase: string) => void}} [hooks]
 */
export async function drive(server, plan, { during, onPhase } = {}) {
  const idle = sample(server);
  const at = {};
  let joining;
  const report = await generate(server, plan, during, ({ phase, started = 0 }, generator) => {
    if (phase === 'seating' && (!joining || started <= plan.matches - LAST_MATCHES)) {
      joining = { ...sample(server), started };
    } else if (['warming', 'measuring', 'draining'].includes(phase)) {
      at[phase] = sample(server, generator);
    }
    onPhase?.(phase);
  });
  assert(at.draining, `The run ended early. The server last logged:\n${server.lastLog()}`);

  const moves = report.moves.told_in_window;
  return {
    ...report,
    perMove: costOf(at.measuring, at.draining, moves),
    perJoin: costOf(joining, at.warming, 2 * (plan.matches - joining.started)),
    generatorUs: (at.draining.generator - at.measuring.generator) / moves,
    socketKib: (at.measuring.residentKib - idle.residentKib) / (2 * plan.matches),
    noise: noiseOf(at.measuring, at.draining),
  };
}

/** Waits for the work that follows a payout, so that it is counted. */
async function sealedAndScreened({ database }) {
  const waiting = 'exists (select from seal_queue) or exists (select from screening_queue)';
  while (database && (await database.value(waiting))) {
    await delay(500);
  }
}

/**
 * Whole matches, back to back. Returns the generator's report, with what the server used.
 * @param {import('./servers.js').Server} server
 * @param {{matches: number, whole: number}} plan
 * @param {{during?: string}} [hooks]
 */
export async function driveWholeMatches(server, plan, { during } = {}) {
  let before;
  const report = await generate(server, plan, during, ({ phase }) => {
    before = phase === 'measuring' ? sample(server) : before;
  });
  await sealedAndScreened(server);
  return { ...report, perMatch: costOf(before, sample(server), report.started) };
}
