/** @file The servers under load. Each is a new process on loopback, and ends with the benchmark. */
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

import { Child } from '../../e2e/support/child.js';
import { scratchFolder } from '../../e2e/support/cluster.js';
import { Database } from '../../e2e/support/database.js';
import { flags, launch, listening } from '../../e2e/support/program.js';

export const LONG_MS = 1_800_000;

/**
 * @typedef {object} Server
 * @property {string} url
 * @property {number} pid
 * @property {string[]} generator the program that loads it, and its first argument
 * @property {() => string} lastLog
 * @property {() => Promise<void>} stop
 * @property {number} [postmaster]
 * @property {string} [opsUrl]
 * @property {Database} [database]
 */

/** A path in tests/bench. */
export const benchFile = (name) => fileURLToPath(new URL(`../${name}`, import.meta.url));

/** One of the programs that are built for the benchmarks. */
export const benchProgram = (name) => path.join(path.dirname(process.env.BARRICADE), 'tests', name);

/** Refuses a database whose commits would cost less than real ones. */
export async function assertDurable(database) {
  const setting = (name) => database.value(`current_setting('${name}')`);
  assert.deepEqual([await setting('fsync'), await setting('synchronous_commit')], ['on', 'on']);
  const folder = scratchFolder();
  const kind = execFileSync('stat', ['-f', '-c', '%T', folder], { encoding: 'utf8' }).trim();
  assert(!['tmpfs', 'ramfs'].includes(kind), `${folder} is in memory; set TMPDIR to a disk`);
}

const lastLog = (child) => child.stderr.split('\n').slice(-10).join('\n');

async function stop(child) {
  child.signal('SIGTERM');
  await child.ended();
}

/**
 * `barricade dev` on a new database, with the default settings but for rate limits.
 * @param {string[]} [settings] further flags
 * @returns {Promise<Server>}
 */
export async function startBarricade(settings = []) {
  const dir = path.join(scratchFolder(), 'dev');
  const free = '127.0.0.1:0';
  const own = flags({ dir, listen: free, 'ops-listen': free, 'rate-limits': 'off' });
  const child = launch(['dev', ...own, ...settings]);
  const { address, opsAddress } = await listening(child);
  const database = new Database((await child.printed(/^Database: psql '?([^'\n]+)/m))[1]);
  await assertDurable(database);
  return {
    url: `http://${address}`,
    opsUrl: `http://${opsAddress}`,
    pid: child.pid,
    postmaster: parseInt(fs.readFileSync(path.join(dir, 'postgres/data/postmaster.pid'), 'utf8')),
    database,
    generator: [process.env.BARRICADE, 'load'],
    lastLog: () => lastLog(child),
    stop: () => stop(child),
  };
}

/**
 * @param {'colyseus' | 'relay'} name
 * @returns {Promise<Server>}
 */
export async function startPeer(name) {
  const env = { ...process.env, NODE_ENV: 'production' };
  const child = new Child(process.env.PEER_NODE, [benchFile(`peers/${name}.js`)], { env });
  const [, port] = await child.printed(/Listening on port (\d+)/);
  return {
    url: `http://127.0.0.1:${port}`,
    pid: child.pid,
    generator: [benchProgram('peer_load'), name],
    lastLog: () => lastLog(child),
    stop: () => stop(child),
  };
}
