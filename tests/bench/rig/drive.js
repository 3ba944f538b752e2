/** @file One run of the load generator, with the server sampled at each line that it prints. */
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import readline from 'node:readline';

import { Child } from '../../e2e/support/child.js';
import { childrenOf } from '../../e2e/support/cluster.js';
import { flags } from '../../e2e/support/program.js';
import { now } from '../../e2e/support/wait.js';
import { LONG_MS } from './servers.js';
import { cpuUs, familyCpuUs, machineUs, residentKib } from './usage.js';

/** The cost of a join is that of the last matches to start, when nearly all are live. */
const LAST_MATCHES = 500;

/** @typedef {{server: number, postgres: number, total: number}} Cost microseconds of CPU */

function sample(server, generator) {
  return {
    atMs: now(),
    server: cpuUs(server.pid),
    postgres: server.postmaster ? familyCpuUs(server.postmaster) : 0,
    generator: generator ? cpuUs(generator.pid) : 0,
    machine: machineUs(),
    residentKib: residentKib(server.pid),
  };
}

/** @returns {Cost} */
function costOf(from, to, count) {
  const [server, postgres] = ['server', 'postgres'].map((part) => (to[part] - from[part]) / count);
  return { server, postgres, total: server + postgres };
}

/** The share of one core that went to anything but the benchmark. */
function noiseOf(from, to) {
  const ours = costOf(from, to, 1).total + to.generator - from.generator;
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
 * Returns the generator's report, with what the server used. Errors set the exit code.
 * @param {import('./servers.js').Server} server
 * @param {object} plan options of `barricade load`
 * @param {object} [hooks]
 * @param {string} [hooks.during] a shell command, started as the window opens
 * @param {(phase: string) => void} [hooks.onPhase]
 */
export async function drive(server, plan, { during, onPhase } = {}) {
  const idle = sample(server);
  const [program, word] = server.generator;
  const generator = new Child(program, [
    word,
    ...flags({ ...plan, url: server.url, format: 'json' }),
  ]);
  const at = {};
  let report, joining, beside;
  for await (const text of readline.createInterface({ input: generator.process.stdout })) {
    const line = JSON.parse(text);
    if (line.phase === 'done') {
      report = line;
    } else if (line.phase === 'seating') {
      const started = line.started ?? 0;
      if (!joining || started <= plan.matches - LAST_MATCHES) {
        joining = { ...sample(server), started };
      }
    } else if (['warming', 'measuring', 'draining'].includes(line.phase)) {
      at[line.phase] = sample(server, generator);
    }
    if (line.phase === 'measuring' && during) {
      beside = runBeside(during, server, plan.seconds);
    }
    onPhase?.(line.phase);
  }
  const { code, stderr } = await generator.ended(LONG_MS);
  await beside;
  assert(report && at.draining, `${stderr}The server last logged:\n${server.lastLog()}`);
  if (code !== 0 || report.pauses > 0) {
    console.error(`${stderr}Pauses: ${report.pauses}. Errors:`, report.errors);
    process.exitCode = 1;
  }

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
