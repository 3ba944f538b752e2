/**
 * @file Times the exports and the heaviest reports on generated books, in a PostgreSQL of its own.
 *
 *     BARRICADE=build/release/barricade node tests/bench/export.js 100000 1000000
 *
 * Needs GNU time. The database's CPU time is that of the backends that ended meanwhile.
 */
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

import { bulk } from '../e2e/books/ledger.js';
import { Cluster, postgresProgram, scratchFolder } from '../e2e/support/cluster.js';
import { Database } from '../e2e/support/database.js';
import { until } from '../e2e/support/wait.js';

const COMMANDS = [
  'ledger export --format hledger',
  'ledger export --format csv',
  'report trial-balance',
  'report fees',
  'report statement --account liabilities:wallets',
  'report player-days',
  // Of the 30 days, the third is a closed period of its own, and the last is open.
  ...['02', '03', '29'].map(
    (day) => `ledger close --through 2024-04-${day} --reason bench --override bench`,
  ),
  ...['2024-04-03', '2024-04-30'].flatMap((day) => [
    `report trial-balance --as-of ${day}`,
    ...[
      'report summary-journal',
      'report fees',
      'report statement --account liabilities:wallets',
      'report statement --account liabilities:wallets:p_100000',
      'report player-days',
      'ledger export --format hledger',
    ].map((command) => `${command} --from ${day} --to ${day}`),
  ]),
];
const TICKS_PER_S = Number(execFileSync('getconf', ['CLK_TCK']));
const MIB = 1024 * 1024;

function endedChildrenCpuS(pid) {
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  const [user, system] = fields.slice(13, 15).map(Number);
  return (user + system) / TICKS_PER_S;
}

/** A backend's title names its client, and is empty between its exit and its reaping. */
function backendsReaped(cluster) {
  const isBackend = (pid) => {
    try {
      return /^$|\[local\]/.test(fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8'));
    } catch {
      return false;
    }
  };
  return until('the backends to end', () => !cluster.pids().some(isBackend));
}

async function measure(cluster, database, command, file) {
  const [postmaster] = cluster.pids();
  await backendsReaped(cluster);
  const cpuBeforeS = endedChildrenCpuS(postmaster);
  const args = [...command.split(' '), '--database-url', database.url];
  const out = fs.openSync(file, 'w');
  const { status, stderr } = spawnSync(
    'time',
    ['-f', '%e %U %S %M', process.env.BARRICADE, ...args],
    {
      stdio: ['ignore', out, 'pipe'],
      encoding: 'utf8',
    },
  );
  fs.closeSync(out);
  if (status !== 0) {
    throw new Error(`${command}: ${stderr}`);
  }
  await backendsReaped(cluster);
  const [wallS, userS, systemS, peakKib] = stderr.split(' ').map(Number);
  return [
    wallS.toFixed(1),
    (userS + systemS).toFixed(2),
    (endedChildrenCpuS(postmaster) - cpuBeforeS).toFixed(2),
    (peakKib / 1024).toFixed(1),
    (fs.statSync(file).size / MIB).toFixed(1),
  ];
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [100_000];
const cluster = await Cluster.create();
const file = path.join(scratchFolder(), 'output');
console.log('| Command | Transfers | Wall s | CPU s | Database CPU s | Peak MiB | Output MiB |');
for (const transfers of sizes) {
  const database = await Database.migrated(cluster);
  const fill = `insert into installation values (true, 'USD', true); ${bulk(Math.ceil(transfers / 4), 1000)}`;
  const psql = ['-Xq', '-v', 'ON_ERROR_STOP=1', database.url, '-c', fill, '-c', 'vacuum analyze'];
  execFileSync(postgresProgram('psql'), psql);
  for (const command of COMMANDS) {
    const figures = await measure(cluster, database, command, file);
    console.log(`| ${[command, transfers, ...figures].join(' | ')} |`);
  }
}
