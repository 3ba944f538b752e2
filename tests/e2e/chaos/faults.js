/** @file The faults: a plan drawn from the seed, and how each is inflicted and lifted. */
import { freeze, revive } from '../faults/rig.js';
import { now, sleep } from '../support/wait.js';
import { Dice } from './dice.js';

const OVERLAP_PERCENT = 35;
const OVERLAP_AFTER_MS = [0, 1500];

const restart = (mode) => async (cluster, forMs) => {
  await cluster.stop(mode);
  await sleep(forMs);
  await cluster.start();
};

async function kill(node, forMs) {
  await node.kill();
  await sleep(forMs);
  await revive(node);
}

async function terminate(node, forMs) {
  const began = now();
  await node.stop();
  const exitMs = now() - began;
  await sleep(forMs);
  await revive(node);
  return { exitMs };
}

/** Freezes fall on both sides of the times that make an incident and that end a lease. */
const KINDS = {
  kill: { of: 'node', forMs: [0, 3000], inflict: kill },
  sigterm: { of: 'node', forMs: [0, 1000], inflict: terminate },
  freeze: { of: 'node', forMs: [300, 8000], inflict: freeze },
  'fast restart': { of: 'database', forMs: [0, 2500], inflict: restart('fast') },
  'immediate restart': { of: 'database', forMs: [0, 2500], inflict: restart('immediate') },
  'database freeze': { of: 'database', forMs: [300, 7000], inflict: freeze },
};

/** Every kind once, in a drawn order, again and again: even a short run has them all. */
function* drawKinds(dice) {
  for (;;) {
    const left = Object.keys(KINDS);
    while (left.length > 0) {
      yield left.splice(dice.between(0, left.length - 1), 1)[0];
    }
  }
}

/**
 * Rounds of faults. Those of one round overlap, each on a victim of its own.
 * @returns {{kind: string, victim: number | 'database', afterMs: number, forMs: number}[][]}
 */
export function plan(seed, count) {
  const dice = new Dice(seed, 'faults');
  const kinds = drawKinds(dice);
  const rounds = [];
  for (let i = 0; i < count; i++) {
    const kind = kinds.next().value;
    const victim = KINDS[kind].of === 'node' ? dice.between(0, 1) : 'database';
    const fault = { kind, victim, afterMs: 0, forMs: dice.between(...KINDS[kind].forMs) };
    const round = rounds.at(-1);
    if (round?.every((other) => other.victim !== victim) && dice.chance(OVERLAP_PERCENT)) {
      round.push({ ...fault, afterMs: dice.between(...OVERLAP_AFTER_MS) });
    } else {
      rounds.push([fault]);
    }
  }
  return rounds;
}

/** Returns once the victim runs again. A SIGTERM gives `{exitMs}`. */
export async function inflict({ cluster, nodes }, { kind, victim, afterMs, forMs }) {
  await sleep(afterMs);
  return KINDS[kind].inflict(victim === 'database' ? cluster : nodes[victim], forMs);
}

export function describeFault({ kind, victim, forMs }) {
  return `${kind}${victim === 'database' ? '' : ` of node ${victim}`} (${forMs} ms)`;
}
