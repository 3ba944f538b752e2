/** @file The faults: a plan drawn from the seed, and how each is inflicted and lifted. */
import { freeze, startWithRetry } from '../faults/helpers.js';
import { now, sleep, until } from '../support/wait.js';
import { Rng } from '../support/rng.js';

const OVERLAP_PERCENT = 60;
const OVERLAP_AFTER_MS = [0, 1500];

/** The last node has few players and short turns. */
export const NODES = 3;
const QUIET_NODE = NODES - 1;
/** Fewer than make a mass drop. */
const QUIET_PLAYERS = 18;
const RECONNECT_PERCENT = 40;
/** Just long enough after a decision for it to be clear. */
const DEPLOY_AFTER_MS = [550, 900];

const restart = (mode) => async (cluster, forMs) => {
  await cluster.stop(mode);
  await sleep(forMs);
  await cluster.start();
};

async function kill(node, forMs) {
  await node.kill();
  await sleep(forMs);
  await startWithRetry(node);
}

async function terminate(node, forMs) {
  const began = now();
  await node.stop();
  const exitMs = now() - began;
  await sleep(forMs);
  await startWithRetry(node);
  return { exitMs };
}

const clientsAt = (context, node) =>
  context.clients().filter(({ address }) => address === node.address);

/** As when a proxy restarts: every player's socket closes, and no new one gets through. */
async function cut(node, forMs, context) {
  context.cutOff.add(node.address);
  clientsAt(context, node).forEach((client) => client.drop());
  await sleep(forMs);
  context.cutOff.delete(node.address);
}

/** Too short for an incident. Meanwhile many who are to move do so on a new socket. */
async function freezeBriefly(cluster, forMs, context) {
  const frozen = freeze(cluster, forMs);
  context
    .clients()
    .filter((client) => client.toMove && !client.player.selfish)
    .filter((client) => client.rng.chance(RECONNECT_PERCENT))
    .forEach((client) => client.moveIn(0, { reconnect: true }));
  await frozen;
}

async function awaitQuiet(context) {
  const node = context.nodes[QUIET_NODE];
  const isQuiet = () => {
    const clients = clientsAt(context, node);
    return clients.length <= QUIET_PLAYERS && clients.some(({ inPlay }) => inPlay);
  };
  await until('a quiet node', isQuiet, context.patienceMs);
  return node.address;
}

const awaitCue = (moment) => async (context) => {
  let address;
  const given = context.triggers.await(moment).then((trigger) => (address = trigger));
  await Promise.race([given, until(`a ${moment}`, () => address, context.patienceMs)]);
  return address;
};

const OF_DATABASE = ['database', 'crash'];
const OF_LINKS = ['network', 'disconnect'];
const DEPLOY = { of: 'node', forMs: [0, 1000], inflict: terminate, causes: ['handover'] };

/**
 * Freezes fall on both sides of the times that make an incident and that end a lease. `causes` are
 * those of the pauses that a fault explains. One with an `aim` comes alone, when that has found its
 * moment and the address of its node.
 */
const KINDS = {
  kill: { of: 'node', forMs: [0, 3000], inflict: kill, causes: ['crash'] },
  sigterm: DEPLOY,
  freeze: { of: 'node', forMs: [300, 8000], inflict: freeze, causes: ['stall', 'crash'] },
  'fast restart': {
    of: 'database',
    forMs: [0, 2500],
    inflict: restart('fast'),
    causes: OF_DATABASE,
  },
  'immediate restart': {
    of: 'database',
    forMs: [0, 2500],
    inflict: restart('immediate'),
    causes: OF_DATABASE,
  },
  'database freeze': { of: 'database', forMs: [300, 7000], inflict: freeze, causes: OF_DATABASE },
  'proxy restart': {
    of: 'node',
    forMs: [3000, 10_000],
    inflict: cut,
    causes: OF_LINKS,
    aim: awaitQuiet,
  },
  'short database freeze': {
    of: 'database',
    forMs: [1600, 1900],
    inflict: freezeBriefly,
    causes: ['database', ...OF_LINKS],
    aim: awaitCue('late win'),
  },
  'sigterm after a win': { ...DEPLOY, aim: awaitCue('win'), afterMs: DEPLOY_AFTER_MS },
  'sigterm after a deadline': { ...DEPLOY, aim: awaitCue('deadline'), afterMs: DEPLOY_AFTER_MS },
};

export const KIND_COUNT = Object.keys(KINDS).length;

/** Every kind once, in a drawn order, again and again: even a short run has them all. */
function* drawKinds(rng) {
  for (;;) {
    const left = Object.keys(KINDS);
    while (left.length > 0) {
      yield left.splice(rng.between(0, left.length - 1), 1)[0];
    }
  }
}

/**
 * Rounds of faults. Those of one round overlap, each on a victim of its own.
 * @returns {{kind: string, victim: number | 'database', afterMs: number, forMs: number}[][]}
 */
export function plan(seed, count) {
  const rng = new Rng(seed, 'faults');
  const kinds = drawKinds(rng);
  const rounds = [];
  for (let i = 0; i < count; i++) {
    const kind = kinds.next().value;
    const { of, forMs, afterMs = [0, 0], aim } = KINDS[kind];
    const victim = of === 'node' ? rng.between(0, NODES - 1) : 'database';
    const fault = {
      kind,
      victim,
      afterMs: rng.between(...afterMs),
      forMs: rng.between(...forMs),
    };
    const round = rounds.at(-1);
    const fits = (other) => !aim && !isAimed(other) && other.victim !== victim;
    if (round?.every(fits) && rng.chance(OVERLAP_PERCENT)) {
      round.push({ ...fault, afterMs: rng.between(...OVERLAP_AFTER_MS) });
    } else {
      rounds.push([fault]);
    }
  }
  return rounds;
}

export function isAimed({ kind }) {
  return 'aim' in KINDS[kind];
}

/** Waits for an aimed fault's moment, and returns it with the victim of that moment. */
export async function takeAim(context, fault) {
  const address = await KINDS[fault.kind].aim(context);
  const node = context.nodes.findIndex((node) => node.address === address);
  return fault.victim === 'database' ? fault : { ...fault, victim: node };
}

/** Returns once the victim runs again: when it began, what it explains, and a SIGTERM's `exitMs`. */
export async function inflict(context, { kind, victim, afterMs, forMs }) {
  if (afterMs > 0) {
    await sleep(afterMs);
  }
  const { inflict, causes } = KINDS[kind];
  const from = Date.now();
  const target = victim === 'database' ? context.cluster : context.nodes[victim];
  return { kind, causes, from, ...(await inflict(target, forMs, context)) };
}

export function describeFault({ kind, victim, forMs }) {
  return `${kind}${victim === 'database' ? '' : ` of node ${victim}`} (${forMs} ms)`;
}
