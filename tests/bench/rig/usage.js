/** @file What processes have used, from /proc. */
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';

import { childrenOf } from '../../e2e/support/cluster.js';

const TICK_US = 1e6 / Number(execFileSync('getconf', ['CLK_TCK']));

const read = (path) => fs.readFileSync(`/proc/${path}`, 'utf8');
const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

/** Tries again if a thread or a child ends while it is being read. */
function steadily(measure, tries = 5) {
  try {
    return measure();
  } catch (error) {
    if (tries === 1 || !['ENOENT', 'ESRCH'].includes(error.code)) {
      throw error;
    }
    return steadily(measure, tries - 1);
  }
}

/** A node's threads for the computer, analysis and puzzles, which run when nothing else wants to. */
const IDLE_CLASS = ['ai', 'analysis', 'puzzles'];

/** User and system time of a process's other threads, by the scheduler's exact count. */
export function cpuUs(pid) {
  const isIdleClass = (task) => IDLE_CLASS.includes(read(`${pid}/task/${task}/comm`).trim());
  const ofThread = (task) =>
    isIdleClass(task) ? 0 : parseInt(read(`${pid}/task/${task}/schedstat`)) / 1000;
  return steadily(() => sum(fs.readdirSync(`/proc/${pid}/task`).map(ofThread)));
}

/** User and system time of the process itself, and then of its children that have ended. */
const ticksUs = (pid) =>
  read(`${pid}/stat`)
    .split(') ')[1]
    .split(' ')
    .slice(11, 15)
    .map((ticks) => ticks * TICK_US);

/** That of its idle-class threads, those that have ended too, to the nearest tick. */
export const idleClassCpuUs = (pid) => Math.max(0, sum(ticksUs(pid).slice(0, 2)) - cpuUs(pid));

/** That of its first thread, which runs a node's event loop. */
export const loopCpuUs = (pid) => parseInt(read(`${pid}/schedstat`)) / 1000;

/** That of all its threads and children, those that have ended too. */
export function familyCpuUs(pid) {
  return steadily(() => sum([...ticksUs(pid).slice(2), ...[pid, ...childrenOf(pid)].map(cpuUs)]));
}

/** Resident memory without mapped files, whose pages come in with the first use of any code. */
export const residentKib = (pid) => Number(read(`${pid}/status`).match(/^RssAnon:\s*(\d+)/m)[1]);

/** The busy time of all cores, and the time that a hypervisor took from them. */
export function machineUs() {
  const [user, nice, system, , , irq, softirq, steal] = read('stat').match(/\d+/g).map(Number);
  return (user + nice + system + irq + softirq + steal) * TICK_US;
}
